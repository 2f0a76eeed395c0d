package dev.weir.state.bytecode;

import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.ExceptionCatch;
import java.lang.classfile.instruction.IncrementInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.classfile.instruction.ThrowInstruction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Which instruction may follow which. Instructions go by their position in the method. */
public final class ControlFlow {
    private final List<Instruction> instructions;
    private final List<List<Integer>> successors = new ArrayList<>();
    private final List<List<Integer>> handlers = new ArrayList<>();

    ControlFlow(List<Instruction> instructions, List<ExceptionCatch> catches, ToIntFunction<Label> positions) {
        this.instructions = instructions;
        for (int at = 0; at < instructions.size(); at++) {
            Instruction instruction = instructions.get(at);
            IntStream next = fallsThrough(instruction) ? IntStream.of(at + 1) : IntStream.empty();
            successors.add(IntStream.concat(next, targetsOf(instruction).mapToInt(positions))
                    .boxed()
                    .toList());
            handlers.add(new ArrayList<>(0));
        }
        for (ExceptionCatch each : catches) {
            handlers.subList(positions.applyAsInt(each.tryStart()), positions.applyAsInt(each.tryEnd()))
                    .forEach(covered -> covered.add(positions.applyAsInt(each.handler())));
        }
    }

    /** Where it goes on without an exception. The next instruction comes before a branch's target. */
    public List<Integer> successors(int at) {
        return successors.get(at);
    }

    public List<Integer> handlers(int at) {
        return handlers.get(at);
    }

    public boolean isInLoop(int at) {
        return after(at, _ -> true).get(at);
    }

    /** Whether the value that a local variable has at an instruction may be read later. */
    public boolean isLiveAfter(int at, int slot) {
        return after(at, later -> !writes(later, slot)).stream().anyMatch(later -> reads(later, slot));
    }

    /** Whether a local variable may be assigned between one run of an instruction and the next. */
    public boolean isAssignedInLoop(int at, int slot) {
        return after(at, _ -> true).stream()
                .anyMatch(
                        later -> writes(later, slot) && after(later, _ -> true).get(at));
    }

    /** Returns what can run after an instruction, going on only from those that are {@code passable}. */
    private BitSet after(int start, IntPredicate passable) {
        BitSet reached = new BitSet();
        Deque<Integer> ahead = new ArrayDeque<>(successors(start));
        ahead.addAll(handlers(start));
        while (!ahead.isEmpty()) {
            int at = ahead.pop();
            if (!reached.get(at)) {
                reached.set(at);
                ahead.addAll(handlers(at));
                if (passable.test(at)) {
                    ahead.addAll(successors(at));
                }
            }
        }
        return reached;
    }

    private boolean reads(int at, int slot) {
        return (instructions.get(at) instanceof LoadInstruction load && load.slot() == slot) || increments(at, slot);
    }

    private boolean writes(int at, int slot) {
        return (instructions.get(at) instanceof StoreInstruction store && store.slot() == slot) || increments(at, slot);
    }

    private boolean increments(int at, int slot) {
        return instructions.get(at) instanceof IncrementInstruction increment && increment.slot() == slot;
    }

    private static boolean fallsThrough(Instruction instruction) {
        return switch (instruction) {
            case ReturnInstruction _, ThrowInstruction _, TableSwitchInstruction _, LookupSwitchInstruction _ -> false;
            default -> instruction.opcode() != Opcode.GOTO && instruction.opcode() != Opcode.GOTO_W;
        };
    }

    private static Stream<Label> targetsOf(Instruction instruction) {
        return switch (instruction) {
            case BranchInstruction branch -> Stream.of(branch.target());
            case TableSwitchInstruction table -> targetsOf(table.defaultTarget(), table.cases());
            case LookupSwitchInstruction lookup -> targetsOf(lookup.defaultTarget(), lookup.cases());
            default -> Stream.empty();
        };
    }

    private static Stream<Label> targetsOf(Label otherwise, List<SwitchCase> cases) {
        return Stream.concat(Stream.of(otherwise), cases.stream().map(SwitchCase::target));
    }
}
