package dev.weir.state.fields;

import dev.weir.api.internal.AgentAdapter;
import dev.weir.schema.change.Change;
import dev.weir.schema.change.TypeChanges;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stores the fields of one agent class by name, and lays them over a new instance. Thread-safe. */
public final class FieldCodec {
    private static final byte[] EMPTY = {};

    /** Names of the parts of a state that are not fields. */
    private static final String SNAPSHOT = "#snapshot";

    private static final String CARRIED = "#carried";

    private final Class<?> implementation;

    /** The class whose fields are stored, which an adapter for another language wraps. */
    private final Class<?> type;

    private final boolean injected;
    private final @Nullable Snapshots snapshots;
    private volatile @Nullable AgentFields fields;

    private FieldCodec(Class<?> implementation, boolean injected) {
        this.implementation = implementation;
        this.injected = injected;
        AgentAdapter.For link = implementation.getAnnotation(AgentAdapter.For.class);
        type = link != null ? link.value() : implementation;
        snapshots = Snapshots.of(implementation);
    }

    /** Is cheap, and throws only for a wrong definition. {@code injected} says that a factory makes the instances. */
    public static FieldCodec of(Class<?> implementation, boolean injected) {
        return new FieldCodec(implementation, injected);
    }

    /** Loads the classes that every capture needs, so that the first agent need not wait for that. */
    public static void prepare() {
        var _ = Form.of(ArrayList.class);
        var _ = ImageReader.read(ImageWriter.write(new Root(0).finish(), _ -> false));
    }

    /**
     * Returns an agent's state, with the values that its loops carry. They may share objects with the fields.
     *
     * @throws StateException if what would be read back could behave differently
     */
    public byte[] capture(Object agent, List<Object> carried) {
        return capture(agent, carried, snapshots, null);
    }

    /**
     * Lays a state over an agent and returns the carried values. It is called once for an instance, after any calls of
     * {@link #restoreFields}. It may run the application's constructors and converters, which must not take steps.
     *
     * @throws StateException if a stored value would be lost
     */
    public List<Object> restore(Object agent, byte[] stored) {
        return restore(agent, stored, true);
    }

    private List<Object> restore(Object agent, byte[] stored, boolean withSnapshot) {
        List<Object> carried = new ArrayList<>();
        if (stored.length == 0) {
            return carried;
        }
        Object holder = requireHolder(agent);
        Object[] root = ImageReader.read(stored);
        String[] header = Image.header(root);
        Arrays.asList(header).replaceAll(fields()::nameToRead);
        int snapshot = Arrays.asList(header).indexOf(SNAPSHOT);
        // The record goes first, so that it cannot overwrite a field that was stored before the record took it in.
        ChangedRestore changed = snapshot >= 0 && withSnapshot
                ? restoreSnapshot(agent, holder, root, (byte[]) root[snapshot - 1])
                : null;
        try {
            Restore restore = new Restore(fields(), holder, root);
            restore.agentFields(root);
            for (int i = 2; i < header.length; i++) {
                if (header[i].equals(CARRIED)) {
                    carried.add(restore.carried(root[i - 1]));
                }
            }
            restore.finish();
            if (changed != null) {
                changed.requireSameSnapshot();
            }
            return carried;
        } catch (StateException e) {
            throw e;
        } catch (RuntimeException | LinkageError | StackOverflowError e) {
            throw new StateException(
                    "reading its stored fields threw " + e.getClass().getName() + ". Undo the change to their classes",
                    e);
        }
    }

    /** Returns null if {@code restore} has the code that it had when the fields were stored. */
    private @Nullable ChangedRestore restoreSnapshot(Object agent, Object holder, Object[] root, byte[] json) {
        Record state = snapshots().read(json);
        ChangedRestore changed = Stream.of(Image.header(root)).anyMatch(AgentFields::hasPrefix)
                ? new ChangedRestore(fields(), holder, state, () -> Snapshots.snapshotOf(agent))
                : null;
        Snapshots.restore(agent, state);
        if (changed != null) {
            changed.chooseFields(root);
        }
        return changed;
    }

    /** Like {@link #capture}, without the help of {@code Snapshotted}, so that it can be restored again and again. */
    public byte[] captureFields(Object agent) {
        return capture(agent, List.of(), null, null);
    }

    /** The same, for some of the fields. */
    public byte[] captureFields(Object agent, Set<String> names) {
        return capture(agent, List.of(), null, names);
    }

    /** Replaces the fields that a capture has, whatever they hold now. It passes over a snapshot. */
    public void restoreFields(Object agent, byte[] stored) {
        var _ = restore(agent, stored, false);
    }

    /** Passes the JSON of a snapshot in a journal of format 1 to {@code Snapshotted.restore}. */
    public void restoreSnapshot(Object agent, byte[] json) {
        Snapshots.restore(agent, snapshots().read(json));
    }

    private Snapshots snapshots() {
        if (snapshots == null) {
            throw new StateException(
                    "it has a snapshot, and its class no longer implements Snapshotted. Put that back", null);
        }
        return snapshots;
    }

    /**
     * Returns a digest of each field that can be stored. Equal content gives equal digests in any JVM and revision. A
     * renamed field is there under its earlier names too. What is made for several threads is left out, since an effect may
     * change it and a replay does not run effects.
     */
    public Map<String, Integer> digests(Object agent) {
        Map<String, Integer> digests = new TreeMap<>();
        Object holder = holder(agent);
        if (holder == null) {
            return digests;
        }
        for (Member member : fields().state) {
            try {
                Capture capture = Capture.forDigest(fields(), holder);
                if (!capture.isConstant(member) && !Digests.leavesOut(member, member.get(holder))) {
                    int digest = Digests.of(capture.of(member.get(holder)));
                    digests.put(member.name(), digest);
                    member.earlierNames().forEach(name -> digests.putIfAbsent(name, digest));
                }
            } catch (RuntimeException | LinkageError | StackOverflowError unstorable) {
                // Such a field has no digest.
            }
        }
        return digests;
    }

    /** Measures an agent, with the values that its loops carry. */
    public HeapSize heapSize(Object agent, List<Object> carried) {
        Object holder = holder(agent);
        return holder == null ? HeapSize.NOTHING : HeapSize.of(fields(), holder, carried);
    }

    /** Whether a value is the agent, or an object that one of its fields still refers to after a restore. */
    @SuppressWarnings("ReferenceEquality")
    public boolean keepsIdentity(Object agent, Object value) {
        Object holder = holder(agent);
        return agent == value || (holder != null && new Anchors(fields(), holder).contains(value));
    }

    /** Whether a value is held by a field that is not stored, because it is injected or transient. */
    public boolean isUnmanaged(Object agent, Object value) {
        Object holder = holder(agent);
        return holder != null && new Anchors(fields(), holder).isUnmanaged(value);
    }

    /** Names each field whose declaration shows that it cannot be stored, with the fix. */
    public List<String> findings() {
        return Findings.of(fields());
    }

    /** Names the stored fields that were added, renamed, removed or retyped. Those not settled are breaking. */
    public List<Change> changesSince(FieldCodec earlier) {
        List<Change> changes = new ArrayList<>(FieldChanges.between(earlier.fields(), fields()));
        String name = type.getSimpleName();
        if (earlier.snapshots != null && snapshots != null) {
            changes.addAll(TypeChanges.between(
                    "the snapshot of " + name,
                    earlier.snapshots.binding().graph(),
                    snapshots.binding().graph()));
            if (!fields().hasRestoreOf(earlier.fields())) {
                changes.add(new Change(
                        false,
                        name + " has another restore, so the fields that the snapshot holds whole come from that"));
            }
        } else if (earlier.snapshots != null || snapshots != null) {
            changes.add(new Change(
                    snapshots == null, name + (snapshots == null ? " no longer takes" : " now takes") + " snapshots"));
        }
        return changes;
    }

    private byte[] capture(
            Object agent, List<Object> carried, @Nullable Snapshots record, @Nullable Set<String> names) {
        Object holder = requireHolder(agent);
        if (agent instanceof AgentAdapter.Wrapper wrapper && !wrapper.$isIdle()) {
            throw new StateException(
                    "a Future that one of its calls started is unfinished. Have the call wait for it", null);
        }
        AgentFields known = fields();
        if (known.closedParent != null && record == null) {
            throw new StateException(Findings.closedParent(known.closedParent), null);
        }
        List<Member> members = record == null ? known.state : known.outsideSnapshot;
        if (names != null) {
            members = members.stream()
                    .filter(member -> names.contains(member.field().getName()))
                    .toList();
        }
        if (members.isEmpty() && carried.isEmpty() && record == null) {
            return EMPTY;
        }
        Capture capture = new Capture(known, holder, members);
        int most = members.size() + carried.size() + (record == null ? 0 : 1 + known.inSnapshot.size());
        Root root = new Root(most);
        String name = "";
        try {
            // A field whose class is refused goes first, so that the others are not visited in vain after every turn.
            for (Member member : members) {
                name = member.name();
                if (!capture.isConstant(member)) {
                    Object value = member.get(holder);
                    if (value != null
                            && !member.field().getType().isPrimitive()
                            && Form.of(value.getClass()) instanceof Form.Refused) {
                        var _ = capture.of(value);
                    }
                    root.add(name, value);
                }
            }
            for (Object value : carried) {
                root.add(CARRIED, value);
            }
            for (int i = 1; i <= root.count; i++) {
                name = root.header[i + 1];
                root.node[i] = capture.of(root.node[i]);
            }
        } catch (RuntimeException | LinkageError e) {
            throw refusal(name, e);
        }
        String stale = Helpers.problem(known, holder, capture, members, List.of());
        if (stale != null) {
            throw new StateException(stale, null);
        }
        if (record == null) {
            return root.count == 0 ? EMPTY : ImageWriter.write(root.finish(), capture::isShared);
        }
        List<Member> beside = SnapshotFields.toStore(known, holder, capture);
        // A capture of their own, so that the other fields can be read without them.
        Capture second = new Capture(known, holder, beside);
        for (Member member : beside) {
            try {
                root.add(known.restorePrefix + member.name(), second.of(member.get(holder)));
            } catch (RuntimeException | LinkageError e) {
                throw refusal(member.name(), e);
            }
        }
        root.add(SNAPSHOT, record.take(agent));
        return ImageWriter.write(root.finish(), image -> capture.isShared(image) || second.isShared(image));
    }

    private static StateException refusal(String name, Throwable thrown) {
        String place = name.equals(CARRIED) ? "a value that its loop carries " : "its field " + name + " ";
        return switch (thrown) {
            case StateException named -> named;
            case Mismatch mismatch -> new StateException(place + mismatch.getMessage(), mismatch.getCause());
            default ->
                new StateException(
                        place
                                + Mismatch.cannotStore("an object that threw "
                                        + thrown.getClass().getName()),
                        thrown);
        };
    }

    private AgentFields fields() {
        AgentFields known = fields;
        if (known == null) {
            known = new AgentFields(type, injected, snapshots != null);
            fields = known;
        }
        return known;
    }

    /** Returns the object that has the fields, or null if its adapter does not give it out. */
    private @Nullable Object holder(Object agent) {
        return agent instanceof AgentAdapter.Wrapper wrapper
                ? wrapper.$wrapped()
                : type == implementation ? agent : null;
    }

    private Object requireHolder(Object agent) {
        Object holder = holder(agent);
        if (holder != null) {
            return holder;
        }
        throw new StateException(
                "its version of weir-scala cannot give out its fields. Build it with this version", null);
    }

    /** The outermost node of an image, while it is put together. */
    private static final class Root {
        final String[] header;
        final @Nullable Object[] node;
        int count;

        Root(int most) {
            header = new String[2 + most];
            header[0] = Image.OBJECT;
            header[1] = "";
            node = new Object[1 + most];
        }

        void add(String name, @Nullable Object value) {
            node[++count] = value;
            header[count + 1] = name;
        }

        @Nullable
        Object[] finish() {
            node[0] = Arrays.copyOf(header, 2 + count);
            return Arrays.copyOf(node, 1 + count);
        }
    }
}
