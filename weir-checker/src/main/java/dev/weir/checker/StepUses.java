package dev.weir.checker;

import dev.weir.checker.Uses.Running;
import java.lang.classfile.instruction.ArrayLoadInstruction;
import java.lang.classfile.instruction.ArrayStoreInstruction;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.ConvertInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.NewReferenceArrayInstruction;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.ThrowInstruction;
import java.lang.classfile.instruction.TypeCheckInstruction;
import java.util.List;

/** Tells {@link Uses} what a step does with its operands, unless it is a call or an access to a field. */
final class StepUses {
    private StepUses() {}

    static void note(Uses uses, Body body, Step step, List<Flow> operands, Interpreter.Activation activation) {
        Flow result = activation.value(step.id());
        uses.passes(new Running(activation), new Running(result));
        uses.passes(new Running(result), result);
        switch (step.instruction()) {
            case InvokeInstruction _, InvokeDynamicInstruction _, FieldInstruction _ -> {}
            case OperatorInstruction operator -> {
                uses.passAll(operands, result);
                // A divisor of zero throws.
                if (operator.opcode().name().matches("[IL](DIV|REM)")
                        && !step.operands().getLast().stream()
                                .allMatch(id -> is(ConstantInstruction.class, body, id))) {
                    uses.needs(operands.getLast());
                }
            }
            case ConvertInstruction _, TypeCheckInstruction _, ArrayLoadInstruction _ -> uses.passAll(operands, result);
            case ReturnInstruction _ -> uses.passAll(operands, activation.returned());
            case ArrayStoreInstruction _ -> {
                uses.passAll(operands.subList(1, 3), result);
                // All uses of an array that the method makes itself, as for a call's arguments, are in view.
                if (step.operands().getFirst().stream()
                        .allMatch(id -> is(NewReferenceArrayInstruction.class, body, id))) {
                    uses.passes(result, operands.getFirst());
                } else {
                    uses.needs(result);
                }
            }
            case BranchInstruction _
            when !operands.isEmpty() -> {
                uses.passAll(operands, result);
                decide(uses, body, step, operands, activation);
            }
            case ThrowInstruction _ -> {
                uses.passAll(operands, result);
                uses.needs(result);
            }
            default -> operands.forEach(uses::needs);
        }
    }

    private static boolean is(Class<?> kind, Body body, int id) {
        return id >= 0 && kind.isInstance(body.control().elements().get(id));
    }

    /** A condition has an influence on all that runs or does not run because of it. */
    private static void decide(Uses uses, Body body, Step branch, List<Flow> operands, Interpreter.Activation in) {
        ControlFlow.Range range = body.control().decidedBy(branch.id());
        if (range == null) {
            operands.forEach(uses::needs);
            return;
        }
        for (Step step : body.steps()) {
            if (range.contains(step.id())) {
                uses.passes(in.value(branch.id()), new Running(in.value(step.id())));
            }
        }
    }
}
