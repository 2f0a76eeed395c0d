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
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lays an {@link Image} over one agent, and checks each value against the type that is declared for it now. */
@SuppressWarnings("ReferenceEquality")
final class Restore {
    private final AgentFields fields;
    private final Object agent;
    private final Targets targets;
    private final Map<Object, Object> objects = new IdentityHashMap<>();

    /** The keys of {@link #objects} in order, so that an attempt to read a value as one type can be undone. */
    private final List<Object> log = new ArrayList<>();

    /** The objects that lack some of their parts so far. */
    private final Set<Object> unfinished = Collections.newSetFromMap(new IdentityHashMap<>());

    private final List<Filling> fillings = new ArrayList<>();
    private final Map<List<Object>, Object> resolved = new HashMap<>();
    private boolean sawUnfinished;

    /** The field being read, for messages about a collection that is checked at the end. */
    private String place = "";

    private record Filling(
            Container kind, Object target, @Nullable Object[] contents, String place) {}

    Restore(AgentFields fields, Object agent, @Nullable Object[] root) {
        this.fields = fields;
        this.agent = agent;
        targets = new Targets(fields, agent, root);
    }

    /** Sets the agent's fields. Names that start with {@code #} are not fields, and are passed over. */
    void agentFields(@Nullable Object[] root) {
        Capture current = new Capture(fields, agent, fields.state);
        String[] header = Image.header(root);
        Map<Member, @Nullable Object> values = new LinkedHashMap<>();
        for (int i = 2; i < header.length; i++) {
            Member member = header[i].startsWith("#")
                    ? null
                    : memberFor(header, i, root[i - 1], fields.members, fields.outsideSnapshot, current::isConstant);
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

    /** Fills again what may have hashed or compared an unfinished object, and fills subclasses, whose code may read any field. */
    void finish() {
        for (Filling filling : fillings) {
            Container kind = filling.kind;
            int size = filling.contents.length;
            try {
                if (sawUnfinished || kind.isSubclass()) {
                    requireNonNull(kind.fill).accept(filling.target, filling.contents);
                }
            } catch (RuntimeException e) {
                throw new StateException(filling.place + " " + rejected(kind, e).getMessage(), e);
            }
            boolean evicts = kind.isSubclass() && filling.target instanceof LinkedHashMap;
            if (!evicts && kind.contents.apply(filling.target).length != size) {
                throw new StateException(filling.place + " " + merged(kind).getMessage(), null);
            }
        }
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

    /** Returns the field for a stored name, or null if its value may be dropped. */
    private static @Nullable Member memberFor(
            String[] header,
            int index,
            @Nullable Object image,
            Members members,
            List<Member> expected,
            Predicate<Member> isConstant) {
        String name = header[index];
        Member member = members.find(name);
        List<String> names = Arrays.asList(header).subList(2, header.length);
        if (member != null && (member.name().equals(name) || !names.contains(member.name()))) {
            return member;
        }
        // Beside a new field, a blank value may be one that was renamed, and whose initial value is not blank.
        if (members.drops(name)
                || isKept(image)
                || (Image.isBlank(image)
                        && expected.stream().allMatch(each -> isStored(each, names) || isConstant.test(each)))) {
            return null;
        }
        throw new StateException(Mismatch.removed(name, members.type), null);
    }

    private static boolean isStored(Member member, List<String> names) {
        return names.contains(member.name()) || member.earlierNames().stream().anyMatch(names::contains);
    }

    private static boolean isKept(@Nullable Object image) {
        return image instanceof String[] atom && atom[0].equals(Image.KEPT);
    }

    private static void set(Object owner, Member member, @Nullable Object value) {
        if (!member.isFinal() || member.get(owner) != value) {
            member.set(owner, value);
        }
    }

    private @Nullable Object field(
            @Nullable Object image, Members members, Member member, Declared type, @Nullable Object existing) {
        int logged = log.size();
        int filled = fillings.size();
        if (members == fields.members) {
            place = "its stored field " + member.name();
        }
        try {
            return isKept(image) && existing != null ? member.get(existing) : value(image, type);
        } catch (Mismatch | StateException failure) {
            for (Method converter : members.converters(member)) {
                while (log.size() > logged) {
                    objects.remove(log.removeLast());
                }
                fillings.subList(filled, fillings.size()).clear();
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

    private @Nullable Object value(@Nullable Object image, Declared type) {
        Object value = image == null ? null : read(image, type);
        if (value == null
                ? !type.raw().isPrimitive()
                : Declared.boxed(type.raw()).isInstance(value)) {
            return value;
        }
        if (value != null
                && Declared.widening(value.getClass(), type.raw()) instanceof Function<Number, Object> widen) {
            return widen.apply((Number) value);
        }
        throw misfit(value == null ? "null" : "a " + value.getClass().getSimpleName(), type);
    }

    private static Mismatch misfit(String what, Declared type) {
        return new Mismatch("holds " + what + " where it now has " + type, null);
    }

    private Object read(Object image, Declared type) {
        if (!image.getClass().isArray()) {
            return image;
        }
        if (objects.get(image) instanceof Object known) {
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
        return switch (Image.header(node)[0]) {
            case Image.OBJECT -> object(node, type);
            case Image.ARRAY -> array(node, type);
            default -> container(node, type);
        };
    }

    private Object remember(Object image, Object value) {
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
                if (fields.members.find(atom[1]) instanceof Member member && member.get(agent) instanceof Object held) {
                    yield held;
                }
                throw new Mismatch(Names.gone(fields.type, atom[1]), null);
            }
            default -> throw notRemade();
        };
    }

    private Class<?> classOf(String name, Class<?> expected) {
        return (Class<?>) resolved.computeIfAbsent(
                List.of(name, expected),
                key -> Names.resolve(name, expected, fields.type)
                        .orElseThrow(() -> new Mismatch(Names.gone(name), null)));
    }

    private Declared narrowed(Declared type, Class<?> subclass) {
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
        unfinished.add(array);
        for (int i = 1; i < node.length; i++) {
            array[i - 1] = value(node[i], element);
        }
        unfinished.remove(array);
        return array;
    }

    private Object object(Object[] node, Declared expected) {
        String[] header = Image.header(node);
        Object target = targets.of(node);
        if (target == null && header[1].isEmpty()) {
            throw notRemade();
        }
        Class<?> type = target != null ? target.getClass() : classOf(header[1], expected.raw());
        if (!expected.raw().isAssignableFrom(type)
                || Modifier.isAbstract(type.getModifiers())
                || !(Form.of(type) instanceof Members members)) {
            throw misfit("a " + Names.simple(header[1]), expected);
        }
        Declared owner = narrowed(expected, type);
        boolean isSame = Arrays.equals(header, members.header);
        Map<Member, @Nullable Object> images = new LinkedHashMap<>();
        for (int i = 2; i < header.length; i++) {
            Member member = isSame
                    ? members.stored.get(i - 2)
                    : memberFor(header, i, node[i - 1], members, members.stored, each -> false);
            if (member != null && !member.isTransient()) {
                images.put(member, node[i - 1]);
            } else if (member != null && !members.drops(header[i]) && !Image.isBlank(node[i - 1])) {
                throw new StateException(Mismatch.notStored(header[i], type), null);
            }
        }
        if (members.isRecord) {
            @Nullable Object[] parts = new Object[members.stored.size()];
            for (int i = 0; i < parts.length; i++) {
                Member member = members.stored.get(i);
                parts[i] = images.containsKey(member)
                        ? field(images.get(member), members, member, owner.typeOf(member), target)
                        : target != null ? member.get(target) : member.blank();
            }
            return remember(
                    node,
                    target != null && areSame(Anchors.fixedParts(target), parts)
                            ? target
                            : Constructors.of(type).make(parts));
        }
        Object object = remember(node, target != null ? target : newObject(members, images.keySet()));
        unfinished.add(object);
        images.forEach(
                (member, image) -> set(object, member, field(image, members, member, owner.typeOf(member), target)));
        unfinished.remove(object);
        return object;
    }

    private static Object newObject(Members members, Set<Member> stored) {
        Constructors constructors = Constructors.of(members.type);
        if (stored.size() == members.all.size()) {
            return constructors.make();
        }
        Object object = constructors.initialized();
        for (Member member : members.stored) {
            if (!stored.contains(member) && !constructors.canInitialize()) {
                if (constructors.cannotInitialize(member)) {
                    throw new StateException(Mismatch.uninitialized(member.name(), members.type), null);
                }
                member.set(object, member.blank());
            }
        }
        return object;
    }

    private Object container(Object[] node, Declared expected) {
        String[] header = Image.header(node);
        Container stored = Containers.tagged(header[0]) instanceof Container known
                ? known
                : (Container) resolved.computeIfAbsent(
                        List.of(header[0]), key -> ScalaCollections.tagged(header[0], fields.type.getClassLoader()));
        Object target = targets.of(node);
        Container kind = target == null ? stored : (Container) Form.of(target.getClass());
        if (target == null && header.length > 1) {
            throw notRemade();
        }
        Declared type = target != null && kind.isSubclass()
                ? narrowed(expected, target.getClass()).widenedTo(kind.type)
                : narrowed(expected, kind.type);
        List<@Nullable Object> existing = target == null ? List.of() : Anchors.fixedParts(target);
        boolean isSameKind = kind.header[0].equals(header[0]);
        @Nullable Object[] settings = new Object[isSameKind ? stored.settingCount : 0];
        for (int i = 0; i < settings.length; i++) {
            Object image = node[1 + i];
            settings[i] = image == null
                    ? null
                    : isKept(image) && i < existing.size()
                            ? existing.get(i)
                            : read(image, image instanceof String[] ? type.argument(0) : Declared.ANY);
        }
        Object filled = kind.fill == null
                ? null
                : remember(node, target != null ? target : kind.create.apply(settings, new Object[0]));
        @Nullable Object[] contents = Arrays.copyOfRange(node, 1 + stored.settingCount, node.length);
        int arity = Math.max(1, kind.type.getTypeParameters().length);
        if (filled != null) {
            unfinished.add(filled);
        }
        for (int i = 0; i < contents.length; i++) {
            contents[i] = isKept(contents[i]) && settings.length + i < existing.size()
                    ? existing.get(settings.length + i)
                    : value(contents[i], kind.viewed != null ? kind.viewed.apply(type) : type.argument(i % arity));
        }
        if (filled == null) {
            boolean isReused = target != null
                    && !kind.isUnordered
                    && areSame(existing.subList(settings.length, existing.size()), contents);
            return remember(node, target != null && isReused ? target : build(kind, settings, contents));
        }
        unfinished.remove(filled);
        try {
            if (target != null && isSameKind) {
                kind.adjust.accept(target, settings);
            }
            if (!kind.isSubclass()) {
                requireNonNull(kind.fill).accept(filled, contents);
            }
        } catch (RuntimeException e) {
            if (!sawUnfinished) {
                throw rejected(kind, e);
            }
        }
        fillings.add(new Filling(kind, filled, contents, place));
        return filled;
    }

    private static Object build(Container kind, @Nullable Object[] settings, @Nullable Object[] contents) {
        Object built;
        try {
            built = kind.create.apply(settings, contents);
        } catch (RuntimeException e) {
            throw rejected(kind, e);
        }
        if (!kind.isValue && kind.contents.apply(built).length != contents.length) {
            throw merged(kind);
        }
        return built;
    }

    private static boolean areSame(List<@Nullable Object> existing, @Nullable Object[] parts) {
        return existing.size() == parts.length
                && IntStream.range(0, parts.length)
                        .allMatch(i -> existing.get(i) == parts[i]
                                || (Immutables.isImmutable(parts[i]) && Objects.equals(existing.get(i), parts[i])));
    }

    private static Mismatch rejected(Container kind, RuntimeException cause) {
        return new Mismatch(
                "holds elements that a " + kind.type.getSimpleName() + " now rejects with "
                        + cause.getClass().getName() + ". Put back their equals, hashCode or order",
                cause);
    }

    private static Mismatch merged(Container kind) {
        return new Mismatch(
                "holds elements of a " + kind.type.getSimpleName()
                        + " that now count as equal. Put back their equals or order",
                null);
    }

    private static Mismatch notRemade() {
        return new Mismatch(
                "holds a lambda or a subclass that only its constructor can make."
                        + " Keep the field final, and its initial value of the same class",
                null);
    }
}
