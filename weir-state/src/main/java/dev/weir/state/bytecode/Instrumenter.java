package dev.weir.state.bytecode;

import dev.weir.api.internal.Hooks;
import java.lang.classfile.AccessFlags;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.MethodBuilder;
import java.lang.classfile.MethodElement;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.attribute.StackMapFrameInfo;
import java.lang.classfile.attribute.StackMapTableAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.ExceptionCatch;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DynamicCallSiteDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.AccessFlag;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Adds calls of {@link Hooks} to a class file, so that Weir can stop the code, and keep it from ending the process or from
 * blocking its own agent. Every instruction stays, in its order, and what is added has no branch, so the stack map frames stay
 * right and no other class has to be looked at.
 */
public final class Instrumenter {
    private static final ClassDesc HOOKS = ClassDesc.of(Hooks.class.getName());

    private static final ClassFile FILES =
            ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS, ClassFile.ShortJumpsOption.FAIL_ON_SHORT_JUMPS);
    private static final MethodTypeDesc OF_THROWABLE =
            MethodTypeDesc.of(ConstantDescs.CD_void, ConstantDescs.CD_Throwable);
    private static final MethodTypeDesc OF_OBJECT = MethodTypeDesc.of(ConstantDescs.CD_void, ConstantDescs.CD_Object);
    private static final MethodTypeDesc OF_INT = MethodTypeDesc.of(ConstantDescs.CD_void, ConstantDescs.CD_int);
    private static final Set<String> EXITS =
            Set.of("Ljava/lang/System;exit", "Ljava/lang/Runtime;exit", "Ljava/lang/Runtime;halt");
    private static final Set<String> LOCKS =
            Set.of("java/util/concurrent/locks/Lock", "java/util/concurrent/locks/ReentrantLock");

    private static final Set<Opcode.Kind> ALLOCATING = EnumSet.of(
            Opcode.Kind.INVOKE,
            Opcode.Kind.INVOKE_DYNAMIC,
            Opcode.Kind.NEW_OBJECT,
            Opcode.Kind.NEW_PRIMITIVE_ARRAY,
            Opcode.Kind.NEW_REF_ARRAY,
            Opcode.Kind.NEW_MULTI_ARRAY);

    /** Which of a class's locks its agent's tasks wait for in turn. */
    public enum Locks {
        /** For a library's class. */
        NONE,
        /** A {@code synchronized} method loses that modifier, which would change a default {@code serialVersionUID}. */
        ALL_BUT_METHODS,
        ALL
    }

    private final CodeBuilder out;
    private final CodeAttribute code;
    private final Locks locks;

    /** Whether the method takes the monitor of its object by instructions, in place of its modifier. */
    private final boolean entersMonitor;

    private final Map<Integer, ExceptionCatch> handlers = new HashMap<>();
    private final List<StackMapFrameInfo> frames = new ArrayList<>();

    /** The variable that holds the exception of a handler whose hook is still to come, or -1. */
    private int thrownSlot = -1;

    /** Where the last instruction so far is that may allocate. */
    private int allocatingAt = -1;

    private Instrumenter(CodeBuilder out, CodeAttribute code, Locks locks, boolean entersMonitor) {
        this.out = out;
        this.code = code;
        this.locks = locks;
        this.entersMonitor = entersMonitor;
        code.findAttribute(Attributes.stackMapTable()).ifPresent(table -> frames.addAll(table.entries()));
        code.exceptionHandlers().forEach(handler -> handlers.put(code.labelToBci(handler.handler()), handler));
    }

    /** Returns null for a file that has to stay as it is: it is malformed, or a method of it would get too long. */
    public static byte @Nullable [] instrument(byte[] file, Locks locks) {
        try {
            ClassModel model = FILES.parse(file);
            return FILES.transformClass(model, (out, element) -> {
                if (element instanceof MethodModel method && method.code().isPresent()) {
                    boolean entersMonitor = locks == Locks.ALL
                            && method.flags().has(AccessFlag.SYNCHRONIZED)
                            && !method.flags().has(AccessFlag.STATIC)
                            && keepsThis(method);
                    out.transformMethod(method, (builder, part) -> write(builder, part, locks, entersMonitor, model));
                } else {
                    out.with(element);
                }
            });
        } catch (IllegalArgumentException _) {
            return null;
        }
    }

    /** Other compilers than Java's may drop the variable, which the added handler needs. */
    private static boolean keepsThis(MethodModel method) {
        return method.code().orElseThrow().findAttribute(Attributes.stackMapTable()).stream()
                .flatMap(table -> table.entries().stream())
                .allMatch(frame -> !frame.locals().isEmpty()
                        && frame.locals().getFirst() instanceof StackMapFrameInfo.ObjectVerificationTypeInfo);
    }

    /** Returns, for each method of an instrumented file, the bytecode indexes of the calls that were there before. */
    static Map<String, List<Integer>> ownCalls(byte[] instrumented) {
        Map<String, List<Integer>> byMethod = new HashMap<>();
        for (MethodModel method : FILES.parse(instrumented).methods()) {
            List<Integer> calls = new ArrayList<>();
            int at = 0;
            for (CodeElement element : method.code().map(CodeModel::elementList).orElse(List.of())) {
                if (element instanceof InvokeInstruction call && !call.owner().matches(HOOKS)) {
                    calls.add(at);
                }
                at += element instanceof Instruction instruction ? instruction.sizeInBytes() : 0;
            }
            byMethod.put(method.methodName().stringValue() + method.methodType().stringValue(), calls);
        }
        return byMethod;
    }

    private static void write(
            MethodBuilder method, MethodElement part, Locks locks, boolean entersMonitor, ClassModel owner) {
        switch (part) {
            case AccessFlags flags
            when entersMonitor -> method.withFlags(flags.flagsMask() & ~ClassFile.ACC_SYNCHRONIZED);
            case CodeAttribute code ->
                method.withCode(out -> new Instrumenter(out, code, locks, entersMonitor)
                        .writeCode(owner.thisClass().asSymbol()));
            default -> method.with(part);
        }
    }

    private void writeCode(ClassDesc owner) {
        out.invokestatic(HOOKS, "poll", ConstantDescs.MTD_void);
        if (entersMonitor) {
            out.aload(0).invokestatic(HOOKS, "locking", OF_OBJECT).aload(0).monitorenter();
        }
        Label start = out.newBoundLabel();
        int at = 0;
        for (CodeElement element : code) {
            if (element instanceof Instruction instruction) {
                hookHandler(instruction, at);
                write(instruction, at);
                at += instruction.sizeInBytes();
            } else {
                out.with(element);
            }
        }
        if (entersMonitor) {
            Label handler = out.newBoundLabel();
            out.aload(0).monitorexit().athrow().exceptionCatchAll(start, handler, handler);
            frames.add(StackMapFrameInfo.of(
                    handler,
                    List.of(StackMapFrameInfo.ObjectVerificationTypeInfo.of(owner)),
                    List.of(StackMapFrameInfo.ObjectVerificationTypeInfo.of(ConstantDescs.CD_Throwable))));
        }
        if (!frames.isEmpty()) {
            out.with(StackMapTableAttribute.of(frames));
        }
    }

    /** A hook that overflowed the stack in a handler that covers itself would be called for ever, so it goes behind that range. */
    private void hookHandler(Instruction next, int at) {
        int slot = thrownSlot;
        thrownSlot = -1;
        // A frame names an object that is not initialized by the place of the instruction that made it.
        boolean mayPrecede = !(next instanceof NewObjectInstruction);
        ExceptionCatch handler = handlers.get(at);
        if (handler != null && !isCovered(at, at) && mayPrecede) {
            out.dup().invokestatic(HOOKS, Handlers.cleansUp(code, handler) ? "cleaningUp" : "catching", OF_THROWABLE);
        } else if (handler != null && handler.catchType().isEmpty() && next instanceof StoreInstruction store) {
            thrownSlot = isCovered(at + store.sizeInBytes(), at) ? -1 : store.slot();
        } else if (slot >= 0
                && mayPrecede
                && frames.stream().noneMatch(frame -> code.labelToBci(frame.target()) == at)) {
            out.aload(slot).invokestatic(HOOKS, "cleaningUp", OF_THROWABLE);
        }
    }

    private boolean isCovered(int at, int handlerAt) {
        return code.exceptionHandlers().stream()
                .anyMatch(each -> code.labelToBci(each.handler()) == handlerAt
                        && code.labelToBci(each.tryStart()) <= at
                        && at < code.labelToBci(each.tryEnd()));
    }

    private void write(Instruction instruction, int at) {
        allocatingAt = ALLOCATING.contains(instruction.opcode().kind()) ? at : allocatingAt;
        switch (instruction) {
            case BranchInstruction jump
            when code.labelToBci(jump.target()) <= at ->
                // A poll of the heap is not free, so libraries do without.
                out.invokestatic(
                        HOOKS,
                        locks != Locks.NONE && allocatingAt >= code.labelToBci(jump.target()) ? "pollHeap" : "poll",
                        ConstantDescs.MTD_void);
            case ReturnInstruction _ when entersMonitor -> out.aload(0).monitorexit();
            case InvokeInstruction call
            when isExit(call.owner().asSymbol(), call.name().stringValue()) ->
                out.dup().invokestatic(HOOKS, "exit", OF_INT);
            case InvokeDynamicInstruction site
            when site.bootstrapArgs().stream().anyMatch(Instrumenter::isExit) -> {
                out.invokedynamic(DynamicCallSiteDesc.of(
                        site.bootstrapMethod(),
                        site.name().stringValue(),
                        site.typeSymbol(),
                        site.bootstrapArgs().stream()
                                .map(Instrumenter::withoutExit)
                                .toArray(ConstantDesc[]::new)));
                return;
            }
            default -> {
                if (locks != Locks.NONE && takesLock(instruction)) {
                    out.dup().invokestatic(HOOKS, "locking", OF_OBJECT);
                }
            }
        }
        out.with(instruction);
    }

    private static boolean takesLock(Instruction instruction) {
        return instruction.opcode() == Opcode.MONITORENTER
                || (instruction instanceof InvokeInstruction call
                        && LOCKS.contains(call.owner().asInternalName())
                        && call.name().stringValue().startsWith("lock"));
    }

    private static boolean isExit(ClassDesc owner, String method) {
        return EXITS.contains(owner.descriptorString() + method);
    }

    private static boolean isExit(ConstantDesc constant) {
        return constant instanceof DirectMethodHandleDesc method && isExit(method.owner(), method.methodName());
    }

    private static ConstantDesc withoutExit(ConstantDesc constant) {
        return constant instanceof DirectMethodHandleDesc method && isExit(method)
                ? MethodHandleDesc.ofMethod(DirectMethodHandleDesc.Kind.STATIC, HOOKS, "exit", method.invocationType())
                : constant;
    }
}
