package dev.weir.state.fields;

import dev.weir.state.value.Immutables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the objects of one agent into an {@link Image}, and refuses whatever would not be read back as it is. */
@SuppressWarnings("ReferenceEquality")
final class Capture {
    private static final String[] AGENT = {Image.AGENT};
    private static final String[] KEPT = {Image.KEPT};
    private static final String[] NAMED = {Image.NAMED};

    /** Stands for an object that can be made only after its parts, while those are visited. */
    private static final Object UNFINISHED = new Object();

    /** Stands for an object that a record's constructor will copy, so that nothing else can share it. */
    private static final Object COPIED = new Object();

    private final AgentFields fields;
    private final Object agent;
    private final Anchors anchors;
    private final List<Member> captured;
    private @Nullable IdentityHashMap<Object, Object> images;

    /** The atoms for the immutable objects with an {@code equals} that the agent's constructor gives its fields. */
    private @Nullable IdentityHashMap<Object, String[]> finalValues;

    /** The images that are in more than one place. */
    private @Nullable Set<Object> shared;

    private final List<Object> withTransients = new ArrayList<>();
    private final Recursion recursion = new Recursion();
    private boolean isForDigest;

    /** The depths of the objects with their own equality or order whose parts are being visited. */
    private @Nullable IdentityHashMap<Object, Integer> entered;

    /** The lowest depth of such an object that a part has referred back to. */
    private int reentered = Integer.MAX_VALUE;

    /** @param captured the agent's fields that are stored; objects in the others are referred to by the field's name */
    Capture(AgentFields fields, Object agent, List<Member> captured) {
        this.fields = fields;
        this.agent = agent;
        this.captured = captured;
        anchors = new Anchors(fields, agent);
    }

    /** Returns one whose images have null for what digests leave out. */
    static Capture forDigest(AgentFields fields, Object agent) {
        Capture capture = new Capture(fields, agent, fields.state);
        capture.isForDigest = true;
        return capture;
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
        Object image = images().get(value);
        return image != null && !(image instanceof String[]) && !Immutables.isImmutable(value);
    }

    Set<Object> visited() {
        return images == null ? Set.of() : images.keySet();
    }

    boolean isShared(Object image) {
        return shared != null && shared.contains(image);
    }

    /** Returns the copied objects that have transient fields. */
    List<Object> withTransients() {
        return withTransients;
    }

    /** Returns the image of the value of an agent's field, or of one that a loop carries. */
    @Nullable
    Object of(@Nullable Object value) {
        try {
            return image(value);
        } catch (StackOverflowError e) {
            throw Mismatch.unstorable("an object whose constructor, equals or hashCode overflows the stack");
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
        if (isForDigest && Digests.isForThreads(value)) {
            return null;
        }
        Object known = images().get(value);
        if (known == UNFINISHED) {
            throw Mismatch.unstorable(
                    "a cycle that starts at " + Forms.refused(value.getClass()).what());
        }
        if (known == COPIED) {
            throw sharedCopy();
        }
        if (known != null) {
            noteAgain(value, known);
            return known;
        }
        if (recursion.depth() == Recursion.DEPTH_MAX) {
            throw Mismatch.unstorable("a chain of more than " + Recursion.DEPTH_MAX + " objects");
        }
        return recursion.descend(() -> visit(value, form));
    }

    private Object visit(Object value, Form form) {
        int outer = reentered;
        reentered = Integer.MAX_VALUE;
        boolean isCompared = form instanceof Members members
                && !members.isRecord
                && (members.hasEquals || value instanceof Comparable);
        if (isCompared) {
            entered().put(value, recursion.depth());
        }
        Object image = atomOf(value, form);
        if (image == null) {
            image = switch (form) {
                case Container kind -> container(value, kind);
                case Members members -> named(value, members, object(value, members));
                case Form.Refused refused -> throw Mismatch.unstorable(refused.what());
                case Form.Simple simple -> simple == Form.Simple.ARRAY ? array((Object[]) value) : value;
            };
        }
        if (isCompared) {
            entered().remove(value);
        }
        if (reentered < recursion.depth() && comparesPartsOnce(form)) {
            throw Mismatch.unstorable(
                    "a cycle through " + Forms.refused(value.getClass()).what());
        }
        reentered = Math.min(reentered, outer);
        images().put(value, image);
        return image;
    }

    private void noteAgain(Object value, Object image) {
        if (image instanceof String[]) {
            return;
        }
        if (shared == null) {
            shared = Collections.newSetFromMap(new IdentityHashMap<>());
        }
        shared.add(image);
        reentered = Math.min(reentered, entered().getOrDefault(value, Integer.MAX_VALUE));
    }

    private IdentityHashMap<Object, Integer> entered() {
        if (entered == null) {
            entered = new IdentityHashMap<>();
        }
        return entered;
    }

    /** Whether making such an object may hash or compare its parts, which have to be complete by then. */
    private static boolean comparesPartsOnce(Form form) {
        return (form instanceof Container kind
                        && kind.fill == null
                        && (kind.isUnordered || kind.header[0].matches("scala.*(Set|Map)")))
                || (form instanceof Members members && members.isRecord && Constructors.of(members.type).rewrites);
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

    private IdentityHashMap<Object, Object> images() {
        if (images == null) {
            images = new IdentityHashMap<>(8);
            for (Member member : fields.members.all) {
                boolean isGivenAgain = captured.contains(member)
                        ? isConstant(member)
                        : !member.isTransient() && (member.isFinal() || fields.unmanaged.contains(member));
                Object held = isGivenAgain ? member.get(agent) : null;
                if (held != null && Constants.hasIdentity(held)) {
                    images.putIfAbsent(held, new String[] {Image.FIELD, member.name()});
                } else if (held != null && Form.of(held.getClass()) instanceof Members) {
                    finalValues = finalValues == null ? new IdentityHashMap<>(4) : finalValues;
                    finalValues.putIfAbsent(held, new String[] {Image.FIELD, member.name()});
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
        if (kind.hasKeys && !isForDigest) {
            Keys.requireInPlace(value, contents);
        }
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
        if (!fields.canLoad(type)) {
            throw Mismatch.unstorable(Forms.refused(type).what());
        }
        List<Object> copied =
                members.isRecord ? RecordChecks.copiedParts(value, members, this::isUnfinished) : List.of();
        for (Object part : copied) {
            if (images().containsKey(part)) {
                throw sharedCopy();
            }
        }
        if (members.stored.size() < members.all.size()) {
            requireNoTransientState(value, members);
            withTransients.add(value);
        }
        @Nullable Object[] node = new Object[1 + members.stored.size()];
        node[0] = members.header;
        images().put(value, members.isRecord ? UNFINISHED : node);
        for (int i = 1; i < node.length; i++) {
            Member member = members.stored.get(i - 1);
            Object part = member.get(value);
            if (isForDigest && Digests.leavesOut(member, part)) {
                continue;
            }
            // What an anonymous class has captured is an argument of the constructor's, not state.
            node[i] = members.header[1].isEmpty() && member.field().isSynthetic() && Immutables.isImmutable(part)
                    ? KEPT
                    : member.isFinal() ? fixedPart(value, part) : image(part);
        }
        for (Object part : copied) {
            images().put(part, COPIED);
        }
        return node;
    }

    private @Nullable Object fixedPart(Object owner, @Nullable Object part) {
        if (part == null || part instanceof String || part instanceof Integer || part instanceof Class<?>) {
            return image(part);
        }
        boolean isKept =
                Form.of(part.getClass()) instanceof Form.Refused && anchors.contains(owner) && anchors.survives(part);
        return isKept ? KEPT : image(part);
    }

    /** The application means its transient fields to start over. A library may keep its very state in them. */
    private void requireNoTransientState(Object value, Members members) {
        boolean startsOver = fields.isOfApplication(members.type)
                && (Constructors.of(members.type).canInitialize() || anchors.contains(value));
        for (Member member : members.all) {
            if (!startsOver && member.isTransient() && !Objects.equals(member.get(value), member.blank())) {
                throw Mismatch.unstorable(
                        "a " + members.type.getName() + " with a value in its transient field " + member.name());
            }
        }
    }

    /** The last part of a node is null until all have been visited. */
    private boolean isUnfinished(Object value) {
        return Form.of(value.getClass()) instanceof Container
                && images().get(value) instanceof Object[] node
                && node[node.length - 1] == null;
    }

    /** An immutable object is stored by content. One that a constant holds is also named, for code that compares with ==. */
    private Object named(Object value, Members members, Object node) {
        if (!members.hasEquals) {
            return node;
        }
        String[] name = Constants.valueAtom(members.type, value);
        name = name != null ? name : Constants.valueAtom(fields.type, value);
        name = name != null || finalValues == null ? name : finalValues.get(value);
        return name == null || isForDigest ? node : new Object[] {NAMED, name, node};
    }

    private static Mismatch sharedCopy() {
        return Mismatch.unstorable("an object that is shared with a record whose constructor copies it");
    }

    private static @Nullable Object[] node(String[] header, @Nullable Object[] parts) {
        @Nullable Object[] node = new Object[1 + parts.length];
        node[0] = header;
        System.arraycopy(parts, 0, node, 1, parts.length);
        return node;
    }
}
