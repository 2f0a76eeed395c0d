package dev.weir.state.rest;

import dev.weir.state.bytecode.Body;
import dev.weir.state.bytecode.ClassCode;
import dev.weir.state.bytecode.Origin;
import java.lang.classfile.Instruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An instruction of a method. */
record Site(Body body, int at) {
    /** Returns null if the class file is missing, or is not the code that runs. */
    static @Nullable Site of(StackWalker.StackFrame frame) {
        Body body = ClassCode.of(frame.getDeclaringClass()).body(frame.getMethodName() + frame.getDescriptor());
        int at = body == null ? -1 : body.positionOf(frame);
        return body != null && at >= 0 && body.line(at) == Math.max(frame.getLineNumber(), -1)
                ? new Site(body, at)
                : null;
    }

    Instruction instruction() {
        return body.instruction(at);
    }

    /** The name of the method that it calls, which is empty if it is no call. */
    String calledName() {
        return instruction() instanceof InvokeInstruction call ? call.name().stringValue() : "";
    }

    List<Set<Origin>> operands() {
        return body.operands(at);
    }

    String place() {
        return body.place(at);
    }
}
