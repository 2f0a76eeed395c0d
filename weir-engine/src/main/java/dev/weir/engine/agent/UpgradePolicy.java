package dev.weir.engine.agent;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Partition;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.upgrade.UpgradePlan;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when one agent takes a snapshot or tries the current code, and plans that. Guarded by the partition's lock. */
final class UpgradePolicy {

    private static final Logger LOG = LoggerFactory.getLogger(UpgradePolicy.class);

    /** So that a large state is not written again after a few calls. */
    private static final int STATE_BYTES_PER_STEP = 64;

    private final AgentServices services;

    /** The revision that this agent has tried in vain. It tries again only after it has left memory. */
    private long refusedRevision = -1;

    /** After a snapshot has failed, the work that the next waits for. */
    private long retryAtWork;

    UpgradePolicy(AgentServices services) {
        this.services = services;
    }

    /** Starts to plan if something is due, and otherwise returns null. The agent takes no call until the plan is there. */
    @Nullable
    CompletableFuture<UpgradePlan> planIfDue(Life life, boolean paused, boolean hasQueuedCalls, boolean leaving) {
        if (!paused && !life.run().isQuiescent()) {
            return null;
        }
        AgentType offered = offer(life.type(), hasQueuedCalls && !paused);
        boolean saving = !paused && life.run().canExport() && (offered != null || isSnapshotDue(life, leaving));
        if (offered == null && !saving) {
            return null;
        }
        Partition partition = life.past().streams().partition();
        CompletableFuture<Optional<Entry.Snapshot>> fresh = saving
                ? life.run().export().handle((snapshot, failure) -> {
                    if (failure != null) {
                        LOG.warn("{} takes no snapshot", life.past().record().name(), failure);
                        services.observer()
                                .snapshotFailed(life.past().record().name() + " takes no snapshot: " + failure);
                    }
                    return Optional.ofNullable(snapshot);
                })
                : CompletableFuture.completedFuture(Optional.empty());
        refusedRevision = offered == null ? refusedRevision : offered.revision();
        retryAtWork = saving ? 2 * life.journal().work() + 1 : retryAtWork;
        // A dry run reads the journal from the store.
        return partition
                .durableLocked()
                .thenCompose(_ -> fresh)
                .thenComposeAsync(
                        snapshot -> paused
                                ? UpgradePlan.forPaused(life.past(), life.type(), requireNonNull(offered))
                                : UpgradePlan.forIdle(life.past(), life.type(), offered, snapshot.orElse(null)),
                        partition.platform()::runInBackground)
                .thenApply(plan -> report(life, plan));
    }

    /** Calls that are waiting were made for the agent's own code, and may only go to code that takes the same. */
    private @Nullable AgentType offer(AgentType own, boolean hasQueuedCalls) {
        AgentType current = services.catalog().current(own.qualifiedName());
        if (current == null
                || current.revision() == own.revision()
                || current.revision() == refusedRevision
                || own.isEphemeral()) {
            return null;
        }
        return hasQueuedCalls && !current.hasMethodsOf(own) ? null : current;
    }

    /** Retention frees inputs only behind a snapshot, so under it an agent takes one before it leaves memory. */
    private boolean isSnapshotDue(Life life, boolean leaving) {
        boolean parting = leaving
                && services.limits().retention() != null
                && !life.isNameless()
                && life.lastInvocation() > life.past().era().afterInvocation();
        long steps = parting ? 1 : services.limits().snapshotSteps();
        long wanted = steps == 0 ? 0 : Math.max(steps, life.run().restoredBytes() / STATE_BYTES_PER_STEP);
        return life.journal().work() >= Math.max(wanted, retryAtWork);
    }

    private UpgradePlan report(Life life, UpgradePlan plan) {
        String name = life.past().record().name();
        if (plan.whyItStays() != null) {
            LOG.warn("{} stays on revision {}: {}.", name, life.type().revision(), plan.whyItStays());
        }
        if (plan.whyNoSnapshot() != null) {
            LOG.warn("{} takes no snapshot: {}.", name, plan.whyNoSnapshot());
            services.observer().snapshotFailed(name + " takes no snapshot: " + plan.whyNoSnapshot() + ".");
        }
        if (plan.snapshot() != null) {
            services.observer().snapshotTaken();
        }
        return plan;
    }

    /** Learns that a plan has been carried out. */
    void renewed(UpgradePlan plan) {
        retryAtWork = plan.snapshot() != null ? 0 : retryAtWork;
        refusedRevision = plan.type().revision() == refusedRevision ? -1 : refusedRevision;
    }
}
