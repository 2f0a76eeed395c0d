package dev.weir.engine.node;

import dev.weir.engine.core.Key;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Scans;
import dev.weir.engine.core.Table;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.AgentType;
import dev.weir.schema.InvalidValueException;
import dev.weir.store.Store;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The stored agents that calls reach under one version of an application, and would not under another.
 *
 * @param examples the first few
 */
public record Orphans(long count, List<Orphan> examples) {
    public static final Orphans NONE = new Orphans(0, List.of());

    private static final int EXAMPLES_MAX = 10;

    public record Orphan(String name, String reason) {}

    /**
     * Reads every agent's record, unless no type is gone or names its agents in another way. Blocks.
     *
     * @param place {@code application/environment}
     * @param before null if that code is not at hand, and every agent is taken to be reached
     */
    public static Orphans find(Store store, String place, @Nullable List<AgentType> before, List<AgentType> after) {
        Map<String, AgentType> old = byName(before == null ? List.of() : before);
        Map<String, AgentType> next = byName(after);
        if (before != null && before.stream().allMatch(type -> namesAlike(type, next.get(type.qualifiedName())))) {
            return NONE;
        }
        List<Orphan> examples = new ArrayList<>();
        long[] count = {0};
        forEachAgent(store, agent -> {
            String reason = agent.type().startsWith(place + "/") ? obstacle(agent, next.get(agent.type())) : null;
            if (reason != null
                    && (before == null || obstacle(agent, old.get(agent.type())) == null)
                    && count[0]++ < EXAMPLES_MAX) {
                examples.add(new Orphan(agent.name(), reason));
            }
        });
        return new Orphans(count[0], examples);
    }

    private static Map<String, AgentType> byName(List<AgentType> types) {
        return types.stream().collect(Collectors.toMap(AgentType::qualifiedName, type -> type));
    }

    private static boolean namesAlike(AgentType one, @Nullable AgentType other) {
        return other != null
                && one.isEphemeral() == other.isEphemeral()
                && one.schema().id().graph().equals(other.schema().id().graph());
    }

    /** An agent that has only a scheduled call has no record yet, and counts once. */
    private static void forEachAgent(Store store, Consumer<AgentRecord> action) {
        for (int partition = 0; partition < Partition.COUNT; partition++) {
            Scans.forEach(
                    store,
                    Table.AGENTS.key(partition).toKey(),
                    entry -> action.accept(AgentRecord.CODEC.decode(entry.value())));
            Set<Owner> scheduled = new HashSet<>();
            Scans.forEach(store, Table.SCHEDULED_CALLS.key(partition).toKey(), entry -> {
                AgentRecord agent = NameSurvey.calledBy(entry);
                Owner owner = new Key(entry.key()).owner();
                if (agent != null
                        && scheduled.add(owner)
                        && store.get(AgentRecord.key(owner).bytes()) == null) {
                    action.accept(agent);
                }
            });
        }
    }

    /** Returns why no call under a type gets to an agent, or null if one does. */
    private static @Nullable String obstacle(AgentRecord agent, @Nullable AgentType type) {
        if (type == null) {
            return "its type is removed or renamed";
        }
        if (type.isEphemeral() && agent.phantom() == null) {
            return "its type becomes ephemeral";
        }
        try {
            return type.agentName(type.schema().id().decode(agent.id())).equals(agent.plainName())
                    ? null
                    : "its id would name another agent";
        } catch (InvalidValueException _) {
            return "its id does not fit the new Id";
        }
    }
}
