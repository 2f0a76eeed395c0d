package dev.weir.engine.execution;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.port.NestedStreams;
import dev.weir.engine.port.OutputPort;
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
    private final Execution run;
    private final Turns turns;
    private final long number;
    private final MethodSchema method;
    private final Scope scope;
    private final OutputPort outcome;
    private final List<OutputPort> slotOutputs = new ArrayList<>(1);
    private int tasksAlive = 1;
    private @Nullable String problem;

    Invocation(Execution run, Turns turns, long number, MethodSchema method, Scope scope) {
        super(turns, number, scope);
        this.run = run;
        this.turns = turns;
        this.number = number;
        this.method = method;
        this.scope = scope;
        this.outcome = output(0);
    }

    void start(byte[] arguments) {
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
        outcome.startTask(() -> runBody(arguments));
    }

    /** Runs as the body's task. */
    private void runBody(byte[] arguments) {
        NestedStreams nested = new NestedStreams(this);
        byte[] value;
        try {
            Object[] values = (Object[]) turns.received(
                    "call " + number,
                    method.parameters().row(),
                    arguments,
                    0,
                    arguments.length,
                    nested,
                    IllegalArgumentException::new);
            Object result = method.javaMethod().invoke(run.instance(), values);
            value = method.result() == null ? null : PlainJson.encode(method.result(), result, nested);
            OutputPort.requireSize(value);
        } catch (InvocationTargetException e) {
            bodyFailed(requireNonNull(e.getCause()));
            return;
        } catch (IllegalAccessException e) {
            throw new Fault(method.name() + " cannot be called", e);
        } catch (RuntimeException | StackOverflowError e) {
            bodyFailed(e);
            return;
        }
        outcome.complete(value, nested);
        taskDone(true);
    }

    private void bodyFailed(Throwable failure) {
        Ending ending = outcome.fail(failure, Ending.INVOCATION_FAILED);
        slotOutputs.forEach(output -> output.end(ending));
        taskDone(true);
    }

    @Override
    protected void ended(Ending ending, boolean isNew) {
        // The journal is live as soon as its last step has been replayed, and that may be this one.
        if (isNew && turns.history().isLive()) {
            scope.activity().goLive();
        }
        if (problem == null && ending.isAbrupt()) {
            problem = ending.isFailure() ? ending.code() : "cancelled";
        }
    }

    @Override
    protected void producerStarts() {
        tasksAlive++;
    }

    @Override
    protected void producerIsDone() {
        taskDone(false);
    }

    /** Runs as the task that is done. */
    private void taskDone(boolean body) {
        boolean last = turns.scheduler().call(_ -> {
            if (body) {
                run.bodyReturned();
            }
            return --tasksAlive == 0;
        });
        if (last) {
            scope.close();
            turns.scheduler().call(_ -> {
                scope.activity().end(problem);
                drop();
                run.finished(number);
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
        return stream + " of " + method.name() + " (call " + number + ")";
    }
}
