package dev.weir.state.fields;

import dev.weir.state.value.Immutables;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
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

    /**
     * Those of {@link #inSnapshot} that {@code snapshot} never reads, and whose values share nothing. They may be derived from
     * the record or left out of it, so they are stored too, and read back while the code of {@code restore} is the same.
     */
    final List<Member> overwritten;

    /** Goes before the stored names of {@link #overwritten}, and changes with the code of {@code restore}. */
    final String overwrittenPrefix;

    /** A class of the JDK that the agent's class extends, whose fields are out of reach. */
    final @Nullable Class<?> closedParent;

    private final Map<Class<?>, Boolean> loadable = new ConcurrentHashMap<>();

    AgentFields(Class<?> type, boolean hasFactory, boolean hasSnapshot) {
        this.type = type;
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
            Bytecode code = new Bytecode(type);
            Bytecode.Use restore = code.useBy("restore");
            Set<String> read = code.useBy("snapshot").read();
            inSnapshot = restored(restore);
            overwritten = inSnapshot.stream()
                    .filter(member -> !read.contains(member.field().getName())
                            && Immutables.isAlwaysImmutable(member.field().getGenericType()))
                    .filter(member ->
                            Findings.unstorable(Declared.of(type).typeOf(member), false, new HashSet<>()) == null)
                    .toList();
            overwrittenPrefix = "#" + Integer.toHexString(restore.instructions().hashCode()) + ":";
        } else {
            inSnapshot = List.of();
            overwritten = List.of();
            overwrittenPrefix = "#:";
        }
        outsideSnapshot =
                state.stream().filter(member -> !inSnapshot.contains(member)).toList();
        Class<?> parent = Members.hierarchy(type).getLast().getSuperclass();
        closedParent = parent == Object.class || parent == Record.class ? null : parent;
    }

    /** Takes the prefix off the stored name of an overwritten field, unless other code in {@code restore} sets it now. */
    String nameToRead(String stored) {
        String name = stored.substring(stored.indexOf(':') + 1);
        Member member = members.find(name);
        return stored.startsWith(overwrittenPrefix) || (member != null && outsideSnapshot.contains(member))
                ? name
                : stored;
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
