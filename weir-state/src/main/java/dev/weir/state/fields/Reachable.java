package dev.weir.state.fields;

import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists what an object holds, whether or not it can be stored, as far as Weir can look into it. */
final class Reachable {
    private static final ClassValue<Boolean> OPAQUE = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return Forms.isHandle(type) || Anchors.isService(type) || ClassLoader.class.isAssignableFrom(type);
        }
    };

    private Reachable() {}

    /** Returns the value and what it leads to, nearest first, without strings, numbers and what {@code isEnd} accepts. */
    static List<Object> from(@Nullable Object value, Predicate<Object> isEnd, int most) {
        List<Object> found = new ArrayList<>();
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>(4));
        List<? extends @Nullable Object> parts = Collections.singletonList(value);
        for (int next = 0; ; parts = partsOf(found.get(next++))) {
            for (Object part : parts) {
                if (part != null && found.size() < most && !isPlain(part) && !isEnd.test(part) && seen.add(part)) {
                    found.add(part);
                }
            }
            if (next == found.size() || found.size() == most) {
                return found;
            }
        }
    }

    private static boolean isPlain(Object value) {
        Form form = Form.of(value.getClass());
        return form == Form.Simple.ENUM
                || (form == Form.Simple.LEAF && !value.getClass().isArray())
                || (form instanceof Container kind && kind.isValue);
    }

    static List<? extends @Nullable Object> partsOf(Object value) {
        Class<?> type = value.getClass();
        try {
            if (value instanceof Object[] array) {
                return Arrays.asList(array);
            } else if (OPAQUE.get(type)) {
                return List.of();
            } else if (Proxy.isProxyClass(type)) {
                return List.of(Proxy.getInvocationHandler(value));
            } else if (Form.of(type) instanceof Container kind) {
                return Stream.of(
                                kind.settings.apply(value),
                                kind.contents.apply(value),
                                kind.isSubclass() ? Anchors.capturedBy(value).toArray() : new Object[0])
                        .flatMap(Arrays::stream)
                        .toList();
            } else if (type.isHidden() && Forms.isOfJdk(type)) {
                return Objects.requireNonNullElse(Serial.captured(value), List.of());
            }
            return Members.of(type).all.stream()
                    .filter(Member::isReadable)
                    .map(member -> member.get(value))
                    .toList();
        } catch (RuntimeException | LinkageError closed) {
            // Another thread may be changing it, or the class of one of its fields may be missing.
            return List.of();
        }
    }
}
