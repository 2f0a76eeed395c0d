package dev.weir.engine.execution;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.In;
import dev.weir.engine.journal.Checkpoint;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.History;
import dev.weir.engine.journal.OpenCall;
import dev.weir.engine.journal.RecordedSteps;
import dev.weir.engine.port.Turns;
import dev.weir.engine.task.Fault;
import dev.weir.engine.task.Prologue;
import dev.weir.engine.task.Scheduler;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The history of an execution while it is rebuilt from a checkpoint. The constructor runs again, then each open call up to
 * its rest points, and the stored fields are laid over the result. No step takes effect or is compared. Guarded by the
 * partition's lock.
 */
final class Rebuild implements History {
    /** Far more than a first run could have emitted in time, and a bound on code that no longer gets to its read. */
    private static final long STEPS_MAX = 10_000_000;

    private final Checkpoint checkpoint;
    private final History next;
    private final boolean mayDraw;
    private final Execution execution;
    private final Turns turns;
    private final Invocations invocations;
    private final Checkpoint.Context context;
    private final Iterator<OpenCall> calls;
    private final List<RestingCall.CarriedTarget> carried = new ArrayList<>(0);
    private final List<Prologue> prologues = new ArrayList<>();
    private final List<Invocation> rebuilt = new ArrayList<>();
    private Phase phase = Phase.NEW;
    private @Nullable Invocation call;
    private long steps;

    private enum Phase {
        NEW,
        CONSTRUCTOR,
        CALLS,
        FIELDS
    }

    /** {@code mayDraw} is as for {@link Prologue}, and holds only where no replay follows. */
    Rebuild(Execution execution, Checkpoint checkpoint, History next, boolean mayDraw) {
        this.execution = execution;
        this.turns = execution.turns;
        this.invocations = execution.invocations();
        this.checkpoint = checkpoint;
        this.next = next;
        this.mayDraw = mayDraw;
        this.calls = checkpoint.calls().iterator();
        this.context = Checkpoint.Context.CODEC.decode(requireNonNull(checkpoint.context()));
    }

    /** Is asked whenever every task waits. */
    @Override
    public Entry.@Nullable Event nextRecorded() {
        for (Prologue prologue :
                call == null ? prologues : requireNonNull(call.resting()).prologues()) {
            Entry.Finished outcome = prologue.nextOutcome();
            if (outcome != null) {
                return outcome;
            }
        }
        switch (phase) {
            case NEW -> runConstructor();
            case CONSTRUCTOR, CALLS -> runNextCall();
            case FIELDS -> {
                finish();
                return next.nextRecorded();
            }
        }
        // The tasks that were just spawned need a turn, and this event changes nothing else.
        return new Entry.Started(Scheduler.RULES_VERSION);
    }

    private void runConstructor() {
        phase = Phase.CONSTRUCTOR;
        RecordedSteps recorded = context.constructor();
        if (recorded != null) {
            Prologue prologue = Instance.newPrologue(recorded, mayDraw);
            prologues.add(prologue);
            execution.spawn(() -> {
                var _ = invocations.instance.reconstruct(prologue);
            });
        }
    }

    private void runNextCall() {
        if (context.constructor() != null && !invocations.instance.exists()) {
            throw new Fault(
                    "its constructor now waits for something that it did not when it first ran. Move that into a method",
                    null);
        }
        if (call != null) {
            prologues.addAll(requireNonNull(call.resting()).prologues());
        }
        call = calls.hasNext() ? invocations.rebuild(calls.next(), state(), mayDraw) : null;
        if (call != null) {
            rebuilt.add(call);
        }
        phase = call != null ? Phase.CALLS : Phase.FIELDS;
        steps = 0;
        if (phase == Phase.FIELDS) {
            // Only now, since a later call may have emitted to an earlier one's output.
            rebuilt.forEach(each -> carried.addAll(each.restore()));
            execution.spawn(this::layFieldsOver);
        }
    }

    private byte[] state() {
        return Objects.requireNonNullElse(checkpoint.state(), new byte[0]);
    }

    /** Runs as a task. */
    private void layFieldsOver() {
        List<Object> values = invocations.instance.restoreState(state());
        if (values.size() != carried.size()) {
            throw In.damaged("a checkpoint lacks a value that a loop carried");
        }
        for (int i = 0; i < values.size(); i++) {
            Class<?> expected = carried.get(i).cell().get().getClass();
            if (!carried.get(i).startsAlike()
                    && !areAlike(expected, values.get(i).getClass())) {
                throw new Fault(
                        "the value that its fold carried is a "
                                + values.get(i).getClass().getName() + ", and the code now starts with a "
                                + expected.getName() + ". Keep the type",
                        null);
            }
            carried.get(i).cell().set(values.get(i));
        }
    }

    /** The type of a fold's value is erased, so all that is known of it is the class of the initial one. */
    private static boolean areAlike(Class<?> initial, Class<?> stored) {
        for (Class<?> type = initial;
                type != null && (type == initial || isMeaningful(type));
                type = type.getSuperclass()) {
            if (type.isAssignableFrom(stored)) {
                return true;
            }
        }
        return sharesInterface(initial, stored);
    }

    private static boolean sharesInterface(@Nullable Class<?> type, Class<?> stored) {
        return type != null
                && (Arrays.stream(type.getInterfaces())
                                .anyMatch(parent -> (isMeaningful(parent) && parent.isAssignableFrom(stored))
                                        || sharesInterface(parent, stored))
                        || sharesInterface(type.getSuperclass(), stored));
    }

    private static boolean isMeaningful(Class<?> type) {
        return type == List.class
                || type == Set.class
                || type == Map.class
                || !type.getName().startsWith("java.");
    }

    private void finish() {
        turns.loop().setHistory(next);
        execution.restored(checkpoint, context, prologues.stream().anyMatch(Prologue::hasDrawn));
    }

    @Override
    public @Nullable Entry upcoming() {
        return null;
    }

    @Override
    public <S extends Entry.Step> S recall(S step) {
        if (++steps > STEPS_MAX) {
            throw new Fault("its open call of " + call + " no longer gets to its first read", null);
        }
        return step;
    }
}
