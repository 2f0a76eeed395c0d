package dev.weir.state.rest;

import dev.weir.state.bytecode.ClassCode;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

/** Reads a stack's bytecode to tell what an error that is thrown through it would do. Thread-safe. */
public final class Unwinding {
    private Unwinding() {}

    /** Whether code that was not instrumented would catch it, or may. */
    public static boolean isNoticedBy(StackWalker.StackFrame frame) {
        Class<?> type = frame.getDeclaringClass();
        if (type == Method.class || type == Constructor.class) {
            // Reflection makes a checked exception of it.
            return true;
        }
        if (Proxy.isProxyClass(type)
                || ClassCode.of(type).isInstrumented(frame.getMethodName() + frame.getDescriptor())) {
            return false;
        }
        Site site = Site.of(frame);
        return site == null || site.body().catchesErrors(site.at());
    }

    /** Whether the frame holds something that other threads need, and that only its end gives back. */
    public static boolean isNeededBy(StackWalker.StackFrame frame) {
        // A native frame keeps a virtual thread on its carrier.
        if (frame.isNativeMethod() || frame.getMethodName().equals("<clinit>")) {
            return true;
        }
        Site site = Site.of(frame);
        return site != null && site.body().mayHoldLock(site.at());
    }
}
