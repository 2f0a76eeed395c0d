package dev.weir.engine.execution;

import static java.util.Objects.requireNonNull;

import dev.weir.api.AgentStream;
import dev.weir.api.internal.Carried;
import dev.weir.api.internal.Source;
import dev.weir.api.internal.Sources;
import dev.weir.engine.journal.OpenCall;
import dev.weir.engine.journal.PortState;
import dev.weir.engine.journal.RecordedSteps;
import dev.weir.engine.port.InputPort;
import dev.weir.engine.port.OutputPort;
import dev.weir.engine.port.Port;
import dev.weir.engine.port.Ports;
import dev.weir.engine.task.Fault;
import dev.weir.engine.task.Prologue;
import dev.weir.engine.task.Task;
import dev.weir.schema.agent.MethodSchema;
import dev.weir.state.rest.RestPoints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a call that maps an input to an output needs to be in a checkpoint, and to be rebuilt from one. A rebuild runs the
 * body and each producer again up to its first read, and then puts the ports where they were. Touched by the task that has
 * the turn, and under the partition's lock while none runs.
 */
final class RestingCall {
    private final Invocation invocation;
    private final Instance instance;
    private final AgentCode code;
    /** Its outcome, and the streams of its arguments and its result. */
    private final List<Port> ports = new ArrayList<>(3);

    private final NavigableMap<Integer, Prologue> prologues = new TreeMap<>();
    private final NavigableMap<Integer, RestPoint> restPoints = new TreeMap<>();
    private @Nullable Origin origin;
    private boolean hasResult;
    private int producerCount;
    private byte @Nullable [] opening;
    /** Whether the last checkpoint has the opening as it is here. */
    private boolean openingIsStored;

    /** The checkpoint's account of a call that is being rebuilt. */
    record Origin(OpenCall call, OpenCall.Opening opening, byte[] state, boolean mayDraw) {}

    /** Where a stored value that a loop carried goes, and whether the loop starts with the same class as it did. */
    record CarriedTarget(Carried cell, boolean startsAlike) {}

    /** The fields that the call uses before its first reads. */
    private final class UsedFields implements Prologue.Fields {
        private final @Nullable Set<String> names;

        UsedFields(@Nullable Set<String> names) {
            this.names = names;
        }

        @Override
        public @Nullable List<String> names() {
            return names == null ? null : List.copyOf(names);
        }

        @Override
        public boolean areSharedInCall() {
            return producerCount > 1;
        }

        @Override
        public void restoreLatest() {
            instance.restoreFields(requireNonNull(origin).state);
        }

        @Override
        public byte[] capture() {
            return instance.captureFields(names);
        }

        @Override
        public void restore(byte[] stored) {
            instance.restoreFields(stored);
        }
    }

    RestingCall(Invocation invocation, Instance instance, AgentCode code, @Nullable Origin origin) {
        this.invocation = invocation;
        this.instance = instance;
        this.code = code;
        this.origin = origin;
    }

    static boolean canRest(MethodSchema method) {
        return method.parameters().row().hasStreams()
                && method.result() != null
                && method.result().hasStreams();
    }

    void opened(Port port, @Nullable Task running) {
        if (!hasResult) {
            ports.add(port);
        } else if (running != null) {
            running.spoilPrologue("it emitted a stream before its first read");
        }
    }

    /** Runs as the body's task, once the agent's object exists. */
    void beginBody(Task task) {
        begin(task, 0);
        task.onFirstRead(
                _ -> task.spoilPrologue("it read its input in its body. Read it in the stream that it returns"));
    }

    private void begin(Task task, int output) {
        Set<String> used = RestPoints.fieldsUsedAtStart(
                        code.implementation(), invocation.method().javaMethod())
                .orElse(null);
        Prologue prologue = new Prologue(
                invocation.toString(),
                used != null && used.isEmpty() ? null : new UsedFields(used),
                origin == null ? null : origin.opening.prologues().getOrDefault(output, RecordedSteps.NONE),
                origin != null && origin.mayDraw);
        prologues.put(output, prologue);
        task.setPrologue(prologue);
    }

    /** Of two tasks that share an input, the one that was reading it has to get there first again. */
    void startProducers(List<Ports.Producer> producers) {
        producerCount += hasResult ? 0 : producers.size();
        List<Ports.Producer> late = new ArrayList<>(0);
        for (Ports.Producer producer : producers) {
            PortState.Producer was = !hasResult
                            && origin != null
                            && origin.call.port(producer.output().ref().index()) instanceof PortState.Output output
                    ? output.producer()
                    : null;
            if (was == PortState.Producer.DONE) {
                producer.output().skip();
            }
            if (was == PortState.Producer.WAITS_FOR_TASK) {
                late.add(producer);
            } else {
                producer.start();
            }
        }
        late.forEach(Ports.Producer::start);
        hasResult = true;
    }

    /** Runs as a producer's task. */
    void beginProducer(OutputPort output, AgentStream<?> stream) {
        if (!ports.contains(output) || !output.isCancellable()) {
            return;
        }
        Task task = requireNonNull(output.task());
        Source<?> source = Sources.unread(stream);
        begin(task, output.ref().index());
        task.onFirstRead(place -> {
            boolean waited = requireNonNull(task.prologue()).hasWaited();
            task.setPrologue(null);
            RestPoint found = new RestPoint(instance, code.implementation(), source, place, waited);
            restPoints.put(output.ref().index(), found);
            task.setRestPoints(found.places());
        });
    }

    Collection<Prologue> prologues() {
        return prologues.values();
    }

    /** Returns what keeps it out of a checkpoint now, or null. The text is made only if it is asked for. */
    @Nullable
    Supplier<String> obstacle() {
        if (!hasResult) {
            return () -> "the body of " + invocation + " is running";
        }
        int open = 0;
        for (Port port : ports) {
            if (port instanceof OutputPort output) {
                Supplier<String> found = obstacleOf(output);
                if (found != null) {
                    return found;
                }
                open += output.hasEnded() ? 0 : 1;
            } else if (((InputPort) port).state().isOpen()) {
                open++;
            }
        }
        return open == invocation.openCount() ? null : () -> invocation + " has a stream inside an item open";
    }

    private @Nullable Supplier<String> obstacleOf(OutputPort output) {
        int index = output.ref().index();
        Prologue prologue = prologues.get(index);
        RestPoint restPoint = restPoints.get(index);
        if (prologue != null && prologue.obstacle() != null && (index == 0 || !output.hasEnded())) {
            return () -> requireNonNull(prologue.obstacle());
        }
        if (output.hasEnded()) {
            return restPoint != null && restPoint.loopsOverSide()
                    ? () -> invocation + " has left its loop over one side of a partition"
                    : null;
        }
        if (restPoint != null && restPoint.obstacle() != null) {
            return () -> "in " + invocation.describe(output.ref()) + ", " + restPoint.obstacle();
        }
        Task task = output.task();
        return task != null && task.isAtRestPoint() && output.isCancellable()
                ? null
                : () -> "the task of " + invocation.describe(output.ref()) + " is not waiting for its input";
    }

    /** Returns the values that its loops carry, in the order of their outputs. */
    List<Carried> carried() {
        List<Carried> all = new ArrayList<>(0);
        for (Port port : ports) {
            if (port instanceof OutputPort output) {
                all.addAll(carriedBy(output));
            }
        }
        return all;
    }

    private List<Carried> carriedBy(OutputPort output) {
        RestPoint restPoint = restPoints.get(output.ref().index());
        return restPoint == null || output.hasEnded() ? List.of() : restPoint.carried();
    }

    /** Whether a rebuild has made it other than its checkpoint says, even though none of its tasks has run since. */
    boolean differsFromCheckpoint() {
        return !openingIsStored;
    }

    /** What it keeps in order to be rebuilt. */
    long sizeBytes() {
        return opening != null
                ? opening.length
                : prologues.values().stream().mapToLong(Prologue::sizeBytes).sum();
    }

    boolean isInCheckpoint() {
        return opening != null;
    }

    /** Returns it for a checkpoint. */
    OpenCall describe(boolean whole) {
        boolean withOpening = whole || !openingIsStored;
        openingIsStored = true;
        List<PortState> states = new ArrayList<>(ports.size());
        for (Port port : ports) {
            states.add(
                    port instanceof OutputPort output
                            ? output.state(carriedBy(output).size())
                            : ((InputPort) port).state());
        }
        return new OpenCall(invocation.number(), withOpening ? opening() : null, invocation.lastOutput(), states);
    }

    private byte[] opening() {
        if (opening == null) {
            NavigableMap<Integer, RecordedSteps> steps = new TreeMap<>();
            for (Port port : ports) {
                Prologue prologue = prologues.get(port.ref().index());
                if (prologue != null
                        && port instanceof OutputPort output
                        && (port.ref().isOutcome() || !output.hasEnded())) {
                    steps.put(port.ref().index(), prologue.steps());
                }
            }
            opening = OpenCall.Opening.CODEC.encode(new OpenCall.Opening(
                    invocation.call(),
                    AgentType.slotsOf(invocation.method()),
                    restPoints.values().stream()
                            .flatMap(found -> found.initialClasses().stream())
                            .toList(),
                    steps));
            prologues.clear();
        }
        return opening;
    }

    /** Ends a rebuild, once every task waits. Returns where each stored value that a loop carried goes. */
    List<CarriedTarget> restore() {
        OpenCall stored = requireNonNull(origin).call;
        List<CarriedTarget> targets = new ArrayList<>(0);
        if (!hasResult || ports.size() != stored.ports().size()) {
            throw cannotGoOn("the method no longer returns its streams");
        }
        for (Port port : ports) {
            PortState state = stored.port(port.ref().index());
            if (port instanceof OutputPort output && state instanceof PortState.Output then) {
                restore(output, then, targets);
            } else if (port instanceof InputPort input
                    && state instanceof PortState.Input then
                    && (input.state().isOpen() || !then.isOpen())) {
                input.restore(then);
            } else {
                throw cannotGoOn("the code no longer has " + invocation.describe(port.ref()) + " open");
            }
        }
        for (Port port : ports) {
            if (port instanceof InputPort input) {
                input.forgetYieldedReader();
            }
        }
        invocation.restoreLastOutput(stored.lastOutput());
        openingIsStored = Arrays.equals(opening(), stored.opening());
        origin = null;
        return targets;
    }

    private void restore(OutputPort output, PortState.Output then, List<CarriedTarget> targets) {
        Task task = output.task();
        boolean waits = !output.hasEnded() && task != null && task.place() != null;
        if (then.isOpen()
                ? !waits || (task != null && task.place() instanceof InputPort input && !isOpenIn(input))
                : !output.hasEnded()) {
            throw cannotGoOn("the code of " + invocation.describe(output.ref()) + " no longer gets to its first read");
        }
        List<Carried> carried = carriedBy(output);
        if (then.carried() > carried.size()) {
            throw cannotGoOn("the value that fold carried in " + invocation.describe(output.ref())
                    + " would be lost. Keep the fold");
        }
        for (Carried cell : carried.subList(0, then.carried())) {
            targets.add(new CarriedTarget(
                    cell,
                    requireNonNull(origin)
                            .opening
                            .initialClasses()
                            .contains(cell.get().getClass().getName())));
        }
        output.restore(then);
    }

    private boolean isOpenIn(InputPort input) {
        PortState state = requireNonNull(origin).call.port(input.ref().index());
        return state != null && state.isOpen();
    }

    Fault cannotGoOn(String why) {
        return new Fault("its open call of " + invocation + " cannot go on: " + why, invocation.failure());
    }
}
