package dev.weir.engine.task;

import dev.weir.api.internal.Gate;
import dev.weir.engine.core.StackHeadroom;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A method body or the producer of one output. Guarded by its partition's lock. */
public final class Task {
    /** What reading or emitting one item costs, where one byte of a byte stream costs 1. */
    public static final int ITEM_COST = 1024;

    /** What a task may spend between events before it has to yield: 1,024 items or a mebibyte. */
    private static final long QUANTUM = 1L << 20;

    enum State {
        READY,
        RUNNING,
        WAITING,
        YIELDED,
        DONE
    }

    /** What a task waits for, which decides what happens to a method body that waits for long. */
    public enum Wait {
        /** It times out, and can then use no stream any more. */
        INPUT,
        /** Only this wait times out. */
        OUTSIDER,
        /** It ends by itself, as a timer or an effect does. */
        BOUNDED
    }

    final Gate gate;
    final Runnable onYield;

    /** Null once its thread has been started. */
    @Nullable
    Runnable body;

    State state = State.READY;
    long waitingSinceMillis;
    Wait wait = Wait.INPUT;
    private int aborts;
    boolean timedOut;

    /** Whether another task has had the turn since this one last did. */
    boolean followsAnother;

    private final Scope scope;
    private long spent;
    private boolean holdsCarrier;
    private boolean codeFinished;
    private @Nullable Supplier<RuntimeException> abort;
    private @Nullable Prologue prologue;
    private @Nullable Consumer<Object> onFirstRead;
    /** The input, and the signals, at which it holds nothing that a checkpoint lacks. */
    private List<Object> restPoints = List.of();
    /** The input or signal at which it is now, if any. */
    private @Nullable Object place;

    private boolean waitedElsewhere;

    Task(Gate gate, Scope scope, Runnable body, Runnable onYield) {
        this.scope = scope;
        this.gate = gate;
        this.body = body;
        this.onYield = onYield;
    }

    public Scope scope() {
        return scope;
    }

    /** Says what the wait that the task is about to begin is for. */
    public void waitFor(Wait kind) {
        wait = kind;
    }

    boolean waitsForInput() {
        return state == State.WAITING && wait == Wait.INPUT;
    }

    /** Learns that the application's code is done, and only the engine's is left to run. */
    public void finishCode() {
        codeFinished = true;
    }

    public boolean isCodeFinished() {
        return codeFinished;
    }

    public boolean isInBoundedWait() {
        return state == State.WAITING && wait == Wait.BOUNDED;
    }

    public void spend(long cost) {
        spent += cost;
    }

    /** Tells whether the task has used its quantum. If so, the operation returns null and the task yields. */
    public boolean mustYield() {
        if (spent < QUANTUM || (prologue != null && prologue.isRerun())) {
            return false;
        }
        state = State.YIELDED;
        holdsCarrier = true;
        return true;
    }

    /** A task that yields to itself never blocks, and would keep its carrier thread from every other agent. */
    @SuppressWarnings("ThreadPriorityCheck") // For fairness between agents only; no result depends on it.
    private void shareCarrier() {
        if (holdsCarrier) {
            holdsCarrier = false;
            try {
                Thread.yield();
            } catch (StackOverflowError _) {
                // The JVM cannot put a very deep virtual thread aside.
            }
        }
    }

    public boolean hasYielded() {
        return state == State.YIELDED;
    }

    public boolean hasWaited(Duration limit, long nowMillis) {
        return state == State.WAITING && wait != Wait.BOUNDED && nowMillis - waitingSinceMillis >= limit.toMillis();
    }

    public void throwIfAborted() {
        if (abort != null) {
            throw abort.get();
        }
    }

    void abort(Supplier<RuntimeException> exception) {
        abort = exception;
        aborts++;
        spoilPrologue("it was cancelled or timed out before its first read");
    }

    /** A task that has yielded of its own accord goes on with the quantum that it had. */
    void resetQuantumIfSpent() {
        spent = spent >= QUANTUM ? 0 : spent;
    }

    void resetQuantum() {
        spent = 0;
    }

    public long spent() {
        return spent;
    }

    public boolean isRunning() {
        return state == State.RUNNING;
    }

    /** Ends its turn before its quantum is spent. The operation then returns null. */
    public void yieldNow() {
        state = State.YIELDED;
    }

    /** Puts a task that was rebuilt, and waits, into the state that it had at a checkpoint. */
    public void restore(long quantumSpent, boolean yielded) {
        spent = quantumSpent;
        if (yielded) {
            state = State.YIELDED;
            onYield.run();
        }
    }

    /** Returns what records its steps, until its first read. */
    public @Nullable Prologue prologue() {
        return prologue;
    }

    /** Ends the prologue that it has, and begins another or none. Runs as this task. */
    public void setPrologue(@Nullable Prologue next) {
        if (prologue != null) {
            prologue.end();
        }
        prologue = next;
        if (next != null) {
            next.begin();
        }
    }

    public void spoilPrologue(String why) {
        if (prologue != null) {
            prologue.spoil(why);
        }
    }

    /** Has the action run as this task, with the input or signal, before the first time that it waits for items. */
    public void onFirstRead(Consumer<Object> action) {
        onFirstRead = action;
    }

    /** Runs as this task, outside the lock. */
    public void beforeRead(Object inputOrSignal) {
        Consumer<Object> action = onFirstRead;
        if (action != null) {
            StackHeadroom.require();
            onFirstRead = null;
            action.accept(inputOrSignal);
        }
    }

    public void setRestPoints(List<Object> inputAndSignals) {
        restPoints = inputAndSignals;
    }

    /** Says at which input or signal it is, or with null that it has moved on. */
    public void arriveAt(@Nullable Object inputOrSignal) {
        place = inputOrSignal;
    }

    public @Nullable Object place() {
        return place;
    }

    public boolean isAtRestPoint() {
        return place != null && restPoints.contains(place);
    }

    /** Whether it is at a rest point, and the last of its turns to end did so elsewhere, which allowed no checkpoint. */
    public boolean owesRest() {
        return waitedElsewhere && isAtRestPoint();
    }

    void endTurn() {
        waitedElsewhere = !isAtRestPoint();
    }

    /** Blocks until it has the turn again or, if it has kept the turn, until what it needs is loaded. */
    void await(boolean keptTurn, Runnable onTurn) {
        gate.pass();
        boolean yielded = holdsCarrier;
        shareCarrier();
        onTurn.run();
        if (prologue != null && !keptTurn) {
            prologue.resume(followsAnother, yielded);
        }
    }

    /** Ends {@link #await} for a task that has kept the turn. */
    public void release() {
        gate.open();
    }

    /** Returns, once, whether a wait for an outsider has lasted too long. */
    public boolean takeTimeout() {
        boolean was = timedOut;
        timedOut = false;
        return was;
    }

    public int aborts() {
        return aborts;
    }
}
