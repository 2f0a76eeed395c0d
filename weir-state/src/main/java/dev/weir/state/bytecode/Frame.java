package dev.weir.state.bytecode;

import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.IncrementInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.StackInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The possible origins of each local variable and operand before an instruction. A long is one operand. */
final class Frame {
    final List<Set<Origin>> locals;
    final List<Set<Origin>> stack;
    int monitors;

    private Frame(List<Set<Origin>> locals, List<Set<Origin>> stack, int monitors) {
        this.locals = new ArrayList<>(locals);
        this.stack = new ArrayList<>(stack);
        this.monitors = monitors;
    }

    /** Returns the frame before each instruction, with null for those that never run. */
    static List<@Nullable Frame> analyze(
            List<Instruction> instructions, ControlFlow flow, List<ClassDesc> parameters, int slots) {
        Frame first = new Frame(Collections.nCopies(slots, Set.of()), List.of(), 0);
        for (int index = 0, slot = 0; index < parameters.size(); index++) {
            first.locals.set(slot, Set.of(new Origin.Parameter(index, parameters.get(index))));
            slot += TypeKind.from(parameters.get(index)).slotSize();
        }
        List<@Nullable Frame> frames = Arrays.asList(new @Nullable Frame[instructions.size()]);
        for (boolean grew = first.mergeInto(frames, 0); grew; ) {
            grew = false;
            for (int at = 0; at < frames.size(); at++) {
                Frame before = frames.get(at);
                if (before == null) {
                    continue;
                }
                for (int handler : flow.handlers(at)) {
                    Set<Origin> caught = Set.of(new Origin.Caught(handler, ConstantDescs.CD_Throwable));
                    grew |= new Frame(before.locals, List.of(caught), before.monitors).mergeInto(frames, handler);
                }
                Frame after = new Frame(before.locals, before.stack, before.monitors);
                after.run(instructions.get(at), at);
                for (int next : flow.successors(at)) {
                    grew |= after.mergeInto(frames, next);
                }
            }
        }
        return frames;
    }

    private void run(Instruction instruction, int at) {
        Operands operands = Operands.of(instruction);
        Set<Origin> result = Set.of(new Origin.Result(at, operands.result()));
        switch (instruction) {
            case LoadInstruction load -> stack.add(locals.get(load.slot()));
            case StoreInstruction store -> locals.set(store.slot(), stack.removeLast());
            case IncrementInstruction increment -> locals.set(increment.slot(), result);
            case StackInstruction _ -> rearrange(instruction.opcode());
            default -> {
                stack.subList(stack.size() - operands.count(), stack.size()).clear();
                if (!operands.result().equals(ConstantDescs.CD_void)) {
                    stack.add(result);
                }
                monitors += instruction.opcode() == Opcode.MONITORENTER ? 1 : 0;
                monitors -= instruction.opcode() == Opcode.MONITOREXIT ? 1 : 0;
            }
        }
    }

    private void rearrange(Opcode opcode) {
        switch (opcode) {
            case POP -> stack.removeLast();
            case POP2 -> stack.subList(below(2), stack.size()).clear();
            case DUP -> duplicate(1, 1);
            case DUP_X1 -> duplicate(1, 2);
            case DUP_X2 -> duplicate(1, 3);
            case DUP2 -> duplicate(2, 2);
            case DUP2_X1 -> duplicate(2, 3);
            case DUP2_X2 -> duplicate(2, 4);
            default -> Collections.swap(stack, stack.size() - 1, stack.size() - 2);
        }
    }

    private void duplicate(int words, int depth) {
        stack.addAll(below(depth), List.copyOf(stack.subList(below(words), stack.size())));
    }

    /** Returns the position under the operands that take up the top words, of which a long takes two. */
    private int below(int words) {
        int position = stack.size();
        for (int left = words; left > 0; ) {
            left -= TypeKind.from(stack.get(--position).iterator().next().type())
                    .slotSize();
        }
        return position;
    }

    /** Compilers nest monitors, so the first path to an instruction has the count of all paths. */
    private boolean mergeInto(List<@Nullable Frame> frames, int at) {
        Frame known = frames.get(at);
        if (known == null) {
            frames.set(at, new Frame(locals, stack, monitors));
            return true;
        }
        boolean localsGrew = merge(locals, known.locals);
        return merge(stack, known.stack) || localsGrew;
    }

    private static boolean merge(List<Set<Origin>> from, List<Set<Origin>> into) {
        boolean grew = false;
        for (int i = 0; i < from.size(); i++) {
            if (!into.get(i).containsAll(from.get(i))) {
                Set<Origin> both = new HashSet<>(into.get(i));
                both.addAll(from.get(i));
                into.set(i, Set.copyOf(both));
                grew = true;
            }
        }
        return grew;
    }
}
