package dev.weir.engine.execution;

import dev.weir.engine.core.Tracer;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.OpenCall;
import dev.weir.engine.port.EventSource;
import dev.weir.engine.port.OutputPort;
import dev.weir.engine.port.Port;
import dev.weir.engine.port.Turns;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.task.Activity;
import dev.weir.engine.task.Fault;
import dev.weir.engine.task.Scheduler;
import dev.weir.engine.task.Scope;
import dev.weir.schema.agent.MethodSchema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The calls of one execution, of which one at a time is in its body. Guarded by the partition's lock. */
public final class Invocations {
    final AgentType type;
    final Turns turns;
    final Instance instance;
    private final CallSource waiting;
    private final @Nullable Tracer tracer;
    private final Map<Long, Invocation> unfinished = new LinkedHashMap<>();
    /** The calls that the last checkpoint has as open, and that are over. */
    private final List<Long> closed = new ArrayList<>(0);

    private final EventSource nextCall = EventSource.of(() -> EventSource.Work.NEW_CALL, this::nextCall);
    private @Nullable Invocation inBody;
    private long last;
    private boolean rulesRecorded;

    Invocations(AgentType type, Turns turns, Instance instance, CallSource waiting, @Nullable Tracer tracer) {
        this.type = type;
        this.turns = turns;
        this.instance = instance;
        this.waiting = waiting;
        this.tracer = tracer;
    }

    /** Has the next call start when it can. */
    public void proceed() {
        turns.loop().announce(nextCall);
    }

    private Entry.@Nullable Event nextCall() {
        if (!rulesRecorded) {
            return new Entry.Started(Scheduler.RULES_VERSION);
        }
        if (instance.awaitsSnapshot()) {
            return new Entry.Restored();
        }
        return inBody == null ? waiting.take() : null;
    }

    void started(int rulesVersion) {
        if (rulesVersion != Scheduler.RULES_VERSION) {
            throw new Fault("its journal was written by a newer Weir. Upgrade Weir", null);
        }
        rulesRecorded = true;
        lookForCall();
    }

    void lookForCall() {
        turns.sources().add(nextCall);
    }

    void start(Entry.Invoked call) {
        last = call.invocation();
        if (call.isWithdrawn()) {
            turns.history().remark(new Entry.Done(call.invocation()));
            lookForCall();
            return;
        }
        // An ephemeral agent gets a second call only when the id of an expired session is used again.
        if (type.isEphemeral()) {
            instance.reset(null);
        }
        start(call, methodOf(call), null);
    }

    /** Runs a call of a checkpoint again, up to its rest points. */
    Invocation rebuild(OpenCall stored, byte[] state, boolean mayDraw) {
        OpenCall.Opening opening = stored.decodeOpening();
        MethodSchema method = methodOf(opening.call());
        if (!RestingCall.canRest(method) || !AgentType.slotsOf(method).equals(opening.slots())) {
            throw new Fault(
                    "call " + stored.number() + " is open, and " + method.name()
                            + " now has other streams. Restore them, and give the new form another name",
                    null);
        }
        return start(opening.call(), method, new RestingCall.Origin(stored, opening, state, mayDraw));
    }

    private MethodSchema methodOf(Entry.Invoked call) {
        return type.schema()
                .method(call.method())
                .orElseThrow(() -> new Fault(
                        "call " + call.invocation() + " is to " + call.method()
                                + ", which the code no longer has. Put the method back",
                        null));
    }

    private Invocation start(Entry.Invoked call, MethodSchema method, RestingCall.@Nullable Origin origin) {
        turns.sources().remove(nextCall);
        Activity activity = new Activity(
                turns.agentName(), type.schema().name() + "." + call.method(), call.invocation(), call.cause(), tracer);
        Invocation invocation = new Invocation(this, call, method, new Scope(activity), origin);
        inBody = invocation;
        unfinished.put(call.invocation(), invocation);
        invocation.start();
        return invocation;
    }

    void bodyReturned() {
        inBody = null;
        lookForCall();
    }

    void finished(Invocation invocation) {
        unfinished.remove(invocation.number());
        turns.scheduler().forget(invocation.scope());
        RestingCall resting = invocation.resting();
        if (resting != null && resting.isInCheckpoint()) {
            closed.add(invocation.number());
        }
        turns.history().remark(new Entry.Done(invocation.number()));
    }

    List<Long> takeClosed() {
        List<Long> taken = List.copyOf(closed);
        closed.clear();
        return taken;
    }

    /** The number of the last call that started, or 0. */
    public long last() {
        return last;
    }

    void restoreLast(long number) {
        last = number;
    }

    /** Returns the calls that have started and still have a task, oldest first. */
    Collection<Invocation> unfinished() {
        return unfinished.values();
    }

    @Nullable
    Invocation find(long number) {
        return unfinished.get(number);
    }

    public int unfinishedCount() {
        return unfinished.size();
    }

    /** Returns the number of the call that is unfinished, or 0 unless there is just one. */
    public long onlyUnfinished() {
        return unfinished.size() == 1 ? unfinished.keySet().iterator().next() : 0;
    }

    public boolean isUnfinished(long number) {
        return unfinished.containsKey(number);
    }

    /** Has a call's body throw from its wait, unless it has returned. */
    public void cancelBody(long number) {
        turns.loop()
                .announce(() -> inBody != null
                                && inBody.number() == number
                                && inBody.outcome().isCancellable()
                        ? new Entry.Cancelled(StreamRef.outcomeOf(number))
                        : null);
    }

    /** Returns the streams of a call that the code is not done with. */
    public List<StreamRef> openStreams(long number) {
        Invocation found = unfinished.get(number);
        return found == null
                ? List.of()
                : found.stillOpen().stream().map(Port::ref).toList();
    }

    boolean isInBody() {
        return inBody != null;
    }

    /** Whether no body is running, or it waits for something that ends by itself. */
    boolean noBodyAwaitsOutsider() {
        return inBody == null || inBody.outcome().taskIsInBoundedWait();
    }

    /** Fails a body that has waited too long, so that later calls can start. */
    void timeOutBody(Duration waitLimit, long nowMillis) {
        OutputPort body = inBody == null ? null : inBody.outcome();
        if (body != null && body.taskHasWaited(waitLimit, nowMillis)) {
            turns.loop()
                    .announce(() -> body.taskHasWaited(waitLimit, nowMillis) ? new Entry.TimedOut(body.ref()) : null);
        }
    }
}
