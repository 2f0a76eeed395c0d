package dev.weir.engine.run;

import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.journal.Divergence;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.History;
import dev.weir.engine.stream.Stream;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.stream.Streams;
import dev.weir.engine.task.Fault;
import dev.weir.engine.task.Scheduler;
import dev.weir.schema.InvalidValueException;
import dev.weir.schema.agent.MethodSchema;
import java.lang.reflect.InvocationTargetException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One life of an agent in memory, from its constructor until it is unloaded. It is given the recorded events and then
 * new ones, and cannot tell them apart. Guarded by the partition's lock, except for the agent's object.
 */
public final class Run {
    private final AgentType type;
    private final String agentName;
    private final byte[] id;
    private final Owner owner;
    private final Streams streams;
    private final History history;
    private final Keeper keeper;
    private final Scheduler scheduler;

    private final Map<Long, Invocation> unfinished = new LinkedHashMap<>();
    private final Set<News> news = new LinkedHashSet<>();
    private final News nextCall = this::startNextCall;
    private @Nullable Invocation inBody;
    private long lastInvocation;
    private boolean rulesRecorded;
    private boolean turnOpen;

    /** Touched only by the task that has the turn. */
    private @Nullable Object instance;

    /** Whoever keeps the run going. Called under the lock. */
    public interface Keeper {
        /** Removes and returns the oldest call that has not started. */
        Entry.@Nullable Invoked takeCall();

        /** Learns that the run has stopped because the agent cannot go on. */
        void halted(Throwable cause);
    }

    /** {@code id} is the agent's id values as JSON, and {@code owner} has the streams that the code reads. */
    public Run(
            AgentType type, String agentName, byte[] id, Owner owner, Streams streams, History history, Keeper keeper) {
        this.type = type;
        this.agentName = agentName;
        this.id = id;
        this.owner = owner;
        this.streams = streams;
        this.history = history;
        this.keeper = keeper;
        this.scheduler = new Scheduler(streams.partition(), type.classLoader(), new Scheduler.Events() {
            @Override
            public boolean deliverNext() {
                return Run.this.deliverNext();
            }

            @Override
            public void halted(Throwable cause) {
                keeper.halted(cause instanceof Divergence divergence ? explain(divergence) : cause);
                releaseStreams();
            }
        });
    }

    /** Starts the run, or lets it know that a call is waiting. */
    public void proceed() {
        announce(nextCall);
    }

    /** Unwinds the tasks with all that they still do discarded. */
    public void stop() {
        scheduler.stop();
        releaseStreams();
    }

    /** The number of the last invocation that started, or 0. */
    public long lastInvocation() {
        return lastInvocation;
    }

    /** The number of invocations that have started and still have a task. */
    public int unfinishedCount() {
        return unfinished.size();
    }

    /** Whether only a new call or a change to one of its streams can make the agent do anything. */
    public boolean isAtRest() {
        return scheduler.isIdle() && inBody == null;
    }

    /** Fails a method body that has waited too long, so that the calls behind it can start. */
    public void limitWait(Duration limit, long nowMillis) {
        Invocation waiting = inBody;
        if (waiting != null && waiting.bodyHasWaited(limit, nowMillis)) {
            announce(() -> waiting.bodyHasWaited(limit, nowMillis) ? new Entry.TimedOut(waiting.outcomeRef()) : null);
        }
    }

    private boolean deliverNext() {
        if (turnOpen) {
            turnOpen = false;
            history.take(new Entry.Idle());
        }
        Entry.Event event = history.nextRecorded();
        if (event == null) {
            event = nextNews();
            if (event == null) {
                return false;
            }
            history.record(event);
        }
        turnOpen = true;
        deliver(event);
        return true;
    }

    private Entry.@Nullable Event nextNews() {
        while (!news.isEmpty()) {
            News oldest = news.iterator().next();
            Entry.Event event = oldest.event();
            news.remove(oldest);
            if (event != null) {
                return event;
            }
        }
        return null;
    }

    private Entry.@Nullable Event startNextCall() {
        if (!rulesRecorded) {
            return new Entry.Started(Scheduler.RULES_VERSION);
        }
        return inBody == null ? keeper.takeCall() : null;
    }

    private void deliver(Entry.Event event) {
        switch (event) {
            case Entry.Started(int version) -> {
                if (version != Scheduler.RULES_VERSION) {
                    throw new Fault("its journal was written by a newer Weir. Upgrade Weir", null);
                }
                rulesRecorded = true;
                news.add(nextCall);
            }
            case Entry.Invoked call -> start(call);
            case Entry.Arrived e -> invocationOf(e.input()).input(e.input()).arrive(e.tail(), e.ending());
            case Entry.Cancelled(StreamRef ref) -> invocationOf(ref).output(ref).cancel();
            case Entry.Resumed(StreamRef ref) -> invocationOf(ref).output(ref).resumeTask();
            case Entry.TimedOut(StreamRef ref) -> invocationOf(ref).output(ref).timeOutTask();
        }
    }

    private void start(Entry.Invoked call) {
        MethodSchema method = type.schema()
                .method(call.method())
                .orElseThrow(() -> new Fault(
                        "call " + call.invocation() + " is to " + call.method() + ", which the code no longer has."
                                + " Put the method back",
                        null));
        news.remove(nextCall);
        lastInvocation = call.invocation();
        inBody = new Invocation(this, call.invocation(), method);
        unfinished.put(call.invocation(), inBody);
        inBody.start(call.arguments());
    }

    private Invocation invocationOf(StreamRef ref) {
        Invocation invocation = unfinished.get(ref.invocation());
        if (invocation == null) {
            throw new Fault("its journal has an event for call " + ref.invocation() + ", which is over", null);
        }
        return invocation;
    }

    private Fault explain(Divergence divergence) {
        return new Fault(
                StepNames.explain(divergence, ref -> {
                    Invocation invocation = unfinished.get(ref.invocation());
                    return invocation == null ? "a stream of call " + ref.invocation() : invocation.describe(ref);
                }),
                null);
    }

    private void releaseStreams() {
        unfinished.values().forEach(Invocation::releaseStreams);
    }

    void bodyReturned() {
        inBody = null;
        news.add(nextCall);
    }

    void finished(Invocation invocation) {
        unfinished.remove(invocation.outcomeRef().invocation());
    }

    /** Has the source asked for an event, after those that spoke up earlier. */
    void note(News source) {
        news.add(source);
    }

    void announce(News source) {
        note(source);
        scheduler.dispatch();
    }

    void forget(News source) {
        news.remove(source);
    }

    Object instance() throws InvocationTargetException {
        if (instance == null) {
            instance =
                    type.instantiate(stored("its id", () -> type.schema().id().decode(id)));
        }
        return instance;
    }

    /** Decodes something that was valid when it was stored. If it no longer is, the code changed, not the data. */
    <T> T stored(String what, Supplier<T> decoder) {
        try {
            return decoder.get();
        } catch (InvalidValueException e) {
            throw scheduler.fail(new Fault(
                    what + " no longer fits the code's types at " + e.path() + ". Restore the earlier types", e));
        }
    }

    String agentName() {
        return agentName;
    }

    Stream stream(StreamRef ref) {
        return streams.get(new StreamId(owner, ref));
    }

    Partition partition() {
        return streams.partition();
    }

    History history() {
        return history;
    }

    Scheduler scheduler() {
        return scheduler;
    }
}
