package dev.weir.checker;

import dev.weir.checker.Thing.Held;
import dev.weir.checker.Thing.Instance;
import dev.weir.checker.Thing.Plain;
import java.lang.classfile.Opcode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;

/**
 * Marks the values that replayed code hands to a lambda or a method, and goes on using. If such a mark gets to a change
 * in an effect, {@link SharedState} reports it.
 */
final class Captures {
    private final Interpreter interpreter;
    private final List<Class<?>> agents;
    private final Uses uses;
    private final List<Runnable> marks = new ArrayList<>();

    Captures(Interpreter interpreter, List<Class<?>> agents, Uses uses) {
        this.interpreter = interpreter;
        this.agents = agents;
        this.uses = uses;
    }

    /** Returns the operands as the lambda or method gets them. The other uses of the same values get no mark. */
    List<Flow> handedOn(Site site, Step step, List<Flow> operands, IntFunction<Flow> results) {
        List<Flow> handed = new ArrayList<>(operands);
        if (site.mode() == Mode.REPLAY && !site.suppressed()) {
            for (int i = 0; i < operands.size(); i++) {
                var origins = step.operands().get(i);
                handed.set(
                        i,
                        markedIf(
                                operands.get(i),
                                () -> origins.stream().anyMatch(id -> isUsedAfter(site.body(), step, id, results))));
            }
        }
        return handed;
    }

    /** Returns what a function captured, as it sees it when it is called for one item after another. */
    List<Flow> keptBetweenCalls(List<Flow> captured) {
        return captured.stream().map(value -> markedIf(value, () -> true)).toList();
    }

    /** Runs when the uses are settled. */
    void mark() {
        List.copyOf(marks).forEach(Runnable::run);
    }

    private Flow markedIf(Flow value, BooleanSupplier isUsedAgain) {
        Flow copy = interpreter.flow();
        value.into(copy);
        uses.passes(value, copy);
        marks.add(() -> {
            // What fields hold has its own marks.
            if (value.things().stream().anyMatch(thing -> thing != Plain.FROZEN)
                    && value.things().stream().noneMatch(this::belongsToField)
                    && isUsedAgain.getAsBoolean()) {
                copy.add(Held.LOCAL);
            }
        });
        return copy;
    }

    private boolean belongsToField(Thing thing) {
        return thing instanceof Held || (thing instanceof Instance instance && agents.contains(instance.type()));
    }

    private boolean isUsedAfter(Body body, Step handing, int origin, IntFunction<Flow> results) {
        List<Step> users = body.usersOf(origin).stream()
                .filter(user -> !uses.isOnlyLogged(results.apply(user.id())))
                .toList();
        // A value that was put into a field may be used at any time.
        if (users.stream()
                .anyMatch(user -> user.instruction().opcode() == Opcode.PUTFIELD
                        && user.operands().getLast().contains(origin))) {
            return true;
        }
        var later = body.control().after(handing.id(), origin);
        return users.stream().anyMatch(user -> later.get(user.id()));
    }
}
