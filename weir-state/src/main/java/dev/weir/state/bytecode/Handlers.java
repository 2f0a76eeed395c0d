package dev.weir.state.bytecode;

import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.ExceptionCatch;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LabelTarget;
import java.util.List;
import java.util.Set;

/** Tells the exception handlers of a method apart. */
final class Handlers {
    private Handlers() {}

    /** Whether it is that of a {@code finally}, a {@code synchronized} or a try with resources, which all throw again. */
    static boolean cleansUp(CodeAttribute code, ExceptionCatch handler) {
        if (handler.catchType().isEmpty()) {
            return true;
        }
        if (!handler.catchType().get().name().equalsString("java/lang/Throwable")) {
            return false;
        }
        List<String> firstCalls = code.elementStream()
                .dropWhile(element -> !(element instanceof LabelTarget target
                        && target.label().equals(handler.handler())))
                .filter(InvokeInstruction.class::isInstance)
                .limit(2)
                .map(call -> ((InvokeInstruction) call).name().stringValue())
                .toList();
        return firstCalls.indexOf("addSuppressed") == 0 || firstCalls.equals(List.of("close", "addSuppressed"));
    }

    /** Whether it is a {@code catch} clause that gets every {@link Error}. */
    static boolean catchesErrors(CodeAttribute code, ExceptionCatch handler) {
        return !cleansUp(code, handler)
                && Set.of("java/lang/Throwable", "java/lang/Error")
                        .contains(handler.catchType().orElseThrow().asInternalName());
    }
}
