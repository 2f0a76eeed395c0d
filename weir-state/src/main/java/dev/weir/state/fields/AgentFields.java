package dev.weir.state.fields;

import dev.weir.state.value.Immutables;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts the fields of an agent's class by what is done with them. */
final class AgentFields {
    static final Set<String> INJECTING = Set.of("Inject", "Autowired", "Resource");

    final Class<?> type;
    final Members members;

    /** Those that hold state, or may: whether a final one does depends on its value. */
    final List<Member> state;

    /** The transient and the injected ones. */
    final List<Member> unmanaged;

    /** Those of {@link #state} that {@code Snapshotted.restore} sets. */
    final List<Member> inSnapshot;

    final List<Member> outsideSnapshot;

    /** Goes before the stored names of {@link #inSnapshot}, and changes with the code of {@code restore}. */
    final String restorePrefix;

    /** A class of the JDK that the agent's class extends, whose fields are out of reach. */
    final @Nullable Class<?> closedParent;

    private final Map<Class<?>, Boolean> loadable = new ConcurrentHashMap<>();
    private final Map<Set<Class<?>>, Set<String>> readBySnapshot = new ConcurrentHashMap<>();
    private final boolean hasFactory;
    private final Set<String> touchedByRestore = new HashSet<>();

    AgentFields(Class<?> type, boolean hasFactory, boolean hasSnapshot) {
        this.type = type;
        this.hasFactory = hasFactory;
        members = Members.of(type);
        Set<String> given = hasFactory ? new Bytecode(type).assignedFromParameters(type) : Set.of();
        unmanaged = members.all.stream()
                .filter(member -> member.isTransient()
                        || given.contains(member.field().getName())
                        || (hasFactory && isMarkedInjected(member)))
                .toList();
        state = members.all.stream()
                .filter(member -> !unmanaged.contains(member))
                .filter(member -> !member.isFinal()
                        || !Immutables.isAlwaysImmutable(member.field().getGenericType()))
                .toList();
        if (hasSnapshot) {
            Bytecode.Use restore = new Bytecode(type).useBy("restore");
            inSnapshot = restored(restore);
            touchedByRestore.addAll(restore.assigned());
            touchedByRestore.addAll(restore.read());
            restorePrefix = "#" + Integer.toHexString(restore.instructions().hashCode()) + ":";
        } else {
            inSnapshot = List.of();
            restorePrefix = "#:";
        }
        outsideSnapshot =
                state.stream().filter(member -> !inSnapshot.contains(member)).toList();
        Class<?> parent = Members.hierarchy(type).getLast().getSuperclass();
        closedParent = parent == Object.class || parent == Record.class ? null : parent;
    }

    /** Takes the prefix off the stored name of a field in the snapshot, unless other code in {@code restore} sets it now. */
    String nameToRead(String stored) {
        String name = withoutPrefix(stored);
        Member member = members.find(name);
        return stored.startsWith(restorePrefix) || (member != null && outsideSnapshot.contains(member)) ? name : stored;
    }

    static boolean hasPrefix(String stored) {
        return stored.contains(":");
    }

    static String withoutPrefix(String stored) {
        return stored.substring(stored.indexOf(':') + 1);
    }

    boolean hasRestoreOf(AgentFields other) {
        return restorePrefix.equals(other.restorePrefix);
    }

    /** Returns the fields whose stored values would be laid over an agent of another revision, as far as types tell. */
    List<Member> sharedWith(AgentFields other) {
        return state.stream()
                .filter(member -> outsideSnapshot.contains(member)
                        || (hasRestoreOf(other)
                                && Findings.unstorable(
                                                Declared.of(type).typeOf(member), member.isFinal(), new HashSet<>())
                                        == null))
                .toList();
    }

    /** Returns the names of the fields that {@code snapshot} reads, also through the methods of some other classes. */
    Set<String> readBySnapshot(Set<Class<?>> others) {
        return readBySnapshot.computeIfAbsent(
                others, _ -> new Bytecode(type).with(others).useBy("snapshot").read());
    }

    /** Whether a factory or {@code restore} may set a transient field between the constructor and the stored fields. */
    boolean mayBeSetLater(Member member) {
        return hasFactory || touchedByRestore.contains(member.field().getName());
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isInjected(Object agent, Object value) {
        for (Member member : unmanaged) {
            if (!member.isTransient() && member.get(agent) == value) {
                return true;
            }
        }
        return false;
    }

    boolean isOfApplication(Class<?> other) {
        return !Forms.isOfJdk(other)
                && Objects.equals(
                        other.getProtectionDomain().getCodeSource(),
                        type.getProtectionDomain().getCodeSource());
    }

    /** Whether the name of a class leads back to it from the agent's class. */
    @SuppressWarnings("ReferenceEquality")
    boolean canLoad(Class<?> other) {
        return other.getClassLoader() == type.getClassLoader()
                || loadable.computeIfAbsent(
                        other,
                        key -> Names.tryLoad(other.getName(), type.getClassLoader())
                                .equals(Optional.of(other)));
    }

    /** A field that {@code restore} only reads counts if its object may be filled that way. */
    private List<Member> restored(Bytecode.Use use) {
        return state.stream()
                .filter(member -> use.assigned().contains(member.field().getName())
                        || (use.read().contains(member.field().getName())
                                && !Immutables.isAlwaysImmutable(member.field().getGenericType())))
                .toList();
    }

    private static boolean isMarkedInjected(Member member) {
        return Stream.of(member.field().getAnnotations())
                .anyMatch(annotation ->
                        INJECTING.contains(annotation.annotationType().getSimpleName()));
    }
}
