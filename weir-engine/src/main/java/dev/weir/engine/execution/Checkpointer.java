package dev.weir.engine.execution;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Limits;
import dev.weir.engine.core.Partition;
import dev.weir.engine.journal.Checkpoint;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.Journal;
import dev.weir.engine.journal.ReplayStart;
import dev.weir.engine.journal.StoredJournal;
import dev.weir.engine.task.Fault;
import dev.weir.state.fields.StateException;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when a live agent's state is stored, and stores it. Guarded by the partition's lock. */
public final class Checkpointer {
    private static final Logger LOG = LoggerFactory.getLogger(Checkpointer.class);
    /** About how much can be stored in the time that it takes to replay one step. */
    private static final int BYTES_PER_STEP = 16;
    /** How much of the journal a load reads after a whole checkpoint, at least, before there is another. */
    private static final int CHANGES_BYTES_MIN = 32 * 1024;
    /** Triggered calls that are under way are in every checkpoint, so a few count as a small state. */
    private static final int SMALL_UNSENT_BYTES = 16 * 1024;

    private static final int BACKOFF_DOUBLINGS_MAX = 16;
    /** After so many steps without a checkpoint, it is worth a delay to get one. */
    private static final int OVERDUE_STEPS = 100_000;

    private final Execution execution;
    private final CheckpointBuilder builder;
    private final Journal journal;
    private final Partition partition;
    private final Limits limits;
    private final Consumer<String> onFailure;
    private long wholeBytes;
    private long workWhenKept;
    private long workWhenStored;
    private long keptMillis;
    private long retryAtWork;
    private int failures;
    private long count;
    private boolean settling;
    /** The digest of the classes, once a large state has needed it. */
    private int code;

    private enum Form {
        CHANGES,
        PROVISIONAL,
        KEPT
    }

    /** {@code onFailure} is told, outside the lock, why fields cannot be stored. */
    public Checkpointer(Execution execution, Journal journal, Consumer<String> onFailure) {
        this.execution = execution;
        this.builder = execution.builder;
        this.journal = journal;
        this.partition = execution.turns.partition();
        this.limits = execution.stored().streams().limits();
        this.onFailure = onFailure;
        Checkpoint loaded = execution.stored().journal().checkpoint();
        this.wholeBytes = loaded == null ? 0 : loaded.sizeBytes();
        this.keptMillis = partition.platform().nowMillis();
        ReplayStart.Provisional provisional = loadedProvisional();
        this.workWhenKept = provisional == null ? 0 : -provisional.work();
    }

    /** Retention may have trimmed up to such a checkpoint, and bounds their number anyway. */
    private ReplayStart.@Nullable Provisional loadedProvisional() {
        StoredJournal stored = execution.stored().journal();
        return limits.retention() == null
                        && stored.firstPage() == stored.start().page()
                ? stored.start().provisional()
                : null;
    }

    /** How many checkpoints it has stored. */
    public long count() {
        return count;
    }

    /** Whether it would take a checkpoint now if the agent were at rest, and that matters. */
    public boolean needsRest(boolean wanted) {
        return failures == 0
                && limits.checkpointing() != Limits.Checkpointing.NEVER
                && (wanted || (journal.work() - workWhenStored >= OVERDUE_STEPS && hasEarnedWhole()));
    }

    public boolean expectsCheckpoint() {
        return failures == 0 && isSmall(builder.lastState());
    }

    private boolean isSmall(byte[] state) {
        return switch (limits.checkpointing()) {
            case NEVER -> false;
            case RELOADING -> true;
            case AS_NEEDED ->
                state.length <= limits.smallStateBytes() && execution.operations.unsentBytes() <= SMALL_UNSENT_BYTES;
        };
    }

    /**
     * Asks for the best account of the agent as it is now, at the next end of a turn: a checkpoint if that is possible, and
     * otherwise an audit. Returns whether the journal has it already.
     */
    public boolean settle() {
        settling = !journal.isAudited()
                || (journal.hasStretch() && failures == 0 && canCheckpoint())
                || lacksWholeForRetention();
        return !settling;
    }

    private boolean canCheckpoint() {
        return limits.checkpointing() != Limits.Checkpointing.NEVER && builder.isAtRest();
    }

    /** Retention trims only the pages before that of a whole checkpoint. */
    private boolean lacksWholeForRetention() {
        return limits.retention() != null
                && !journal.hasStretch()
                && !journal.endsWithWhole()
                && failures == 0
                && execution.invocations().last() > 0;
    }

    /** Called between two turns. Returns work to run outside the lock, if any. With {@code wanted}, size is no reason to wait. */
    public @Nullable Runnable pendingWork(boolean wanted) {
        if (!partition.isWritable()) {
            return null;
        }
        boolean drew = execution.takeDrawn();
        boolean settles = settling;
        settling = false;
        boolean due = drew
                || (settles && (journal.hasStretch() || lacksWholeForRetention()))
                || (journal.hasStretch()
                        && journal.work() >= retryAtWork
                        && (wanted || isSmall(builder.lastState()) || hasEarnedWhole()));
        if (due && canCheckpoint()) {
            if (builder.lastStateHolds()) {
                store(builder.lastState(), settles, false);
                return null;
            }
            Supplier<byte[]> capture = builder.prepareCapture();
            return () -> capture(capture, settles, drew);
        }
        return settles && !journal.isAudited() ? this::audit : null;
    }

    private boolean hasEarnedWhole() {
        return (journal.work() - workWhenKept) * BYTES_PER_STEP >= wholeBytes + execution.operations.unsentBytes();
    }

    private void capture(Supplier<byte[]> capture, boolean settles, boolean drew) {
        byte[] state;
        try {
            state = capture.get();
        } catch (StateException e) {
            if (!drew || builder.carriesValues()) {
                failed(e, settles, drew);
                return;
            }
            // No task has run since the rebuild, so the state that was loaded still holds.
            state = builder.lastState();
        }
        if (state.length > limits.smallStateBytes() || loadedProvisional() != null) {
            code = execution.type().code().digest();
        }
        byte[] captured = state;
        partition.locked(() -> {
            if (isRunning()) {
                store(captured, settles, drew);
            }
        });
    }

    private void failed(StateException failure, boolean settles, boolean drew) {
        String why = requireNonNull(failure.getMessage());
        if (drew) {
            throw new Fault(why, failure.getCause());
        }
        synchronized (partition) {
            if (!isRunning()) {
                return;
            }
            retryAtWork = journal.work() + (1L << Math.min(failures++, BACKOFF_DOUBLINGS_MAX));
        }
        if (execution.type().code().isFirstReport(why)) {
            LOG.warn(
                    "{} goes on by replay, and has no checkpoint: {}.",
                    execution.turns.agentName(),
                    why,
                    failure.getCause());
        }
        onFailure.accept(execution.turns.agentName() + " has no checkpoint: " + why + ".");
        if (settles) {
            audit();
        }
    }

    private boolean isRunning() {
        return !execution.turns.scheduler().isStopped() && partition.isWritable();
    }

    private void store(byte[] state, boolean settles, boolean drew) {
        ReplayStart.Provisional loaded = count == 0 ? loadedProvisional() : null;
        if (loaded != null && loaded.code() == code) {
            journal.takeOver(execution.stored().journal().start());
        }
        Form form = formOf(state, settles, drew);
        Checkpoint checkpoint = builder.take(state, form != Form.CHANGES);
        if (form == Form.CHANGES) {
            journal.recordChanges(checkpoint);
        } else {
            journal.recordWhole(
                    checkpoint,
                    form == Form.KEPT ? null : new ReplayStart.Provisional(journal.work() - workWhenKept, code));
            wholeBytes = checkpoint.sizeBytes();
        }
        if (form == Form.KEPT) {
            workWhenKept = journal.work();
            keptMillis = partition.platform().nowMillis();
        }
        failures = 0;
        retryAtWork = 0;
        workWhenStored = journal.work();
        count++;
    }

    /** A large state that is stored at every pause of a conversation would fill the disk, if each copy were kept. */
    private Form formOf(byte[] state, boolean settles, boolean drew) {
        Duration retention = limits.retention();
        if (drew || (retention != null && partition.platform().nowMillis() - keptMillis >= retention.toMillis() / 4)) {
            return Form.KEPT;
        }
        if (!isSmall(state)) {
            wholeBytes = Math.max(wholeBytes, state.length);
            return hasEarnedWhole() ? Form.KEPT : Form.PROVISIONAL;
        }
        return journal.isProvisional()
                        || (settles && retention != null)
                        || journal.bytesSinceStart() >= Math.max(CHANGES_BYTES_MIN, 2 * wholeBytes)
                ? Form.KEPT
                : Form.CHANGES;
    }

    private void audit() {
        Map<String, Integer> fields = execution.digests();
        int code = execution.type().code().digest();
        partition.locked(() -> {
            if (isRunning() && !journal.isAudited()) {
                journal.remark(new Entry.Audited(execution.turns.outputDigest(), code, fields));
            }
        });
    }
}
