package dev.weir.engine.agent;

import dev.weir.engine.core.Partition;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.Catalog;
import dev.weir.engine.execution.StoredHistory;
import dev.weir.engine.journal.Checkpoint;
import dev.weir.engine.journal.Journal;
import dev.weir.engine.journal.StoredJournal;
import dev.weir.engine.upgrade.UpgradeCheck;
import dev.weir.engine.upgrade.UpgradePlan;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when one agent tries the current code. Guarded by the partition's lock. */
final class UpgradePolicy {
    private static final Logger LOG = LoggerFactory.getLogger(UpgradePolicy.class);

    private final Catalog catalog;
    private long catalogVersion = -1;
    private long repeatedRevision = -1;
    private @Nullable AgentType current;
    private @Nullable Refused refused;

    /**
     * The last try, which failed.
     *
     * @param hadCheckpoint whether the agent was at one. It is then tried again only when something has changed
     */
    private record Refused(long revision, boolean hadCheckpoint, int openCalls, String why) {}

    UpgradePolicy(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Returns the current code, unless that is the agent's own. */
    @Nullable
    AgentType other(AgentType own) {
        if (catalogVersion != catalog.version()) {
            catalogVersion = catalog.version();
            current = catalog.current(own.qualifiedName());
        }
        return current == null || current.revision() == own.revision() ? null : current;
    }

    /** Returns the code to try now, if any. */
    @Nullable
    AgentType offerFor(AgentType own, boolean atCheckpoint, int openCalls) {
        AgentType offered = other(own);
        return offered == null
                        || refused == null
                        || refused.revision != offered.revision()
                        || (atCheckpoint && (!refused.hadCheckpoint || openCalls < refused.openCalls))
                ? offered
                : null;
    }

    /** Whether a checkpoint would let the agent try other code. */
    boolean wantsCheckpoint(AgentType own) {
        return offerFor(own, true, Integer.MAX_VALUE) != null;
    }

    void refuse(ActiveCode code, AgentType offered, String why) {
        if (refused == null || refused.revision != offered.revision() || !refused.why.equals(why)) {
            LOG.warn(
                    "{} stays on revision {}: {}.",
                    code.record().name(),
                    code.type().revision(),
                    why);
        }
        refused = new Refused(
                offered.revision(),
                !code.journal.hasStretch(),
                code.invocations().unfinishedCount(),
                why);
    }

    /** Whether a try that a fault of the machine has broken off is made again at once, as it is one time. */
    boolean mayRepeat(AgentType offered) {
        boolean first = repeatedRevision != offered.revision();
        repeatedRevision = offered.revision();
        return first;
    }

    /** The agent has had work and come to rest, so its fields may fit now. */
    void allowRetry() {
        if (refused != null) {
            refused = new Refused(refused.revision, false, refused.openCalls, refused.why);
        }
    }

    record Planned(StoredJournal journal, UpgradePlan plan) {}

    /** Tries other code on what the agent has stored, once all of that is durable. */
    static CompletableFuture<Planned> plan(ActiveCode code, AgentType offered, boolean ownCodeRuns) {
        StoredHistory stored = code.execution.stored();
        Partition partition = stored.partition();
        return partition
                .durableLocked()
                .thenComposeAsync(
                        _ -> {
                            StoredJournal journal = StoredJournal.load(partition.store(), stored.owner());
                            UpgradeCheck check = new UpgradeCheck(stored.with(journal), code.type(), offered);
                            return (ownCodeRuns ? check.plan() : check.planWithoutOwnCode())
                                    .thenApply(plan -> new Planned(journal, plan));
                        },
                        partition::runInBackground);
    }

    /** Stores what a plan changes, in one commit. Returns false if the agent does not move. */
    static boolean applyLocked(UpgradePlan plan, Partition partition, StoredJournal journal, long revision) {
        switch (plan) {
            case UpgradePlan.FromCheckpoint(Checkpoint checkpoint) ->
                Journal.moveLocked(partition, journal, checkpoint, revision);
            case UpgradePlan.ByReplay(Checkpoint checkpoint) ->
                journal.startOn(revision).storeLocked(partition, journal.owner(), checkpoint);
            case UpgradePlan.Waits _, UpgradePlan.Stays _ -> {
                return false;
            }
        }
        return true;
    }
}
