package dev.weir.state.bytecode;

import static java.util.Objects.requireNonNull;

import java.lang.classfile.Attributes;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LineNumber;
import java.lang.classfile.instruction.LocalVariable;
import java.lang.classfile.instruction.LocalVariableType;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.reflect.AccessFlag;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The code of one method. Instructions go by their position in it. It never changes once it is built. */
public final class Body {
    /** A local variable, as debug information describes it. */
    public record Variable(String name, Type type) {}

    private final Class<?> owner;
    private final MethodModel method;
    private final CodeAttribute code;
    private final List<Instruction> instructions = new ArrayList<>();
    private final List<Integer> offsets = new ArrayList<>();
    private final List<Integer> lines = new ArrayList<>();
    private final List<LocalVariable> variables = new ArrayList<>();
    private final List<LocalVariableType> genericVariables = new ArrayList<>();
    private final List<ClassDesc> parameters;
    private final ControlFlow flow;
    private final List<@Nullable Frame> frames;

    Body(Class<?> owner, MethodModel method) {
        this.owner = owner;
        this.method = method;
        this.code = method.findAttribute(Attributes.code()).orElseThrow();
        int offset = 0;
        int line = -1;
        for (CodeElement element : code) {
            switch (element) {
                case LineNumber number -> line = number.line();
                case LocalVariable variable -> variables.add(variable);
                case LocalVariableType variable -> genericVariables.add(variable);
                case Instruction instruction -> {
                    instructions.add(instruction);
                    offsets.add(offset);
                    lines.add(line);
                    offset += instruction.sizeInBytes();
                }
                default -> {}
            }
        }
        offsets.add(offset);
        parameters = new ArrayList<>(method.methodTypeSymbol().parameterList());
        if (!method.flags().has(AccessFlag.STATIC)) {
            parameters.addFirst(ClassDesc.of(owner.getName()));
        }
        flow = new ControlFlow(instructions, code.exceptionHandlers(), this::positionOf);
        frames = Frame.analyze(instructions, flow, parameters, code.maxLocals());
    }

    public Class<?> owner() {
        return owner;
    }

    public String nameAndDescriptor() {
        return method.methodName().stringValue() + method.methodType().stringValue();
    }

    public boolean has(AccessFlag flag) {
        return method.flags().has(flag);
    }

    /** With the receiver first, if there is one. */
    public List<ClassDesc> parameters() {
        return Collections.unmodifiableList(parameters);
    }

    public ClassDesc returnType() {
        return method.methodTypeSymbol().returnType();
    }

    public ControlFlow flow() {
        return flow;
    }

    /** The positions of the instructions that can run. */
    public IntStream positions() {
        return IntStream.range(0, frames.size()).filter(at -> frames.get(at) != null);
    }

    /** Returns where a frame of this method is, or a negative number if no instruction of its file starts there. */
    public int positionOf(StackWalker.StackFrame frame) {
        int bytecodeIndex = frame.getByteCodeIndex();
        List<Integer> calls = ClassCode.of(owner).instrumentedCalls(nameAndDescriptor());
        if (calls != null) {
            return calls.contains(bytecodeIndex) ? positionOfCall(calls.indexOf(bytecodeIndex)) : -1;
        }
        return bytecodeIndex < code.codeLength() ? Collections.binarySearch(offsets, bytecodeIndex) : -1;
    }

    /** Returns the position of the call that has so many others before it, or -1. */
    private int positionOfCall(int ordinal) {
        return IntStream.range(0, instructions.size())
                .filter(at -> instructions.get(at) instanceof InvokeInstruction)
                .skip(ordinal)
                .findFirst()
                .orElse(-1);
    }

    /** Whether a {@code catch} clause of this method would get an {@link Error} that an instruction throws. */
    public boolean catchesErrors(int at) {
        return code.exceptionHandlers().stream()
                .anyMatch(each -> covers(each.tryStart(), each.tryEnd(), at) && Handlers.catchesErrors(code, each));
    }

    /** Whether an instruction is in a monitor, or in a try block of a method that unlocks something. */
    public boolean mayHoldLock(int at) {
        return holdsMonitor(at)
                || (!flow.handlers(at).isEmpty()
                        && instructions.stream()
                                .anyMatch(each -> each instanceof InvokeInstruction call
                                        && call.name().equalsString("unlock")));
    }

    public Instruction instruction(int at) {
        return instructions.get(at);
    }

    /** The values that an instruction uses, with a call's receiver first. */
    public List<Set<Origin>> operands(int at) {
        List<Set<Origin>> stack = frame(at).stack;
        return List.copyOf(
                stack.subList(stack.size() - Operands.of(instruction(at)).count(), stack.size()));
    }

    /** The values that stay on the stack under an instruction's operands. */
    public List<Set<Origin>> waiting(int at) {
        List<Set<Origin>> stack = frame(at).stack;
        return List.copyOf(
                stack.subList(0, stack.size() - Operands.of(instruction(at)).count()));
    }

    /** By slot. */
    public List<Set<Origin>> locals(int at) {
        return Collections.unmodifiableList(frame(at).locals);
    }

    public boolean holdsMonitor(int at) {
        return has(AccessFlag.SYNCHRONIZED) || frame(at).monitors > 0;
    }

    /** The instructions that may use what an instruction makes. */
    public List<Integer> usesOf(int maker) {
        Origin made = new Origin.Result(maker, Operands.of(instruction(maker)).result());
        return positions()
                .filter(at -> operands(at).stream().anyMatch(operand -> operand.contains(made)))
                .boxed()
                .toList();
    }

    /** Returns the method behind the lambda or method reference that an instruction makes, if it makes one. */
    public @Nullable DirectMethodHandleDesc lambdaAt(int at) {
        return instruction(at) instanceof InvokeDynamicInstruction call
                        && call.bootstrapMethod()
                                .owner()
                                .descriptorString()
                                .equals("Ljava/lang/invoke/LambdaMetafactory;")
                        && call.bootstrapArgs().get(1) instanceof DirectMethodHandleDesc target
                ? target
                : null;
    }

    public @Nullable Variable variable(int at, int slot) {
        for (LocalVariable each : variables) {
            if (each.slot() == slot && covers(each.startScope(), each.endScope(), at)) {
                Type type = genericVariables.stream()
                        .filter(generic ->
                                generic.slot() == slot && covers(generic.startScope(), generic.endScope(), at))
                        .map(generic -> Signatures.resolve(generic.signatureSymbol(), ClassCode.of(owner)))
                        .findFirst()
                        .orElseGet(() -> load(each.typeSymbol()));
                return new Variable(each.name().stringValue(), type);
            }
        }
        return null;
    }

    /** Returns the name of a variable that holds an instruction's operand. */
    public @Nullable String nameOfOperand(int at, int index) {
        Set<Origin> operand = operands(at).get(index);
        for (int slot = 0; slot < code.maxLocals(); slot++) {
            Variable variable = locals(at).get(slot).equals(operand) ? variable(at, slot) : null;
            if (variable != null) {
                return variable.name();
            }
        }
        return null;
    }

    /** Returns a negative number if the class file has no line numbers. */
    public int line(int at) {
        return lines.get(at);
    }

    /** As in {@code Room.java:17}. */
    public String place(int at) {
        return method.parent()
                .flatMap(model -> model.findAttribute(Attributes.sourceFile()))
                .filter(_ -> line(at) >= 0)
                .map(source -> source.sourceFile().stringValue() + ":" + line(at))
                .orElse(owner.getName() + "." + method.methodName().stringValue());
    }

    public Class<?> load(ClassDesc type) {
        return ClassCode.of(owner).load(type);
    }

    private Frame frame(int at) {
        return requireNonNull(frames.get(at));
    }

    private boolean covers(Label start, Label end, int at) {
        return positionOf(start) <= at && at < positionOf(end);
    }

    private int positionOf(Label label) {
        return Collections.binarySearch(offsets, code.labelToBci(label));
    }
}
