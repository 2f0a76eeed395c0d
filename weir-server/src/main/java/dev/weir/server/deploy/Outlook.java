package dev.weir.server.deploy;

import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.node.AgentIndex;
import dev.weir.engine.upgrade.UpgradePlan;
import dev.weir.store.StoreDamagedException;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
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

    /** Returns each agent's plan, or nothing for one that is on that code already . */
    public List<Optional<UpgradePlan>> of(
            List<AgentIndex.Found> agents, Function<String, @Nullable AgentType> offered) {
        List<Optional<UpgradePlan>> plans = new ArrayList<>();
        for (int from = 0; from < agents.size(); from += BATCH) {
            agents.subList(from, Math.min(agents.size(), from + BATCH)).stream()
                    .map(agent -> start(agent, offered.apply(agent.record().type())))
                    .toList()
                    .forEach(started -> plans.add(started.join()));
        }
        return plans;
    }

    private CompletableFuture<Optional<UpgradePlan>> start(AgentIndex.Found agent, @Nullable AgentType offered) {
        if (offered == null) {
            return CompletableFuture.completedFuture(
                    Optional.of(new UpgradePlan.Stays("its type is no longer deployed")));
        }
        return offered.revision() == agent.revision()
                ? CompletableFuture.completedFuture(Optional.empty())
                : agentIndex
                        .plan(agent, offered)
                        .exceptionallyCompose(failure -> failure.getCause() instanceof StoreDamagedException
                                        || failure instanceof StoreDamagedException
                                ? CompletableFuture.completedFuture(new UpgradePlan.Stays("its stored data is damaged"))
                                : CompletableFuture.failedFuture(failure))
                        .thenApply(Optional::of);
    }

    /** Returns {@code moves}, {@code waits} or {@code stays}. */
    public static String wordFor(UpgradePlan plan) {
        return plan instanceof UpgradePlan.Stays ? "stays" : plan instanceof UpgradePlan.Waits ? "waits" : "moves";
    }

    /** Tries the agents of an application, for as long as the answer is wanted. It says whether that was all of them. */
    JsonObject summary(Revision revision, BooleanSupplier wanted) {
        JsonArray staying = new JsonArray();
        JsonArray waiting = new JsonArray();
        JsonObject summary =
                JsonObject.of("moves", 0L, "waits", 0L, "stays", 0L, "staying", staying, "waiting", waiting);
        Predicate<AgentRecord> own = record -> record.type().startsWith(revision.bundle.place() + "/");
        List<AgentIndex.Found> page = agentIndex.page(null, own, 4 * BATCH);
        for (;
                !page.isEmpty() && wanted.getAsBoolean();
                page = agentIndex.page(page.getLast().owner(), own, 4 * BATCH)) {
            List<Optional<UpgradePlan>> plans = of(page, revision::type);
            for (int i = 0; i < page.size(); i++) {
                String name = page.get(i).record().name();
                plans.get(i).ifPresent(plan -> {
                    summary.put(wordFor(plan), summary.getLong(wordFor(plan)) + 1);
                    JsonArray named = plan instanceof UpgradePlan.Stays ? staying : waiting;
                    if (plan.reason() != null && named.size() < NAMED_MAX) {
                        named.add(JsonObject.of("name", name, "reason", plan.reason()));
                    }
                });
            }
        }
        return summary.put("complete", page.isEmpty());
    }
}
