package dev.weir.state.fields;

import dev.weir.api.AgentDefinition;
import dev.weir.state.value.Immutables;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects of one agent that its constructor makes again, and that a restore fills in place: those that it reaches
 * through final fields alone. Whatever else refers to them stays right. Used by one thread, for one moment's state.
 */
final class Anchors {
    /** Services that hold no state of an agent's, though their fields change. */
    private static final Set<String> SERVICES =
            Set.of("java.time.Clock", "java.text.Collator", "java.net.http.HttpClient");

    /** A pattern, since weir-embed rewrites the names of these packages in plain strings. */
    private static final Pattern LIBRARY_SERVICES =
            Pattern.compile(".*\\.(databind\\.ObjectMapper|scaladsl\\.AgentRef)");

    /** What lies deeper than this in final fields is taken to come back as a copy. */
    private static final int DEPTH_MAX = 256;

    private final AgentFields fields;
    private final Object agent;
    private @Nullable IdentityHashMap<Object, Boolean> reached;

    Anchors(AgentFields fields, Object agent) {
        this.fields = fields;
        this.agent = agent;
    }

    static boolean isService(Class<?> type) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            if (SERVICES.contains(owner.getName())
                    || LIBRARY_SERVICES.matcher(owner.getName()).matches()) {
                return true;
            }
        }
        return Proxy.isProxyClass(type)
                && Stream.of(type.getInterfaces()).anyMatch(each -> each.isAnnotationPresent(AgentDefinition.class));
    }

    /** Returns the parts of an object that are the same for all its life, in the order in which they are stored. */
    static List<@Nullable Object> fixedParts(Object value) {
        List<@Nullable Object> parts = new ArrayList<>();
        switch (Form.of(value.getClass())) {
            case Members members ->
                members.stored.stream().filter(Member::isFinal).forEach(member -> parts.add(member.get(value)));
            case Container kind
            when !kind.isValue -> {
                parts.addAll(Arrays.asList(kind.settings.apply(value)));
                if (kind.fill == null && !kind.isUnordered) {
                    parts.addAll(Arrays.asList(kind.contents.apply(value)));
                }
            }
            default -> {}
        }
        return parts;
    }

    /** Tells the objects that a restore of some of an agent's fields fills in place. */
    static Predicate<Object> filledThrough(List<Member> members, Object agent) {
        IdentityHashMap<Object, Boolean> found = new IdentityHashMap<>();
        found.put(agent, true);
        for (Member member : members) {
            Object held = member.isFinal() ? member.get(agent) : null;
            var _ = held != null && reach(held, found, 0);
        }
        return value -> found.getOrDefault(value, false);
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isUnmanaged(Object value) {
        return fields.unmanaged.stream().anyMatch(member -> member.get(agent) == value);
    }

    @SuppressWarnings("ReferenceEquality")
    boolean contains(Object value) {
        if (value == agent || isUnmanaged(value)) {
            return true;
        }
        if (reached == null) {
            IdentityHashMap<Object, Boolean> found = new IdentityHashMap<>();
            found.put(agent, true);
            for (Member member : fields.members.all) {
                Object held = member.isFinal() ? member.get(agent) : null;
                if (held != null) {
                    if (fields.outsideSnapshot.contains(member)) {
                        var _ = reach(held, found, 0);
                    } else {
                        found.put(held, true);
                    }
                }
            }
            reached = found;
        }
        return reached.getOrDefault(value, false);
    }

    /** Whether a value that the constructor made holds nothing that a restore would miss. */
    boolean isStateless(@Nullable Object value) {
        if (value == null || value instanceof String) {
            return true;
        }
        Class<?> type = value.getClass();
        Form form = Form.of(type);
        if (form instanceof Container kind && kind.fill != null) {
            return false;
        }
        if (Immutables.isImmutable(value) || (form instanceof Form.Refused && isService(type))) {
            return true;
        }
        if (!type.isHidden()) {
            return false;
        }
        List<@Nullable Object> captured = Forms.isOfJdk(type) ? Serial.captured(value) : capturedBy(value);
        return captured != null && captured.stream().allMatch(this::survives);
    }

    /** Whether a reference that is not stored is still right after a restore. */
    boolean survives(@Nullable Object value) {
        return value == null
                || isStateless(value)
                || Constants.atom(fields.type, value) != null
                || ((!(Form.of(value.getClass()) instanceof Form.Refused) || isUnmanaged(value) || isAgent(value))
                        && contains(value));
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean isAgent(Object value) {
        return value == agent;
    }

    static List<@Nullable Object> capturedBy(Object value) {
        return Arrays.asList(Members.of(value.getClass()).all.stream()
                .map(member -> member.get(value))
                .toArray());
    }

    /** What cannot be filled is kept only if all that it holds is. */
    private static boolean reach(Object value, IdentityHashMap<Object, Boolean> found, int depth) {
        Boolean known = found.putIfAbsent(value, depth < DEPTH_MAX);
        if (known != null) {
            return known;
        }
        if (depth >= DEPTH_MAX || Immutables.isImmutable(value)) {
            return depth < DEPTH_MAX;
        }
        boolean partsKept = true;
        for (Object part : fixedParts(value)) {
            partsKept &= part == null || reach(part, found, depth + 1);
        }
        boolean isKept = switch (Form.of(value.getClass())) {
            case Container kind -> kind.fill != null || (partsKept && !kind.isUnordered);
            case Members members -> partsKept || !members.type.isRecord();
            default -> true;
        };
        found.put(value, isKept);
        return isKept;
    }
}
