package dev.weir.engine.execution;

import static java.util.Objects.requireNonNull;

import dev.weir.api.AgentStream;
import dev.weir.api.Producer;
import dev.weir.api.StreamFailedException;
import dev.weir.api.internal.Unwind;
import dev.weir.engine.core.MemoryBudget;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.port.NestedStreams;
import dev.weir.engine.port.OutputPort;
import dev.weir.engine.port.Port;
import dev.weir.engine.port.Ports;
import dev.weir.engine.port.Turns;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.task.Fault;
import dev.weir.engine.task.Scope;
import dev.weir.protocol.streams.Ending;
import dev.weir.schema.PlainJson;
import dev.weir.schema.agent.MethodSchema;
import dev.weir.schema.agent.Slot;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call from the start of its body until its last producer is done. Inputs that are still open then are cancelled,
 * since nothing would ever read them. Guarded by the partition's lock, except where a method says it runs as a task.
 */
final class Invocation extends Ports {
    /** The arguments are kept as JSON and as objects, and in the checkpoint if the call rests. */
    private static final long ARGUMENT_COPIES = 3;

    private final Invocations all;
    private final Turns turns;
    private final Entry.Invoked call;
    private final MethodSchema method;
    private final Scope scope;
    private final @Nullable RestingCall resting;
    private final OutputPort outcome;
    private final List<OutputPort> slotOutputs = new ArrayList<>(1);
    private int tasksAlive = 1;
    private @Nullable String problem;
    private @Nullable Ending failure;

    /** {@code origin} is given to rebuild a call from a checkpoint. */
    Invocation(
            Invocations all,
            Entry.Invoked call,
            MethodSchema method,
            Scope scope,
            RestingCall.@Nullable Origin origin) {
        super(all.turns, call.invocation(), scope);
        this.all = all;
        this.turns = all.turns;
        this.call = call;
        this.method = method;
        this.scope = scope;
        this.resting =
                RestingCall.canRest(method) ? new RestingCall(this, all.instance, all.type.code(), origin) : null;
        this.outcome = output(0);
    }

    void start() {
        if (turns.history().isLive()) {
            scope.activity().goLive();
        }
        for (Slot slot : method.slots()) {
            if (slot.kind() == Slot.Kind.INPUT) {
                input(slot.index());
            } else if (slot.kind() == Slot.Kind.OUTPUT) {
                slotOutputs.add(output(slot.index()));
            }
        }
        turns.memory().add(ARGUMENT_COPIES * call.arguments().length);
        outcome.startTask(() -> runBody(call.arguments()));
    }

    /** Runs as the body's task. */
    private void runBody(byte[] arguments) {
        NestedStreams nested = new NestedStreams(this);
        byte[] value;
        try {
            turns.beginCode();
            if (arguments.length >= MemoryBudget.LARGE_BYTES) {
                turns.call(_ -> {
                    turns.memory().beginWork(arguments.length);
                    return true;
                });
            }
            Object[] values = (Object[]) turns.values()
                    .received(
                            "call " + number(),
                            method.parameters().row(),
                            arguments,
                            0,
                            arguments.length,
                            nested,
                            IllegalArgumentException::new);
            Object agent = all.instance.get();
            if (resting != null) {
                resting.beginBody(requireNonNull(outcome.task()));
            }
            Object result = method.javaMethod().invoke(agent, values);
            requireNonNull(outcome.task()).setPrologue(null);
            value = method.result() == null ? null : PlainJson.encode(method.result(), result, nested);
            OutputPort.requireSize(value);
        } catch (InvocationTargetException e) {
            bodyFailed(requireNonNull(e.getCause()));
            return;
        } catch (IllegalAccessException e) {
            throw new Fault(method.name() + " cannot be called", e);
        } catch (RuntimeException | StackOverflowError | Unwind.OfCall e) {
            bodyFailed(e);
            return;
        }
        outcome.complete(value, nested);
        taskDone(true);
    }

    private void bodyFailed(Throwable thrown) {
        Ending ending = outcome.fail(thrown, Ending.INVOCATION_FAILED);
        slotOutputs.forEach(output -> output.end(ending));
        taskDone(true);
    }

    @Override
    protected void ended(Ending ending, boolean isNew) {
        // The journal is live as soon as its last step has been replayed, and that may be this one.
        if (isNew && turns.history().isLive()) {
            scope.activity().goLive();
        }
        if (ending.isFailure()) {
            failure = ending;
        }
        if (problem == null && ending.isAbrupt()) {
            problem = ending.isFailure() ? ending.code() : "cancelled";
        }
    }

    @Override
    protected void opened(Port port) {
        if (resting != null) {
            resting.opened(port, turns.scheduler().running());
        }
    }

    @Override
    protected void startProducers(List<Producer> producers) {
        tasksAlive += producers.size();
        if (resting != null) {
            resting.startProducers(producers);
        } else {
            super.startProducers(producers);
        }
    }

    @Override
    protected void producerRuns(OutputPort output, AgentStream<?> source) {
        if (resting != null) {
            resting.beginProducer(output, source);
        }
    }

    @Override
    protected void producerIsDone() {
        taskDone(false);
    }

    /** Runs as the task that is done. */
    private void taskDone(boolean body) {
        boolean last = turns.call(_ -> {
            if (body) {
                all.bodyReturned();
            }
            return --tasksAlive == 0;
        });
        if (last) {
            scope.close();
            turns.call(_ -> {
                scope.activity().end(problem);
                drop();
                turns.memory().add(-ARGUMENT_COPIES * call.arguments().length);
                all.finished(this);
                return true;
            });
        }
    }

    void drop() {
        scope.activity().end(null);
        scope.drop(turns.partition().platform());
    }

    OutputPort outcome() {
        return outcome;
    }

    @Override
    public String describe(StreamRef ref) {
        String stream = ref.isOutcome()
                ? "the result"
                : method.slots().stream()
                        .filter(slot -> slot.index() == ref.index() && !method.hasNestedStreams())
                        .map(slot -> "stream " + slot.name())
                        .findFirst()
                        .orElse("stream " + ref.index());
        return stream + " of " + this;
    }

    long number() {
        return call.invocation();
    }

    Entry.Invoked call() {
        return call;
    }

    MethodSchema method() {
        return method;
    }

    Scope scope() {
        return scope;
    }

    /** Returns null for a call that is never in a checkpoint. */
    @Nullable
    RestingCall resting() {
        return resting;
    }

    /** Ends a rebuild, as {@link RestingCall#restore} does. */
    List<RestingCall.CarriedTarget> restore() {
        problem = null;
        return requireNonNull(resting).restore();
    }

    /** Returns how one of its streams has failed, for the log. */
    @Nullable
    Throwable failure() {
        return failure == null ? null : new StreamFailedException(failure.message());
    }

    @Override
    public String toString() {
        return method.name() + " (call " + number() + ")";
    }
}
