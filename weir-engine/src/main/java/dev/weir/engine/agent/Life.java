package dev.weir.engine.agent;

import dev.weir.engine.core.Partition;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.Execution;
import dev.weir.engine.execution.ReplayStart;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.Journal;
import dev.weir.engine.upgrade.StoredHistory;
import dev.weir.engine.upgrade.UpgradePlan;
import dev.weir.schema.agent.MethodSchema;
import dev.weir.schema.agent.Slot;
import java.util.List;
import java.util.stream.IntStream;

/** An agent's run with the code and the journal that it runs on. A snapshot or a move ends it and begins another. */
record Life(StoredHistory past, AgentType type, Journal journal, Execution run) {

    /** It may be that of a deleted agent of the same name. */
    long lastInvocation() {
        return Math.max(run.lastInvocation(), past.era().afterInvocation());
    }

    /** Whether the agent exists for one call or session, and nobody can ask it for another. */
    boolean isNameless() {
        return type.isEphemeral() || past.record().isForkOfSession();
    }

    /** Returns the outcome and the slots of a call. */
    List<Integer> streamsOf(Entry.Invoked call) {
        List<Slot> slots =
                type.schema().method(call.method()).map(MethodSchema::slots).orElse(List.of());
        return IntStream.concat(IntStream.of(0), slots.stream().mapToInt(Slot::index))
                .distinct()
                .boxed()
                .toList();
    }

    /** As the agent comes to rest, erases it or notes that it is spent, if it is. Returns whether it was erased. */
    boolean restLocked() {
        if (run.isSpent()) {
            Partition partition = past.streams().partition();
            journal.erase();
            past.era().deleteLocked(partition, past.owner());
            partition.records().delete(AgentRecord.key(past.owner()));
            return true;
        }
        if (run.isQuiescent() && isNameless()) {
            journal.remark(new Entry.Spent());
        }
        return false;
    }

    /** Writes what a plan changes, in one commit, and returns the era that follows. The journal must be durable. */
    ReplayStart endLocked(UpgradePlan plan, boolean paused) {
        run.stop();
        long revision = plan.type().revision();
        // The journal of a paused agent may stop in the middle of a turn, so it takes no entry.
        ReplayStart next = past.era().onRevision(revision);
        if (!paused) {
            next = new ReplayStart(
                    lastInvocation(), revision, plan.snapshot() == null ? next.firstPage() : journal.pages());
            if (plan.snapshot() != null) {
                journal.recordTurn(plan.snapshot());
            }
            if (revision != type.revision()) {
                journal.recordTurn(new Entry.Revised(lastInvocation(), revision));
            }
        }
        next.storeLocked(past.streams().partition(), past.owner());
        return next;
    }
}
