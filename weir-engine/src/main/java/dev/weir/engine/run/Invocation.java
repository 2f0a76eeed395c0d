package dev.weir.engine.run;

import static java.util.Objects.requireNonNull;

import dev.weir.api.AgentStream;
import dev.weir.api.ByteStream;
import dev.weir.api.UByte;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.task.Fault;
import dev.weir.protocol.streams.Ending;
import dev.weir.schema.Binding;
import dev.weir.schema.PlainJson;
import dev.weir.schema.StreamRefs;
import dev.weir.schema.agent.MethodSchema;
import dev.weir.schema.agent.Slot;
import java.lang.reflect.InvocationTargetException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A call from the start of its body until its last producer is done. Inputs that are still open then are cancelled,
 * since nothing would ever read them. Guarded by the partition's lock, except where a method says it runs as a task.
 */
final class Invocation {
    private final Run run;
    private final long number;
    private final MethodSchema method;
    private final OutputPort outcome;
    private final List<InputPort> inputs = new ArrayList<>(1);
    private final List<OutputPort> outputs = new ArrayList<>(1);
    private int tasksAlive;

    /** A stream in the method's result, taken over from the code so that nothing else can read it. */
    private record Returned(AgentStream<?> stream, Binding element) {}

    Invocation(Run run, long number, MethodSchema method) {
        this.run = run;
        this.number = number;
        this.method = method;
        this.outcome = new OutputPort(run, StreamRef.outcomeOf(number));
        for (Slot slot : method.slots()) {
            StreamRef ref = new StreamRef(number, slot.index());
            if (slot.kind() == Slot.Kind.INPUT) {
                inputs.add(new InputPort(run, ref));
            } else if (slot.kind() == Slot.Kind.OUTPUT) {
                outputs.add(new OutputPort(run, ref));
            }
        }
    }

    void start(byte[] arguments) {
        inputs.forEach(run::note);
        outputs.forEach(run::note);
        tasksAlive++;
        outcome.startTask(() -> runBody(arguments));
    }

    /** Runs as the body's task. */
    private void runBody(byte[] arguments) {
        Carrier carrier = new Carrier();
        byte[] value;
        try {
            Object[] values =
                    run.stored("call " + number, () -> method.parameters().decode(arguments, carrier));
            Object result = method.javaMethod().invoke(run.instance(), values);
            value = method.result() == null ? null : PlainJson.encode(method.result(), result, carrier);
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
        outcome.complete(value);
        run.scheduler().call(_ -> {
            for (int i = 0; i < carrier.returned.size(); i++) {
                startProducer(outputs.get(i), carrier.returned.get(i));
            }
            return true;
        });
        taskDone(true);
    }

    private void bodyFailed(Throwable failure) {
        Ending ending = Failures.endingOf(failure, Ending.INVOCATION_FAILED);
        if (outcome.end(ending)) {
            Failures.log(run, describe(outcomeRef()), failure);
        }
        outputs.forEach(output -> output.end(ending));
        taskDone(true);
    }

    private void startProducer(OutputPort output, Returned returned) {
        tasksAlive++;
        output.startTask(() -> {
            try {
                output.pump(returned.stream(), returned.element());
                output.end(Ending.COMPLETED);
            } catch (Throwable e) {
                if (output.end(Failures.endingOf(e, Ending.PRODUCER_ERROR))) {
                    Failures.log(run, describe(output.ref), e);
                }
            }
            taskDone(false);
        });
    }

    /** Runs as the task that is done. */
    private void taskDone(boolean body) {
        boolean last = run.scheduler().call(_ -> {
            if (body) {
                run.bodyReturned();
            }
            return --tasksAlive == 0;
        });
        if (last) {
            inputs.forEach(InputPort::close);
            run.scheduler().call(_ -> {
                releaseStreams();
                run.finished(this);
                return true;
            });
        }
    }

    void releaseStreams() {
        outcome.release();
        inputs.forEach(Port::release);
        outputs.forEach(Port::release);
    }

    StreamRef outcomeRef() {
        return outcome.ref;
    }

    boolean bodyHasWaited(Duration limit, long nowMillis) {
        return outcome.taskHasWaited(limit, nowMillis);
    }

    InputPort input(StreamRef ref) {
        return port(inputs, ref.index() / 2);
    }

    OutputPort output(StreamRef ref) {
        return ref.isOutcome() ? outcome : port(outputs, ref.index() / 2 - 1);
    }

    private <P> P port(List<P> ports, int index) {
        if (index >= ports.size()) {
            throw new Fault(
                    "call " + number + " has a stream that " + method.name() + " no longer declares. Restore it", null);
        }
        return ports.get(index);
    }

    String describe(StreamRef ref) {
        String stream = method.slots().stream()
                .filter(slot -> slot.index() == ref.index() && !ref.isOutcome())
                .map(slot -> "stream " + slot.name())
                .findFirst()
                .orElse("the result");
        return stream + " of " + method.name() + " (call " + number + ")";
    }

    /** Swaps streams for references in the arguments and the result. Runs as the body's task. */
    private final class Carrier implements StreamRefs {
        final List<Returned> returned = new ArrayList<>();

        @Override
        public AgentStream<?> open(int index, Binding element) {
            return input(new StreamRef(number, index)).asStream(element);
        }

        @Override
        @SuppressWarnings("unchecked") // The binding says that the items are u8.
        public int export(AgentStream<?> stream, Binding element) {
            returned.add(new Returned(
                    element.isByte() ? ByteStream.wrap((AgentStream<UByte>) stream) : AgentStream.from(stream),
                    element));
            return 2 * returned.size();
        }
    }
}
