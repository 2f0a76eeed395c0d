package dev.weir.checker;

import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.ExceptionCatch;
import java.lang.classfile.instruction.IncrementInstruction;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.StackInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.classfile.instruction.ThrowInstruction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which instruction of a method may run after which. Each is known by its place, which is also its step's id. */
final class ControlFlow {
    private final List<CodeElement> elements;
    private final List<ExceptionCatch> handlers;
    private final Map<Label, Integer> positions = new HashMap<>();

    /** The end is exclusive. */
    record Range(int start, int end) {
        boolean contains(int id) {
            return start <= id && id < end;
        }
    }

    ControlFlow(CodeModel code) {
        elements = code.elementList();
        handlers = code.exceptionHandlers();
        for (int i = 0; i < elements.size(); i++) {
            if (elements.get(i) instanceof LabelTarget target) {
                positions.put(target.label(), i);
            }
        }
    }

    List<CodeElement> elements() {
        return elements;
    }

    List<Integer> jumpsAt(int id) {
        return switch (elements.get(id)) {
            case BranchInstruction branch -> List.of(positionOf(branch.target()));
            case TableSwitchInstruction table -> targets(table.cases(), table.defaultTarget());
            case LookupSwitchInstruction lookup -> targets(lookup.cases(), lookup.defaultTarget());
            default -> List.of();
        };
    }

    List<Integer> handlersAt(int id) {
        return handlers.stream()
                .filter(handler -> positionOf(handler.tryStart()) < id && id < positionOf(handler.tryEnd()))
                .map(handler -> positionOf(handler.handler()))
                .toList();
    }

    boolean goesOnAt(int id) {
        return switch (elements.get(id)) {
            case BranchInstruction branch -> branch.opcode() != Opcode.GOTO && branch.opcode() != Opcode.GOTO_W;
            case TableSwitchInstruction _, LookupSwitchInstruction _, ReturnInstruction _, ThrowInstruction _ -> false;
            default -> true;
        };
    }

    /** Returns what may run after an instruction, before the one at {@code stop} does. */
    BitSet after(int id, int stop) {
        BitSet reached = new BitSet();
        Deque<Integer> pending = new ArrayDeque<>(successorsOf(id));
        while (!pending.isEmpty()) {
            int next = pending.pop();
            if (next != stop && next < elements.size() && !reached.get(next)) {
                reached.set(next);
                pending.addAll(successorsOf(next));
            }
        }
        return reached;
    }

    /**
     * Returns the code that a branch decides on. That is null unless all its ways meet again, and differ only in what
     * their steps compute and do: a variable that is copied or incremented leaves no step to follow.
     */
    @Nullable
    Range decidedBy(int branch) {
        int start = branch;
        int end = branch + 1;
        for (int size = 0; size < end - start; ) {
            size = end - start;
            for (int i = start; i < end; i++) {
                for (int target : jumpsAt(i)) {
                    start = Math.min(start, target);
                    end = Math.max(end, target);
                }
            }
        }
        boolean copying = false;
        for (int i = start; i < end; i++) {
            if (elements.get(i) instanceof Instruction instruction) {
                if (instruction instanceof ReturnInstruction
                        || instruction instanceof IncrementInstruction
                        || (copying && (instruction instanceof StoreInstruction || !goesOnAt(i)))) {
                    return null;
                }
                copying = instruction instanceof LoadInstruction
                        || (instruction instanceof StackInstruction
                                && instruction.opcode() != Opcode.POP
                                && instruction.opcode() != Opcode.POP2);
            }
        }
        return copying ? null : new Range(start, end);
    }

    private List<Integer> successorsOf(int id) {
        List<Integer> next = new ArrayList<>(jumpsAt(id));
        next.addAll(handlersAt(id));
        if (goesOnAt(id)) {
            next.add(id + 1);
        }
        return next;
    }

    private List<Integer> targets(List<SwitchCase> cases, Label otherwise) {
        return Stream.concat(cases.stream().map(SwitchCase::target), Stream.of(otherwise))
                .map(this::positionOf)
                .toList();
    }

    private int positionOf(Label label) {
        return positions.getOrDefault(label, elements.size());
    }
}
