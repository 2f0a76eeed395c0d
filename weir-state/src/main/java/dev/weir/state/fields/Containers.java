package dev.weir.state.fields;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The classes of the JDK and of Weir's API that can be stored, by class and by tag. */
final class Containers {
    private static final Map<Class<?>, Container> BY_CLASS = new HashMap<>();
    private static final Map<String, Container> BY_TAG = new HashMap<>();

    static {
        JdkValues.addTo(Containers::add);
        JdkCollections.addTo(Containers::add);
    }

    private Containers() {}

    static @Nullable Container of(Class<?> type) {
        return BY_CLASS.containsKey(type) ? BY_CLASS.get(type) : ScalaCollections.of(type);
    }

    /** Knows none of Scala's, which need a class loader. */
    static @Nullable Container tagged(String tag) {
        return BY_TAG.get(tag);
    }

    private static void add(Class<?> type, Container container) {
        BY_CLASS.put(type, container);
        BY_TAG.put(container.header[0], container);
    }
}
