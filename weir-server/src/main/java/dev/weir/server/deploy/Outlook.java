package dev.weir.server.deploy;

import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.node.AgentIndex;
import dev.weir.engine.upgrade.UpgradeCheck;
import dev.weir.store.StoreDamagedException;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What becomes of stored agents under some revision, found by dry runs on their journals. Its methods block. */
public final class Outlook {

    /** So many dry runs go on at once. */
    private static final int BATCH = 16;

    private static final int NAMED_MAX = 50;

    private final AgentIndex agentIndex;

    public Outlook(AgentIndex agentIndex) {
        this.agentIndex = agentIndex;
    }

    /** Returns each agent's prospect, or nothing for one that is on that code already or never moves. */
    public List<Optional<UpgradeCheck>> of(
            List<AgentIndex.Found> agents, Function<String, @Nullable AgentType> offered) {
        List<Optional<UpgradeCheck>> prospects = new ArrayList<>();
        for (int from = 0; from < agents.size(); from += BATCH) {
            agents.subList(from, Math.min(agents.size(), from + BATCH)).stream()
                    .map(agent -> start(agent, offered.apply(agent.record().type())))
                    .toList()
                    .forEach(started -> prospects.add(started.join()));
        }
        return prospects;
    }

    private CompletableFuture<Optional<UpgradeCheck>> start(AgentIndex.Found agent, @Nullable AgentType offered) {
        if (offered == null) {
            return CompletableFuture.completedFuture(
                    Optional.of(new UpgradeCheck(UpgradeCheck.Kind.STAYS, "its type is no longer deployed")));
        }
        return offered.revision() == agent.era().revision() || offered.isEphemeral()
                ? CompletableFuture.completedFuture(Optional.empty())
                : agentIndex
                        .prospect(agent, offered)
                        .exceptionallyCompose(failure -> failure.getCause() instanceof StoreDamagedException
                                        || failure instanceof StoreDamagedException
                                ? CompletableFuture.completedFuture(
                                        new UpgradeCheck(UpgradeCheck.Kind.STAYS, "its stored data is damaged"))
                                : CompletableFuture.failedFuture(failure))
                        .thenApply(Optional::of);
    }

    /** Tries every agent of an application, for as long as the answer is wanted. */
    JsonObject summary(Revision revision, BooleanSupplier wanted) {
        Map<UpgradeCheck.Kind, Long> counts = new EnumMap<>(UpgradeCheck.Kind.class);
        JsonArray staying = new JsonArray();
        Predicate<AgentRecord> own = record -> record.type().startsWith(revision.bundle.place() + "/");
        for (List<AgentIndex.Found> page = agentIndex.page(null, own, 16 * BATCH);
                !page.isEmpty() && wanted.getAsBoolean();
                page = agentIndex.page(page.getLast().owner(), own, 16 * BATCH)) {
            List<Optional<UpgradeCheck>> prospects = of(page, revision::type);
            for (int i = 0; i < page.size(); i++) {
                String name = page.get(i).record().name();
                prospects.get(i).ifPresent(prospect -> {
                    counts.merge(prospect.kind(), 1L, Long::sum);
                    if (prospect.kind() == UpgradeCheck.Kind.STAYS && staying.size() < NAMED_MAX) {
                        staying.add(JsonObject.of("name", name, "reason", prospect.reason()));
                    }
                });
            }
        }
        return JsonObject.of(
                "moves", counts.getOrDefault(UpgradeCheck.Kind.MOVES, 0L),
                "waits", counts.getOrDefault(UpgradeCheck.Kind.WAITS, 0L),
                "stays", counts.getOrDefault(UpgradeCheck.Kind.STAYS, 0L),
                "staying", staying);
    }
}
