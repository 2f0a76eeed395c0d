package dev.weir.engine.operation;

import dev.weir.api.EffectInterruptedException;
import dev.weir.api.EffectTimeoutException;
import dev.weir.api.Retry;
import dev.weir.api.internal.EffectOptions;
import dev.weir.api.internal.Hooks;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.port.OutputPort;
import dev.weir.engine.task.Task;
import dev.weir.schema.Binding;
import dev.weir.schema.PlainJson;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The attempts of an effect. Each is in the journal before it starts, so one that the journal shows as open, and that
 * this run did not start, was interrupted.
 */
abstract class EffectOperation extends Operation {
    private static final Logger LOG = LoggerFactory.getLogger(EffectOperation.class);

    final Self self;
    final Redactor redactor;
    private final @Nullable Duration timeout;
    private final Retry retry;
    private final boolean waitsForInput;

    // What the journal says.
    private String key = "";
    private boolean inherited;
    private int attempts;
    /** How many of the attempts were broken off by an orderly stop. */
    private int suspensions;

    private boolean attemptOpen;
    private long dueMillis;

    /** The open attempt, if this run started it. */
    private @Nullable Attempt attempt;

    private boolean suspending;

    EffectOperation(Operations operations, Entry.Kind kind, Self self, EffectOptions options, Retry retry) {
        super(operations, kind, options.name());
        this.self = self;
        this.redactor = new Redactor(self.config());
        this.timeout = options.timeout();
        this.retry = retry;
        this.waitsForInput = options.waitsForInput();
    }

    /** Readies the next attempt, in the commit that records it. Returns the position that its items follow. */
    abstract long prepareAttempt();

    /** Runs on the attempt's thread, and returns the encoded result. */
    abstract byte[] work(Attempt attempt) throws Exception;

    /** Takes the result or the failure of the last attempt, and returns the event that this is, if any. */
    abstract Entry.@Nullable Event conclude(Attempt.Outcome outcome);

    @Override
    final void writeMemo(Out out) {
        Owner.write(out.uuid(turns.partition().platform().newUuid()), turns.owner());
        Memos.writeCall(out, turns);
    }

    @Override
    void began(In memo, Task task) {
        key = memo.uuid().toString();
        inherited = !Owner.read(memo).equals(turns.owner());
    }

    @Override
    public Entry.@Nullable Event event() {
        if (operations.bars(this, activity())) {
            // Its origin had begun it before the cut.
            return conclude(new Attempt.Failure(
                    RecordedFailure.of(Operations.refusalOfFork(), self.classLoader(), redactor), false));
        }
        if (operations.timers().isHeld(this)) {
            return null;
        }
        if (!attemptOpen) {
            if (turns.partition().isDraining() || !operations.timers().hasCome(this, dueMillis)) {
                return null;
            }
            // The first attempt is the origin's, even if a fork was cut just before it was recorded.
            attempt = inherited && attempts == 0 ? null : new Attempt(this, key, attempts + 1, retry);
            return new Entry.Attempted(number, prepareAttempt());
        }
        if (suspending) {
            return new Entry.Suspended(number);
        }
        Attempt.Outcome outcome = attempt == null ? interrupted() : outcomeOf(attempt);
        if (outcome == null) {
            return null;
        }
        operations.timers().clear(this);
        if (outcome instanceof Attempt.Failure failure
                && failure.mayRetry()
                && attempts - suspensions < retry.maxAttempts()) {
            return new Entry.Postponed(
                    number, Timers.after(turns.nowMillis(), retry.delayAfter(attempts - suspensions)));
        }
        return conclude(outcome);
    }

    private Attempt.Outcome interrupted() {
        if (attempts - suspensions > 1) {
            LOG.warn(
                    "{}: {} has been interrupted in attempt {}. It may be what ends the process",
                    turns.agentName(),
                    this,
                    attempts);
        }
        return new Attempt.Failure(
                RecordedFailure.ofOwn(
                        EffectInterruptedException.class,
                        "A crash, a restart or a fork interrupted attempt " + (attempts - suspensions) + " of "
                                + retry.maxAttempts() + " of " + this),
                true);
    }

    private Attempt.@Nullable Outcome outcomeOf(Attempt running) {
        if (running.outcome() == null
                && timeout != null
                && operations.timers().hasCome(this, Timers.after(running.progressMillis(), timeout))) {
            running.breakOff(
                    new EffectTimeoutException("Attempt " + attempts + " of " + this + " gave nothing for " + timeout));
        }
        return running.outcome();
    }

    @Override
    void deliver(Entry.OperationEvent event) {
        switch (event) {
            case Entry.Attempted _ -> {
                attempts++;
                attemptOpen = true;
                if (attempt != null) {
                    attempt.startWhenDurable();
                }
            }
            case Entry.Postponed postponed -> {
                attemptOpen = false;
                attempt = null;
                dueMillis = postponed.dueMillis();
            }
            case Entry.Suspended _ -> {
                attemptOpen = false;
                attempt = null;
                suspending = false;
                suspensions++;
                operations.timers().clear(this);
            }
            default -> throw unexpected(event);
        }
        turns.sources().add(this);
    }

    @Override
    final void stop() {
        if (attempt != null) {
            attempt.cancel();
        }
    }

    @Override
    boolean isActive() {
        return attemptOpen;
    }

    final boolean hasAttemptRunning() {
        return attemptOpen && attempt != null && isActive();
    }

    final @Nullable BusyEffect asBusy() {
        Thread thread = attempt == null ? null : attempt.thread();
        return attempt != null && thread != null && Hooks.isComputing(thread)
                ? new BusyEffect(thread, activity().call(), attempt.progressMillis())
                : null;
    }

    /** An effect that may run only once is left to count as interrupted. Returns false while an outcome is on its way. */
    final boolean suspend() {
        if (attempt != null && hasAttemptRunning() && attempt.isEndingProcess()) {
            attempt.breakOff(new Attempt.Unfit(new IllegalStateException(
                    "The effect has ended the server's process. Call a method that returns instead of System.exit.")));
            return false;
        }
        if (attempt != null && hasAttemptRunning() && attempt.outcome() == null && retry.maxAttempts() > 1) {
            attempt.cancel();
            suspending = true;
            turns.sources().add(this);
        }
        return true;
    }

    final boolean isAtWork() {
        return attemptOpen && attempt != null && !waitsForInput;
    }

    /** Runs on an attempt's thread. */
    static byte[] encode(Binding binding, @Nullable Object value) {
        if (value == null) {
            throw new IllegalArgumentException("An effect cannot give null; use Optional for a missing value");
        }
        byte[] json = PlainJson.encode(binding, value);
        OutputPort.requireSize(json);
        return json;
    }
}
