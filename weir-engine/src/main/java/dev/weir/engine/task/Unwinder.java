package dev.weir.engine.task;

import dev.weir.api.internal.Unwind;
import dev.weir.engine.core.Platform;
import dev.weir.state.rest.Unwinding;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Ends a thread of an agent that has been stopped. It unwinds, so that its {@code finally} blocks run, unless some code on its
 * stack would catch the error. Then it never goes on at all, and the garbage collector frees it.
 */
public final class Unwinder {
    /** Code that comes back so often has swallowed the error. */
    private static final int THROWS_MAX = 64;

    private static final StackWalker STACK = StackWalker.getInstance(
            Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE, StackWalker.Option.SHOW_REFLECT_FRAMES));
    private static final String LOOP_PACKAGE = "dev.weir.engine.port";
    private static final Pattern OWN_PACKAGES = Pattern.compile("dev\\.weir\\.(api(\\.internal)?|engine\\.\\w+)");
    private static final ClassValue<Boolean> IS_OWN = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return OWN_PACKAGES.matcher(type.getPackageName()).matches();
        }
    };
    private static final ThreadLocal<int[]> THROWS = ThreadLocal.withInitial(() -> new int[1]);

    private Unwinder() {}

    /** Returns what the calling thread has to throw, or never returns. It must not hold a partition's lock. */
    public static Unwind leave(Platform platform) {
        List<StackWalker.StackFrame> frames = foreignFrames();
        // A lock may be shared with other agents, who would wait for it for ever.
        if (++THROWS.get()[0] > THROWS_MAX
                || (frames.stream().anyMatch(Unwinding::isNoticedBy)
                        && frames.stream().noneMatch(Unwinding::isNeededBy))) {
            platform.abandonThread();
        }
        return new Unwind();
    }

    /** Returns the frames between the engine's, without the reflection by which the engine calls the application. */
    private static List<StackWalker.StackFrame> foreignFrames() {
        List<StackWalker.StackFrame> foreign = new ArrayList<>();
        boolean inTask = false;
        boolean calledByOwn = false;
        for (StackWalker.StackFrame frame : STACK.walk(Stream::toList).reversed()) {
            Class<?> type = frame.getDeclaringClass();
            // Whatever runs the thread comes before the first frame of the event loop.
            inTask |= type.getPackageName().equals(LOOP_PACKAGE);
            calledByOwn =
                    IS_OWN.get(type) || (calledByOwn && type.getPackageName().endsWith(".reflect"));
            if (inTask && !calledByOwn) {
                foreign.add(frame);
            }
        }
        return foreign;
    }
}
