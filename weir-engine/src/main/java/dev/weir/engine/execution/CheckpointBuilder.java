package dev.weir.engine.execution;

import static java.util.Objects.requireNonNull;

import dev.weir.api.internal.Carried;
import dev.weir.engine.journal.Checkpoint;
import dev.weir.engine.journal.OpenCall;
import dev.weir.engine.operation.NotedOnce;
import dev.weir.engine.operation.Operations;
import dev.weir.engine.port.Turns;
import dev.weir.engine.task.Prologue;
import dev.weir.engine.task.Scope;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells whether an execution is at rest, and describes it there. Guarded by the partition's lock. */
final class CheckpointBuilder {
    private final Turns turns;
    private final Instance instance;
    private final Invocations invocations;
    private final Operations operations;
    private final NotedOnce once;
    /** The open calls whose loops carry values, as of the last time that the agent was at rest. */
    private final NavigableMap<Long, RestingCall> carrying = new TreeMap<>();

    /** The calls that the next checkpoint has to describe, although no task of theirs may run until then. */
    private final Set<Invocation> rebuiltOtherwise = new LinkedHashSet<>();

    private byte[] lastState = {};
    private long grantsAtLastState;
    private boolean contextIsStored;

    CheckpointBuilder(Invocations invocations, Operations operations, NotedOnce once) {
        this.turns = invocations.turns;
        this.instance = invocations.instance;
        this.invocations = invocations;
        this.operations = operations;
        this.once = once;
    }

    boolean isAtRest() {
        return findObstacle() == null;
    }

    /** Says what keeps a checkpoint from being taken now, apart from the fields. */
    @Nullable
    String obstacle() {
        Supplier<String> found = findObstacle();
        return found == null ? null : found.get();
    }

    /** A call that nothing has touched since the last checkpoint is as that has it. */
    private @Nullable Supplier<String> findObstacle() {
        for (Scope scope : turns.scheduler().touched()) {
            Invocation call = invocations.find(scope.activity().call());
            if (call != null) {
                RestingCall resting = call.resting();
                Supplier<String> found = resting == null ? () -> call + " is running" : resting.obstacle();
                if (found != null) {
                    return found;
                }
            }
        }
        Prologue constructor = instance.constructor();
        if (constructor != null && constructor.obstacle() != null) {
            return () -> requireNonNull(constructor.obstacle());
        }
        if (instance.awaitsSnapshot() || turns.scheduler().hasReady()) {
            return () -> "it has work to do first";
        }
        return operations.allowCheckpoint() ? null : () -> requireNonNull(operations.checkpointObstacle());
    }

    /** Returns the state of the last checkpoint. */
    byte[] lastState() {
        return lastState;
    }

    /** Whether no task has run since then. */
    boolean lastStateHolds() {
        return grantsAtLastState == turns.scheduler().grants();
    }

    /** For an execution at rest. Returns what captures its state outside the lock, while no task runs. */
    Supplier<byte[]> prepareCapture() {
        if (invocations.type.isEphemeral() && invocations.unfinishedCount() == 0) {
            instance.reset(null);
        }
        carrying.keySet().removeIf(number -> !invocations.isUnfinished(number));
        for (Invocation call : touched()) {
            RestingCall resting = requireNonNull(call.resting());
            if (!resting.carried().isEmpty()) {
                carrying.put(call.number(), resting);
            }
        }
        List<Object> carried = carried();
        return () -> instance.captureState(carried);
    }

    /** Returns the values that loops carry, of the calls that did so when the agent was last at rest. */
    List<Object> carried() {
        return carrying.isEmpty()
                ? List.of()
                : carrying.values().stream()
                        .flatMap(call -> call.carried().stream())
                        .map(Carried::get)
                        .toList();
    }

    boolean carriesValues() {
        return !carrying.isEmpty();
    }

    private List<Invocation> touched() {
        List<Invocation> calls = new ArrayList<>(1);
        for (Scope scope : turns.scheduler().touched()) {
            Invocation call = invocations.find(scope.activity().call());
            if (call != null) {
                calls.add(call);
            }
        }
        return calls;
    }

    /** Returns the execution's checkpoint with a state that was just captured, and counts changes from there on. */
    Checkpoint take(byte[] state, boolean whole) {
        List<OpenCall> calls = new ArrayList<>(1);
        rebuiltOtherwise.stream()
                .filter(call -> invocations.isUnfinished(call.number()))
                .forEach(call -> turns.scheduler().touch(call.scope()));
        rebuiltOtherwise.clear();
        for (Invocation call : whole ? invocations.unfinished() : touched()) {
            calls.add(requireNonNull(call.resting()).describe(whole));
        }
        List<Long> closed = invocations.takeClosed();
        boolean withContext = instance.takeReplaced() || whole || !contextIsStored || once.hasChanged();
        Checkpoint checkpoint = new Checkpoint(
                invocations.last(),
                operations.lastNumber(),
                turns.ports().hadStreams(),
                withContext ? context() : null,
                whole || !Arrays.equals(state, lastState) ? state : null,
                calls,
                whole ? List.of() : closed,
                operations.storeTriggers());
        contextIsStored = true;
        lastState = state;
        grantsAtLastState = turns.scheduler().grants();
        turns.checkpointed();
        return checkpoint;
    }

    private byte[] context() {
        Prologue constructor = instance.constructor();
        return Checkpoint.Context.CODEC.encode(once.take(constructor == null ? null : constructor.steps()));
    }

    /** Learns that the execution has been rebuilt from a checkpoint. */
    void restored(Checkpoint checkpoint) {
        var _ = prepareCapture();
        var _ = instance.takeReplaced();
        invocations.unfinished().stream()
                .filter(call -> requireNonNull(call.resting()).differsFromCheckpoint())
                .forEach(rebuiltOtherwise::add);
        lastState = Objects.requireNonNullElse(checkpoint.state(), lastState);
        Prologue constructor = instance.constructor();
        contextIsStored = constructor == null || !constructor.hasDrawn();
        // Other code may store the same values otherwise.
        grantsAtLastState = -1;
        turns.checkpointed();
    }
}
