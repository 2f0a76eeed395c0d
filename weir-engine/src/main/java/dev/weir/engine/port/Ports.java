package dev.weir.engine.port;

import dev.weir.api.AgentStream;
import dev.weir.api.StreamFailedException;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.task.Scope;
import dev.weir.engine.task.Task;
import dev.weir.protocol.streams.Ending;
import dev.weir.schema.Binding;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The streams of one invocation or operation that the code is not done with, including those nested in values. Guarded
 * by the partition's lock.
 */
public abstract class Ports {
    final Turns turns;
    final Scope scope;
    private final long invocation;
    private final Map<Integer, Port> open = new LinkedHashMap<>();

    /** Touched only by the task that has the turn. */
    private int lastOutput;

    /** {@code invocation} is as in {@link StreamRef}. The scope closes the inputs, and the producers run in it. */
    protected Ports(Turns turns, long invocation, Scope scope) {
        this.turns = turns;
        this.invocation = invocation;
        this.scope = scope;
    }

    /** A stream that the code has returned or sent, with the port that it goes to. */
    public record Producer(OutputPort output, AgentStream<?> source, Binding element) {
        public void start() {
            output.startProducer(source, element);
        }
    }

    /** Names a stream in a message. */
    public abstract String describe(StreamRef ref);

    /** What a stream's index here is greater by than its number in values. */
    protected int indexShift() {
        return 0;
    }

    /** Learns of a stream that was found in a value or put into one. */
    protected void carried(Port port, Binding element) {}

    /** Learns that the code has read an input's ending, or has closed it. */
    protected void inputIsDone() {}

    /** Learns that the code has ended an output or an outcome, for the first time or in a replay. */
    protected void ended(Ending ending, boolean isNew) {}

    /** Learns that the code has got hold of a stream. */
    protected void opened(Port port) {}

    /** Starts the producers of the streams in one value, which is given in their order. */
    protected void startProducers(List<Producer> producers) {
        producers.forEach(Producer::start);
    }

    /** Runs as the task of a producer, before it reads the stream that the code returned. */
    protected void producerRuns(OutputPort output, AgentStream<?> source) {}

    /** Runs as that producer's task. */
    protected void producerIsDone() {}

    protected Task.Wait inputWait() {
        return Task.Wait.INPUT;
    }

    /** Runs as the task that read to the end of a failed input. */
    protected RuntimeException failureOf(Ending ending) {
        return new StreamFailedException("The input failed: " + ending.message());
    }

    /** Returns an input, opening it if need be. */
    public final InputPort input(int index) {
        if (open.get(index) instanceof InputPort known) {
            return known;
        }
        InputPort input = new InputPort(this, new StreamRef(invocation, index));
        scope.add(input.closer);
        add(input);
        return input;
    }

    /** Returns an output, opening it if need be. */
    public final OutputPort output(int index) {
        if (open.get(index) instanceof OutputPort known) {
            return known;
        }
        OutputPort output = new OutputPort(this, new StreamRef(invocation, index));
        add(output);
        return output;
    }

    private void add(Port port) {
        open.put(port.ref.index(), port);
        turns.ports().add(port);
        // Only its own body ends an outcome in a way that matters to the agent.
        if (!port.ref.isOutcome()) {
            turns.history().opened(port.ref);
            turns.sources().add(port);
        }
        port.touch();
        opened(port);
    }

    final StreamRef nextOutput() {
        lastOutput += 2;
        return new StreamRef(invocation, lastOutput);
    }

    public final int lastOutput() {
        return lastOutput;
    }

    public final void restoreLastOutput(int index) {
        lastOutput = index;
    }

    public final int openCount() {
        return open.size();
    }

    final void done(Port port) {
        open.remove(port.ref.index());
        turns.ports().remove(port);
        port.touch();
        if (port instanceof InputPort input) {
            scope.remove(input.closer);
            inputIsDone();
        }
    }

    public final List<Port> stillOpen() {
        return List.copyOf(open.values());
    }

    /** Aborts the producers. Called as part of a step or an event, so that a replay does the same. */
    public final void cancelOutputs() {
        for (Port port : open.values()) {
            // A second abort would break off what the producer does to clean up.
            if (port instanceof OutputPort output && !output.isCancelled()) {
                output.cancel();
            }
        }
    }
}
