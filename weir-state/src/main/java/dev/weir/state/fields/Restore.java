package dev.weir.state.fields;

import static java.util.Objects.requireNonNull;

import dev.weir.state.value.Immutables;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lays an {@link Image} over one agent, and checks each value against the type that is declared for it now. */
@SuppressWarnings("ReferenceEquality")
final class Restore {
    /** In place of the image of a field that was not stored. */
    private static final Object ABSENT = new Object();

    private final AgentFields fields;
    private final Object agent;
    private final Targets targets;
    private final IdentityHashMap<Object, Object> objects = new IdentityHashMap<>();

    /** The keys of {@link #objects} in order, so that an attempt to read a value as one type can be undone. */
    private final List<Object> log = new ArrayList<>();

    /** The objects that lack some of their parts so far. */
    private final Set<@Nullable Object> unfinished = Collections.newSetFromMap(new IdentityHashMap<>());

    private final RestoreContainers containers;
    private final Map<List<Object>, Object> resolved = new HashMap<>();
    private final Map<Use, Shape> shapes = new HashMap<>();
    private final Recursion recursion = new Recursion();
    private boolean sawUnfinished;

    /** The field being read, for messages about a collection that is checked at the end. */
    private String place = "";

    /** The objects of one header where one type is declared. Headers are shared, so their identity will do. */
    private record Use(
            Object header, Declared expected, @Nullable Class<?> target) {}

    /** What is the same for all of them. The types are those of the stored members. */
    private record Shape(Members members, List<Declared> types, boolean isUnchanged) {}

    Restore(AgentFields fields, Object agent, @Nullable Object[] root) {
        this.fields = fields;
        this.agent = agent;
        targets = new Targets(fields, agent, root);
        containers = new RestoreContainers(this, fields.type.getClassLoader());
    }

    /** Sets the agent's fields. Names that start with {@code #} are not fields, and are passed over. */
    void agentFields(@Nullable Object[] root) {
        Capture current = new Capture(fields, agent, fields.state);
        String[] header = Image.header(root);
        Map<Member, @Nullable Object> values = new LinkedHashMap<>();
        for (int i = 2; i < header.length; i++) {
            Member member = header[i].startsWith("#")
                    ? null
                    : fields.members.forStored(header, i, root[i - 1], fields.outsideSnapshot, current::isConstant);
            if (member == null) {
                continue;
            }
            if (fields.state.contains(member) && !current.isConstant(member)) {
                values.put(member, root[i - 1]);
            } else if (!fields.members.drops(header[i]) && !isUnchanged(member, root[i - 1])) {
                throw new StateException(Mismatch.notStored(header[i], fields.type), null);
            }
        }
        Declared owner = Declared.of(fields.type);
        values.forEach((member, image) ->
                set(agent, member, field(image, fields.members, member, owner.typeOf(member), agent)));
    }

    @Nullable
    Object carried(@Nullable Object image) {
        place = "a value that its loop carries";
        try {
            return value(image, Declared.ANY);
        } catch (Mismatch e) {
            throw new StateException(place + " " + e.getMessage(), e.getCause());
        }
    }

    /** Is called once all values have been read. */
    void finish() {
        containers.finish();
    }

    /** Whether some object has been given a part that was not complete yet, as happens in a cycle. */
    boolean sawUnfinished() {
        return sawUnfinished;
    }

    void noteUnfinished() {
        sawUnfinished = true;
    }

    /** Reads the parts of an object that they may refer back to. */
    void complete(@Nullable Object object, Runnable readParts) {
        unfinished.add(object);
        readParts.run();
        unfinished.remove(object);
    }

    private boolean isUnchanged(Member member, @Nullable Object image) {
        try {
            Object now = member.get(agent);
            return member.isFinal()
                    ? Immutables.isImmutable(now) && Objects.equals(now, value(image, Declared.ANY))
                    : Image.isBlank(image);
        } catch (Mismatch e) {
            return false;
        }
    }

    private static void set(Object owner, Member member, @Nullable Object value) {
        if (!member.isFinal() || member.get(owner) != value) {
            member.set(owner, value);
        }
    }

    private @Nullable Object field(
            @Nullable Object image, Members members, Member member, Declared type, @Nullable Object existing) {
        int logged = log.size();
        int filled = containers.count();
        if (members == fields.members) {
            place = "its stored field " + member.name();
        }
        try {
            return Image.isKept(image) && existing != null ? member.get(existing) : value(image, type);
        } catch (Mismatch | StateException failure) {
            for (Method converter : members.converters(member)) {
                while (log.size() > logged) {
                    objects.remove(log.removeLast());
                }
                containers.keepFirst(filled);
                try {
                    return convert(converter, value(image, Declared.of(converter.getGenericParameterTypes()[0])));
                } catch (Mismatch ofAnotherType) {
                    // The next converter may take it.
                }
            }
            if (failure instanceof StateException named) {
                throw named;
            }
            String message = requireNonNull(failure.getMessage());
            throw new StateException(
                    "its stored field " + member.name() + " of " + members.type.getSimpleName() + " "
                            + (message.contains(". ") ? message : message + ". " + Mismatch.retyped(member.name())),
                    failure.getCause());
        }
    }

    private static @Nullable Object convert(Method converter, @Nullable Object old) {
        try {
            return converter.invoke(null, old);
        } catch (ReflectiveOperationException e) {
            Throwable thrown = Objects.requireNonNullElse(e.getCause(), e);
            if (thrown instanceof Error error) {
                throw error;
            }
            throw new StateException(
                    "its method " + converter.getName() + " threw "
                            + thrown.getClass().getName() + " on a stored value. Mend that",
                    thrown);
        }
    }

    @Nullable
    Object value(@Nullable Object image, Declared type) {
        Object value = image == null ? null : read(image, type);
        if (value == null
                ? !type.raw().isPrimitive()
                : Declared.boxed(type.raw()).isInstance(value)) {
            return value;
        }
        Function<Number, Object> widen = value == null ? null : Declared.widening(value.getClass(), type.raw());
        if (widen != null && value instanceof Number number) {
            return widen.apply(number);
        }
        throw misfit(value == null ? "null" : "a " + value.getClass().getSimpleName(), type);
    }

    private static Mismatch misfit(String what, Declared type) {
        return new Mismatch("holds " + what + " where it now has " + type, null);
    }

    Object read(Object image, Declared type) {
        if (!image.getClass().isArray()) {
            return image;
        }
        Container kind = Image.isNode(image) ? Containers.tagged(Image.header((Object[]) image)[0]) : null;
        if (kind != null && kind.isValue) {
            return RestoreContainers.value(kind, (Object[]) image);
        }
        Object known = objects.get(image);
        if (known != null) {
            sawUnfinished |= known == agent || unfinished.contains(known);
            return known;
        }
        if (image instanceof String[] atom) {
            sawUnfinished |= atom[0].equals(Image.AGENT);
            return remember(image, atom(atom, type));
        }
        if (!(image instanceof Object[] node)) {
            int length = Array.getLength(image);
            Object target = targetArray(image, length);
            System.arraycopy(image, 0, target == null ? image : target, 0, length);
            return remember(image, target == null ? image : target);
        }
        return recursion.descend(() -> switch (Image.header(node)[0]) {
            case Image.OBJECT -> object(node, type);
            case Image.ARRAY -> array(node, type);
            case Image.NAMED -> remember(node, named(node, type));
            default -> containers.read(node, type, targets.of(node), place);
        });
    }

    Object remember(Object image, Object value) {
        objects.put(image, value);
        log.add(image);
        return value;
    }

    private Object atom(String[] atom, Declared type) {
        return switch (atom[0]) {
            case Image.AGENT -> agent;
            case Image.CLASS -> classOf(atom[1], type.raw().isEnum() ? type.raw() : Enum.class);
            case Image.CONSTANT -> Constants.read(classOf(atom[1], Object.class), atom[2]);
            case Image.ENUM -> {
                Class<?> owner = classOf(atom[1], type.raw());
                if (!owner.isEnum()) {
                    throw misfit("a constant of " + Names.simple(atom[1]), type);
                }
                yield Names.constant(owner, atom[2]).orElseThrow(() -> new Mismatch(Names.gone(owner, atom[2]), null));
            }
            case Image.FIELD -> {
                Member member = fields.members.find(atom[1]);
                Object held = member == null ? null : member.get(agent);
                if (held != null) {
                    yield held;
                }
                throw new Mismatch(Names.gone(fields.type, atom[1]), null);
            }
            default -> throw Mismatch.notRemade();
        };
    }

    private Object named(Object[] node, Declared type) {
        Object stored = read(node[2], type);
        try {
            Object constant = atom((String[]) node[1], type);
            return stored.getClass() == constant.getClass() && stored.equals(constant) ? constant : stored;
        } catch (Mismatch gone) {
            return stored;
        }
    }

    private Class<?> classOf(String name, Class<?> expected) {
        return (Class<?>) resolved.computeIfAbsent(
                List.of(name, expected),
                key -> Names.resolve(name, expected, fields.type)
                        .orElseThrow(() -> new Mismatch(Names.gone(name), null)));
    }

    Declared narrowed(Declared type, Class<?> subclass) {
        return type.raw() == subclass
                ? type
                : (Declared) resolved.computeIfAbsent(List.of(type, subclass), key -> type.narrowedTo(subclass));
    }

    /** An array that the constructor now makes longer keeps its new elements. */
    private @Nullable Object targetArray(Object image, int length) {
        Object target = targets.of(image);
        if (target != null && Array.getLength(target) < length) {
            throw new Mismatch("holds an array that is longer than the one that its constructor makes now", null);
        }
        return target;
    }

    private Object array(Object[] node, Declared type) {
        Object target = targetArray(node, node.length - 1);
        if (target == null) {
            Optional<Class<?>> stored = Names.tryLoad(Image.header(node)[1], fields.type.getClassLoader());
            Class<?> arrayType = stored.filter(type.raw()::isAssignableFrom).orElse(type.raw());
            if (!Object[].class.isAssignableFrom(arrayType)) {
                throw misfit("an array of objects", type);
            }
            target = Array.newInstance(arrayType.componentType(), node.length - 1);
        }
        @Nullable Object[] array = (Object[]) remember(node, target);
        Class<?> component = array.getClass().componentType();
        Declared element =
                component.isAssignableFrom(type.argument(0).raw()) ? type.argument(0) : Declared.of(component);
        complete(array, () -> {
            for (int i = 1; i < node.length; i++) {
                array[i - 1] = value(node[i], element);
            }
        });
        return array;
    }

    private Shape shape(String[] header, Declared expected, @Nullable Object target) {
        if (target == null && header[1].isEmpty()) {
            throw Mismatch.notRemade();
        }
        Class<?> type = target != null ? target.getClass() : classOf(header[1], expected.raw());
        if (!expected.raw().isAssignableFrom(type)
                || Modifier.isAbstract(type.getModifiers())
                || !(Form.of(type) instanceof Members members)) {
            throw misfit("a " + Names.simple(header[1]), expected);
        }
        Declared owner = narrowed(expected, type);
        return new Shape(
                members, members.stored.stream().map(owner::typeOf).toList(), Arrays.equals(header, members.header));
    }

    private Object object(Object[] node, Declared expected) {
        Object target = targets.of(node);
        Shape shape = shapes.computeIfAbsent(
                new Use(node[0], expected, target == null ? null : target.getClass()),
                _ -> shape(Image.header(node), expected, target));
        Members members = shape.members;
        @Nullable
        Object[] images = shape.isUnchanged ? Arrays.copyOfRange(node, 1, node.length) : matched(node, members);
        if (members.isRecord) {
            @Nullable Object[] parts = new Object[images.length];
            for (int i = 0; i < parts.length; i++) {
                Member member = members.stored.get(i);
                parts[i] = images[i] != ABSENT
                        ? field(images[i], members, member, shape.types.get(i), target)
                        : target != null ? member.get(target) : member.blank();
            }
            return remember(
                    node,
                    target != null && areSame(Anchors.fixedParts(target), parts)
                            ? target
                            : Constructors.of(members.type).make(parts));
        }
        Object object = remember(node, target != null ? target : newObject(members, images));
        complete(object, () -> {
            for (int i = 0; i < images.length; i++) {
                Member member = members.stored.get(i);
                if (images[i] != ABSENT) {
                    set(object, member, field(images[i], members, member, shape.types.get(i), target));
                }
            }
        });
        return object;
    }

    /** Returns the image for each stored member of a class that has changed. */
    private static @Nullable Object[] matched(Object[] node, Members members) {
        String[] header = Image.header(node);
        @Nullable Object[] images = new Object[members.stored.size()];
        Arrays.fill(images, ABSENT);
        for (int i = 2; i < header.length; i++) {
            Member member = members.forStored(header, i, node[i - 1], members.stored, each -> false);
            if (member != null && !member.isTransient()) {
                images[members.stored.indexOf(member)] = node[i - 1];
            } else if (member != null && !members.drops(header[i]) && !Image.isBlank(node[i - 1])) {
                throw new StateException(Mismatch.notStored(header[i], members.type), null);
            }
        }
        return images;
    }

    private static Object newObject(Members members, @Nullable Object[] images) {
        Constructors constructors = Constructors.of(members.type);
        if (images.length == members.all.size() && !Arrays.asList(images).contains(ABSENT)) {
            return constructors.make();
        }
        Object object = constructors.initialized();
        for (int i = 0; i < images.length; i++) {
            Member member = members.stored.get(i);
            if (images[i] == ABSENT && !constructors.canInitialize()) {
                if (constructors.cannotInitialize(member)) {
                    throw new StateException(Mismatch.uninitialized(member.name(), members.type), null);
                }
                member.set(object, member.blank());
            }
        }
        return object;
    }

    static boolean areSame(List<@Nullable Object> existing, @Nullable Object[] parts) {
        return existing.size() == parts.length
                && IntStream.range(0, parts.length)
                        .allMatch(i -> existing.get(i) == parts[i]
                                || (Immutables.isImmutable(parts[i]) && Objects.equals(existing.get(i), parts[i])));
    }
}
