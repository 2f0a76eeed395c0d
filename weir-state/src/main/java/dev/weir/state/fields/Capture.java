package dev.weir.state.fields;

import dev.weir.state.value.Immutables;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the objects of one agent into an {@link Image}, and refuses whatever would not be read back as it is. */
@SuppressWarnings("ReferenceEquality")
final class Capture {
    private static final String[] AGENT = {Image.AGENT};
    private static final String[] KEPT = {Image.KEPT};

    /** Stands for an object that can be made only after its parts, while those are visited. */
    private static final Object UNFINISHED = new Object();

    private final AgentFields fields;
    private final Object agent;
    private final Anchors anchors;
    private final List<Member> captured;
    private @Nullable Map<Object, Object> images;
    private int depth;

    /** @param captured the agent's fields that are stored; objects in the others are referred to by the field's name */
    Capture(AgentFields fields, Object agent, List<Member> captured) {
        this.fields = fields;
        this.agent = agent;
        this.captured = captured;
        anchors = new Anchors(fields, agent);
    }

    /** Whether one of the agent's fields holds what its constructor will give it again. */
    boolean isConstant(Member member) {
        if (!member.isFinal()) {
            return false;
        }
        Object value = member.get(agent);
        return value == null || anchors.isStateless(value) || Constants.atom(fields.type, value) != null;
    }

    /** Whether an object has been copied into the image, and may change. */
    boolean hasCopied(Object value) {
        return images().get(value) instanceof Object image
                && !(image instanceof String[])
                && !Immutables.isImmutable(value);
    }

    Set<Object> visited() {
        return images().keySet();
    }

    /** Returns the image of the value of an agent's field, or of one that a loop carries. */
    @Nullable
    Object of(@Nullable Object value) {
        try {
            return image(value);
        } catch (StackOverflowError e) {
            throw tooDeep();
        }
    }

    private @Nullable Object image(@Nullable Object value) {
        if (value == null || value instanceof String || value instanceof Integer || value instanceof Long) {
            return value;
        }
        if (value == agent) {
            return AGENT;
        }
        Form form = Form.of(value.getClass());
        if (form == Form.Simple.LEAF && !value.getClass().isArray()) {
            return value;
        }
        if (form instanceof Container kind && kind.isValue) {
            return node(kind.header, kind.contents.apply(value));
        }
        Object known = images().get(value);
        if (known == UNFINISHED) {
            throw Mismatch.unstorable(
                    "a cycle that starts at " + Forms.refused(value.getClass()).what());
        }
        if (known != null) {
            return known;
        }
        if (++depth > Image.DEPTH_MAX) {
            throw tooDeep();
        }
        Object image = atomOf(value, form);
        if (image == null) {
            image = switch (form) {
                case Container kind -> container(value, kind);
                case Members members -> object(value, members);
                case Form.Refused refused -> throw Mismatch.unstorable(refused.what());
                case Form.Simple simple -> simple == Form.Simple.ARRAY ? array((Object[]) value) : value;
            };
        }
        images().put(value, image);
        depth--;
        return image;
    }

    private @Nullable Object atomOf(Object value, Form form) {
        if (value instanceof Enum<?> constant) {
            return new String[] {Image.ENUM, constant.getDeclaringClass().getName(), constant.name()};
        }
        if (value instanceof Class<?> type && type.isEnum()) {
            return new String[] {Image.CLASS, type.getName()};
        }
        String[] constant = form instanceof Container ? null : Constants.atom(value.getClass(), value);
        return constant != null ? constant : Constants.atom(fields.type, value);
    }

    private Map<Object, Object> images() {
        if (images == null) {
            images = new IdentityHashMap<>(8);
            for (Member member : fields.members.all) {
                boolean isGivenAgain = captured.contains(member)
                        ? isConstant(member)
                        : !member.isTransient() && (member.isFinal() || fields.unmanaged.contains(member));
                if (isGivenAgain && member.get(agent) instanceof Object held && Constants.hasIdentity(held)) {
                    images.putIfAbsent(held, new String[] {Image.FIELD, member.name()});
                }
            }
        }
        return images;
    }

    private Object array(Object[] array) {
        String[] header = {Image.ARRAY, array.getClass().getName()};
        @Nullable Object[] node = node(header, array);
        images().put(array, node);
        for (int i = 1; i < node.length; i++) {
            node[i] = image(node[i]);
        }
        return node;
    }

    private Object container(Object value, Container kind) {
        if (kind.isSubclass()
                && !(anchors.contains(value)
                        && Anchors.capturedBy(value).stream().allMatch(anchors::survives))) {
            throw Mismatch.unstorable("a subclass of " + kind.type.getSimpleName()
                    + " that has state of its own or is not in a final field");
        }
        @Nullable Object[] settings = kind.settings.apply(value);
        @Nullable Object[] contents = kind.contents.apply(value);
        @Nullable Object[] node = new Object[1 + settings.length + contents.length];
        node[0] = kind.header;
        if (settings.length > 0 || kind.fill == null) {
            images().put(value, UNFINISHED);
        }
        for (int i = 0; i < settings.length; i++) {
            node[1 + i] = fixedPart(value, settings[i]);
        }
        if (kind.fill != null) {
            images().put(value, node);
        }
        for (int i = 0; i < contents.length; i++) {
            node[1 + settings.length + i] =
                    kind.fill == null && !kind.isUnordered ? fixedPart(value, contents[i]) : image(contents[i]);
        }
        return node;
    }

    private Object object(Object value, Members members) {
        Class<?> type = members.type;
        if (members.header[1].isEmpty() && !anchors.contains(value)) {
            throw Mismatch.unstorable("an object of an anonymous class that is not in a final field");
        }
        if (members.stored.size() < members.all.size()) {
            requireNoTransientState(value, members);
        }
        @Nullable Object[] node = new Object[1 + members.stored.size()];
        node[0] = members.header;
        images().put(value, members.isRecord ? UNFINISHED : node);
        for (int i = 1; i < node.length; i++) {
            Member member = members.stored.get(i - 1);
            Object part = member.get(value);
            // What an anonymous class has captured is an argument of the constructor's, not state.
            node[i] = member.field().isSynthetic() && members.header[1].isEmpty() && Immutables.isImmutable(part)
                    ? KEPT
                    : member.isFinal() ? fixedPart(value, part) : image(part);
        }
        if (members.isRecord && Constructors.of(type).rewrites) {
            requireStable(value, members);
        }
        return node;
    }

    private @Nullable Object fixedPart(Object owner, @Nullable Object part) {
        if (part == null || part instanceof String || part instanceof Class<?>) {
            return image(part);
        }
        boolean isKept =
                Form.of(part.getClass()) instanceof Form.Refused && anchors.contains(owner) && anchors.survives(part);
        return isKept ? KEPT : image(part);
    }

    /** The application means its transient fields to start over. A library may keep its very state in them. */
    private void requireNoTransientState(Object value, Members members) {
        boolean startsOver = Objects.equals(
                        members.type.getProtectionDomain().getCodeSource(),
                        fields.type.getProtectionDomain().getCodeSource())
                && (Constructors.of(members.type).canInitialize() || anchors.contains(value));
        for (Member member : members.all) {
            if (!startsOver && member.isTransient() && !Objects.equals(member.get(value), member.blank())) {
                throw Mismatch.unstorable(
                        "a " + members.type.getName() + " with a value in its transient field " + member.name());
            }
        }
    }

    /** A record is read back through its constructor, which must then leave the components as they are. */
    private static void requireStable(Object record, Members members) {
        Object again =
                Constructors.of(members.type).make(Anchors.fixedParts(record).toArray());
        for (Member member : members.stored) {
            if (!Objects.deepEquals(member.get(record), member.get(again))) {
                throw Mismatch.unstorable(
                        "a " + members.type.getName() + " whose constructor changes " + member.name() + " each time");
            }
        }
    }

    static @Nullable Object[] node(String[] header, @Nullable Object[] parts) {
        @Nullable Object[] node = new Object[1 + parts.length];
        node[0] = header;
        System.arraycopy(parts, 0, node, 1, parts.length);
        return node;
    }

    private static Mismatch tooDeep() {
        return Mismatch.unstorable("a chain of more than " + Image.DEPTH_MAX + " objects");
    }
}
