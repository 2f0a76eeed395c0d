package dev.weir.state.fields;

import static dev.weir.state.fields.Container.parts;
import static java.util.Objects.requireNonNull;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How Scala's strict collections are taken apart and put together. By reflection, since an application brings its own Scala. */
final class ScalaCollections {
    /** A tag is this, and the name of the companion object that builds the collection. */
    static final String PREFIX = "scala.collection.";

    private static final Pattern CLASSES = Pattern.compile(
            "scala\\.collection\\.(immutable\\.(\\$colon\\$colon|Nil\\$|Vector\\d|Vector0\\$|(Set|Map)\\$(Set|Map)\\d"
                    + "|Set\\$EmptySet\\$|Map\\$EmptyMap\\$|(Hash|Tree|Vector)(Set|Map)|List(Set|Map)\\$(Node|EmptyList(Set|Map)\\$)"
                    + "|Queue|Queue\\$EmptyQueue\\$)"
                    + "|mutable\\.((Array|List)Buffer|ArrayDeque|Queue|Stack|(Hash|LinkedHash|Tree)(Set|Map)|StringBuilder))");

    private final Class<?> type;
    private final @Nullable ClassLoader loader;
    private final boolean isMap;
    private final Method iterator;
    private final Method hasNext;
    private final Method next;
    private final Method first;
    private final Method second;

    private ScalaCollections(Class<?> type) {
        this.type = type;
        loader = type.getClassLoader();
        isMap = type.getName().endsWith("Map");
        iterator = method("scala.collection.IterableOnce", "iterator", 0);
        hasNext = method("scala.collection.Iterator", "hasNext", 0);
        next = method("scala.collection.Iterator", "next", 0);
        first = method("scala.Tuple2", "_1", 0);
        second = method("scala.Tuple2", "_2", 0);
    }

    static @Nullable Container of(Class<?> type) {
        if (!CLASSES.matcher(type.getName()).matches()) {
            return null;
        }
        String name =
                type.getName().replaceAll("\\$colon\\$colon|Nil\\$", "List").replaceAll("\\d?(\\$.*)?$", "");
        return tagged(name, type.getClassLoader());
    }

    static Container tagged(String tag, @Nullable ClassLoader loader) {
        return new ScalaCollections(Names.load(tag, loader)).container();
    }

    static boolean isUnordered(String tag) {
        return tag.matches(".*\\.(Hash)?(Set|Map)");
    }

    static int settingCount(String tag) {
        return tag.contains(".Tree") ? 1 : tag.contains(".mutable.Hash") ? 2 : 0;
    }

    private Container container() {
        String name = type.getName();
        Container container = new Container(name, type, this::contentsOf);
        container.isUnordered = isUnordered(name);
        container.settingCount = settingCount(name);
        if (container.settingCount == 1) {
            Method ordering = method("scala.collection.SortedOps", "ordering", 0);
            container.settings = value -> parts(call(ordering, value));
        } else if (container.settingCount == 2) {
            Members members = Members.of(type);
            Member table = requireNonNull(members.find(name.replace('.', '$') + "$$table"));
            Member loadFactor = requireNonNull(members.find("loadFactor"));
            container.settings = value -> parts(Array.getLength(table.get(value)), loadFactor.get(value));
            Method sizeHint = method(name, "sizeHint", 1);
            // Just over half of what a table holds before it grows asks for a table of exactly that size.
            container.adjust = (value, given) -> call(
                    sizeHint,
                    value,
                    (int) (Container.<Integer>part(given, 0) * Container.<Double>part(given, 1) / 2) + 1);
        }
        if (name.contains(".immutable.")) {
            container.create = this::build;
            return container;
        }
        Method clear = method("scala.collection.mutable.Clearable", "clear", 0);
        return container.filled(this::empty, (value, parts) -> {
            call(clear, value);
            addAll(value, parts);
        });
    }

    private Object empty(@Nullable Object[] settings) {
        try {
            return switch (settings.length) {
                case 2 -> type.getConstructor(int.class, double.class).newInstance(settings);
                default -> build(settings, parts());
            };
        } catch (ReflectiveOperationException e) {
            throw unknown(e);
        }
    }

    private Object build(@Nullable Object[] settings, @Nullable Object[] parts) {
        Object companion = Constants.read(Names.load(type.getName() + "$", loader), "MODULE$");
        Object builder = call(method(type.getName() + "$", "newBuilder", settings.length), companion, settings);
        addAll(builder, parts);
        Object built = requireNonNull(call(method("scala.collection.mutable.Builder", "result", 0), builder));
        return type.isInstance(builder) ? requireNonNull(builder) : built;
    }

    private void addAll(@Nullable Object growable, @Nullable Object[] parts) {
        Method addOne = method("scala.collection.mutable.Growable", "addOne", 1);
        Method pair = method("scala.Tuple2", "apply", 2);
        for (int i = 0; i < parts.length; i += isMap ? 2 : 1) {
            call(addOne, growable, parts(isMap ? call(pair, null, parts[i], parts[i + 1]) : parts[i]));
        }
    }

    private @Nullable Object[] contentsOf(Object collection) {
        List<@Nullable Object> parts = new ArrayList<>();
        for (Object each = call(iterator, collection); Boolean.TRUE.equals(call(hasNext, each)); ) {
            Object element = call(next, each);
            if (isMap) {
                parts.add(call(first, element));
                parts.add(call(second, element));
            } else {
                parts.add(element);
            }
        }
        return parts.toArray();
    }

    private Method method(String owner, String name, int parameterCount) {
        return Stream.of(Names.load(owner, loader).getMethods())
                .filter(method -> method.getName().equals(name) && method.getParameterCount() == parameterCount)
                .min(Comparator.comparing(Method::isBridge))
                .orElseThrow(() -> unknown(null));
    }

    private @Nullable Object call(Method method, @Nullable Object target, @Nullable Object... arguments) {
        try {
            return method.invoke(target, arguments);
        } catch (ReflectiveOperationException e) {
            throw unknown(e);
        }
    }

    private Mismatch unknown(@Nullable Throwable cause) {
        return new Mismatch(
                "holds a " + type.getName() + " that Weir cannot take apart or build. Use another collection", cause);
    }
}
