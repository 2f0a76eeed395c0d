package dev.weir.state.fields;

import dev.weir.state.value.Immutables;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts the fields of an agent's class by what is done with them. */
final class AgentFields {
    private static final Set<String> INJECTING = Set.of("Inject", "Autowired", "Resource");

    final Class<?> type;
    final Members members;

    /** Those that hold state, or may: whether a final one does depends on its value. */
    final List<Member> state;

    /** The transient and the injected ones. */
    final List<Member> unmanaged;

    /** Those of {@link #state} that {@code Snapshotted.restore} sets. */
    final List<Member> inSnapshot;

    final List<Member> outsideSnapshot;

    /** A class of the JDK that the agent's class extends, whose fields are out of reach. */
    final @Nullable Class<?> closedParent;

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
        inSnapshot = hasSnapshot ? restored(new Bytecode(type)) : List.of();
        outsideSnapshot =
                state.stream().filter(member -> !inSnapshot.contains(member)).toList();
        Class<?> parent = Members.hierarchy(type).getLast().getSuperclass();
        closedParent = parent == Object.class || parent == Record.class ? null : parent;
    }

    /** A field that {@code restore} only reads counts if its object may be filled that way. */
    private List<Member> restored(Bytecode code) {
        Bytecode.Use use = code.useBy("restore");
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
