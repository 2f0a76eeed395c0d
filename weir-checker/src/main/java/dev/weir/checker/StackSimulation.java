package dev.weir.checker;

import static java.util.Objects.requireNonNull;

import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.classfile.instruction.LineNumber;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.StackInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Turns a method's instructions into steps, by following each value through the stack and the local variables. */
final class StackSimulation {
    private final List<CodeElement> elements;
    private final ControlFlow control;
    private final int[] lines;
    private final Map<Integer, Frame> joins = new HashMap<>();
    private final TreeSet<Integer> pending = new TreeSet<>();
    private final Map<Integer, Step> steps = new TreeMap<>();

    /** As in the JVM, a long or a double takes two places. Both hold the ids that it may come from. */
    private record Frame(Map<Integer, Set<Integer>> locals, List<Set<Integer>> stack) {
        Frame copy() {
            return new Frame(new HashMap<>(locals), new ArrayList<>(stack));
        }

        void push(Set<Integer> value, int size) {
            stack.addAll(Collections.nCopies(size, value));
        }

        Set<Integer> pop(int size) {
            if (size == 2) {
                stack.removeLast();
            }
            return stack.removeLast();
        }
    }

    private StackSimulation(ControlFlow control) {
        this.control = control;
        elements = control.elements();
        lines = new int[elements.size()];
        int line = 0;
        for (int i = 0; i < lines.length; i++) {
            if (elements.get(i) instanceof LineNumber number) {
                line = number.line();
            }
            lines[i] = line;
        }
    }

    static List<Step> stepsOf(ControlFlow code, List<ClassDesc> parameters) {
        Frame entry = new Frame(new HashMap<>(), new ArrayList<>());
        int slot = 0;
        for (int i = 0; i < parameters.size(); i++) {
            entry.locals().put(slot, Set.of(Step.parameter(i)));
            slot += sizeOf(parameters.get(i));
        }
        StackSimulation simulation = new StackSimulation(code);
        simulation.join(0, entry);
        while (!simulation.pending.isEmpty()) {
            simulation.runBlock(simulation.pending.removeFirst());
        }
        return List.copyOf(simulation.steps.values());
    }

    private void runBlock(int start) {
        Frame frame = requireNonNull(joins.get(start)).copy();
        for (int i = start; i < elements.size(); i++) {
            if (i > start && elements.get(i) instanceof LabelTarget) {
                join(i, frame);
                return;
            }
            if (elements.get(i) instanceof Instruction instruction) {
                for (int handler : control.handlersAt(i)) {
                    join(handler, new Frame(frame.locals(), List.of(Set.of(Step.CAUGHT))));
                }
                execute(i, instruction, frame);
                control.jumpsAt(i).forEach(target -> join(target, frame));
                if (!control.goesOnAt(i)) {
                    return;
                }
            }
        }
    }

    private void execute(int id, Instruction instruction, Frame frame) {
        switch (instruction) {
            case LoadInstruction load ->
                frame.push(
                        frame.locals().getOrDefault(load.slot(), Set.of()),
                        load.typeKind().slotSize());
            case StoreInstruction store ->
                frame.locals().put(store.slot(), frame.pop(store.typeKind().slotSize()));
            case StackInstruction shuffle -> rearrange(shuffle.opcode(), frame.stack());
            default -> {
                StackEffect effect = StackEffect.of(instruction);
                List<Set<Integer>> operands = new ArrayList<>();
                for (int size : effect.operandSizes().reversed()) {
                    operands.addFirst(frame.pop(size));
                }
                frame.push(Set.of(id), effect.resultSize());
                steps.put(id, new Step(id, lines[id], instruction, operands));
            }
        }
    }

    private static void rearrange(Opcode opcode, List<Set<Integer>> stack) {
        int top = stack.size();
        switch (opcode) {
            case POP -> stack.removeLast();
            case POP2 -> stack.subList(top - 2, top).clear();
            case DUP -> duplicate(stack, 1, 0);
            case DUP_X1 -> duplicate(stack, 1, 1);
            case DUP_X2 -> duplicate(stack, 1, 2);
            case DUP2 -> duplicate(stack, 2, 0);
            case DUP2_X1 -> duplicate(stack, 2, 1);
            case DUP2_X2 -> duplicate(stack, 2, 2);
            default -> Collections.swap(stack, top - 1, top - 2);
        }
    }

    private static void duplicate(List<Set<Integer>> stack, int count, int below) {
        int top = stack.size();
        stack.addAll(top - count - below, List.copyOf(stack.subList(top - count, top)));
    }

    private void join(int position, Frame arriving) {
        Frame known = joins.get(position);
        Frame merged = (known == null ? arriving : known).copy();
        arriving.locals().forEach((slot, value) -> merged.locals().merge(slot, value, StackSimulation::union));
        for (int i = 0; i < merged.stack().size(); i++) {
            merged.stack().set(i, union(merged.stack().get(i), arriving.stack().get(i)));
        }
        if (known == null
                || !merged.locals().equals(known.locals())
                || !merged.stack().equals(known.stack())) {
            joins.put(position, merged);
            pending.add(position);
        }
    }

    private static Set<Integer> union(Set<Integer> first, Set<Integer> second) {
        if (first.containsAll(second)) {
            return first;
        }
        Set<Integer> both = new TreeSet<>(first);
        both.addAll(second);
        return both;
    }

    private static int sizeOf(ClassDesc type) {
        return TypeKind.from(type).slotSize();
    }
}
