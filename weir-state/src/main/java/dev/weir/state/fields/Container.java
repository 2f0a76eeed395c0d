package dev.weir.state.fields;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A class of a library that is stored through its public methods: first its settings, such as a comparator, then its
 * contents. A map's contents are keys and values in turn. It is built up by its tables, and does not change afterwards.
 */
final class Container implements Form {
    static final String SUBCLASS = "subclass";

    private static final Object[] NONE = {};
    private static final List<Class<?>> FAMILIES = List.of(Map.class, Set.class, Collection.class);

    final String[] header;

    /** The class whose type arguments are those of the contents. */
    final Class<?> type;

    final Function<Object, @Nullable Object[]> contents;

    int settingCount;
    Function<Object, @Nullable Object[]> settings = value -> NONE;

    /** Makes one from settings and contents. If it can be filled, it gets no contents. */
    BiFunction<@Nullable Object[], @Nullable Object[], Object> create = (given, parts) -> NONE;

    /** Replaces the contents. Null if they never change. */
    @Nullable
    BiConsumer<Object, @Nullable Object[]> fill;

    /** Brings an existing one in line with settings, as far as that can be done. */
    BiConsumer<Object, @Nullable Object[]> adjust = (value, given) -> {};

    /** For a view of another object: that object's type, given the view's. */
    @Nullable
    UnaryOperator<Declared> viewed;

    /** The order of the contents follows from hash codes, which may differ between JVMs. */
    boolean isUnordered;

    /** It is a set, a map or a queue of the JDK's that places its elements by their hash codes or their order. */
    boolean hasKeys;

    /** Its identity means nothing, and it holds only strings and numbers. */
    boolean isValue;

    Container(String tag, Class<?> type, Function<Object, @Nullable Object[]> contents) {
        this(new String[] {tag}, type, contents);
    }

    private Container(String[] header, Class<?> type, Function<Object, @Nullable Object[]> contents) {
        this.header = header;
        this.type = type;
        this.contents = contents;
    }

    boolean isSubclass() {
        return header.length > 1;
    }

    /** Whether it holds one thing, as an {@code AtomicLong} does, and not any number of them. */
    boolean isScalar() {
        return isValue || viewed != null || (fill != null && family() == type);
    }

    /** Contents can move between two classes of one family. */
    Class<?> family() {
        return familyOf(type);
    }

    static Class<?> familyOf(Class<?> type) {
        for (Class<?> family : FAMILIES) {
            if (family.isAssignableFrom(type)) {
                return family;
            }
        }
        return type;
    }

    /** Returns the form of a subclass, whose objects can only be filled. */
    Optional<Form> forSubclass() {
        if (fill == null || isScalar()) {
            return Optional.empty();
        }
        Container subclass = new Container(new String[] {header[0], SUBCLASS}, type, contents);
        subclass.settingCount = settingCount;
        subclass.settings = settings;
        subclass.fill = fill;
        subclass.adjust = adjust;
        subclass.isUnordered = isUnordered;
        subclass.hasKeys = hasKeys;
        return Optional.of(subclass);
    }

    Container settings(int count, Function<Object, @Nullable Object[]> read) {
        settingCount = count;
        settings = read;
        return this;
    }

    Container adjusted(BiConsumer<Object, @Nullable Object[]> with) {
        adjust = with;
        return this;
    }

    Container unordered() {
        isUnordered = true;
        return this;
    }

    Container built(Function<@Nullable Object[], Object> from) {
        create = (given, parts) -> from.apply(parts);
        return this;
    }

    Container filled(Function<@Nullable Object[], Object> empty, BiConsumer<Object, @Nullable Object[]> with) {
        create = (given, parts) -> empty.apply(given);
        fill = with;
        return this;
    }

    static @Nullable Object[] parts(@Nullable Object... parts) {
        return parts;
    }

    /** Returns a part that is known to be there, and of the type that the caller needs. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    static <T> T part(@Nullable Object[] parts, int index) {
        return (T) requireNonNull(parts[index]);
    }
}
