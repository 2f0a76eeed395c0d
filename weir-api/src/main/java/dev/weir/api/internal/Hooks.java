package dev.weir.api.internal;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.ref.Reference;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** What an application's classes call once Weir has instrumented them. Thread-safe. */
public final class Hooks {
    /** No thread is held for longer, whatever becomes of the one that holds them. */
    private static final long HOLD_NANOS_MAX = 10_000_000_000L;

    private static final MethodHandle OFF = MethodHandles.constant(boolean.class, false);
    private static final MethodHandle ON = MethodHandles.constant(boolean.class, true);

    /** The JIT takes a call site's target for a constant, so compiled code has no poll until a thread is to be stopped. */
    private static final MutableCallSite POLLING = new MutableCallSite(OFF);

    /** Written under the lock of this class. */
    @SuppressWarnings("VolatileArrayField") // It is replaced, never changed.
    private static volatile Thread[] toStop = {};

    private static volatile @Nullable Reference<?> heapReserve;
    private static volatile boolean holding;
    private static volatile long holdFromNanos;

    private Hooks() {}

    /** Is called as a method begins, and before each backward jump. */
    @SuppressWarnings("ReferenceEquality")
    public static void poll() {
        if (POLLING.getTarget() != OFF) {
            stopIfAsked();
        }
    }

    /**
     * Stands for {@link #poll} in an application's own loops that may allocate. On a busy machine, a leak would use the heap's
     * reserve up before any other thread got to run and to hold it.
     */
    public static void pollHeap() {
        Reference<?> reserve = heapReserve;
        if (reserve != null && reserve.refersTo(null)) {
            awaitOtherReserve(reserve);
        }
        poll();
    }

    private static void awaitOtherReserve(Reference<?> lost) {
        long startNanos = System.nanoTime();
        while (lost.equals(heapReserve) && mayBeHeld(Thread.currentThread())) {
            if (!isHoldTime(System.nanoTime() - startNanos)) {
                heapReserve = null;
            }
            LockSupport.parkNanos(Hooks.class, 1_000_000);
        }
    }

    /** Once this is cleared, such loops wait until there is another, or none. */
    public static void watchHeapReserve(@Nullable Reference<?> reserve) {
        heapReserve = reserve;
    }

    private static void stopIfAsked() {
        while (holding && isHoldTime(System.nanoTime() - holdFromNanos) && mayBeHeld(Thread.currentThread())) {
            LockSupport.parkNanos(Hooks.class, 1_000_000);
        }
        if (isAskedToStop(Thread.currentThread())) {
            // Only once, so that its finally blocks can release what it holds.
            spare(Thread.currentThread());
            // A class whose initializer fails is lost to every agent.
            if (!StackWalker.getInstance()
                    .walk(frames ->
                            frames.anyMatch(frame -> frame.getMethodName().equals("<clinit>")))) {
                throw new Unwind();
            }
        }
    }

    /** One that is stopped is interrupted too, and has to get through its finally blocks. */
    private static boolean mayBeHeld(Thread thread) {
        return !isAskedToStop(thread) && !thread.isInterrupted();
    }

    private static boolean isHoldTime(long nanos) {
        return nanos >= 0 && nanos < HOLD_NANOS_MAX;
    }

    private static boolean isAskedToStop(Thread thread) {
        for (Thread asked : toStop) {
            if (asked.equals(thread)) {
                return true;
            }
        }
        return false;
    }

    /** Has a thread throw {@link Unwind} at its next poll. */
    public static synchronized void stop(Thread thread) {
        if (!isAskedToStop(thread)) {
            Thread[] more = Arrays.copyOf(toStop, toStop.length + 1);
            more[toStop.length] = thread;
            toStop = more;
            switchPolling();
        }
    }

    /** Takes {@link #stop} back. */
    public static synchronized void spare(Thread thread) {
        toStop = Arrays.stream(toStop).filter(other -> !other.equals(thread)).toArray(Thread[]::new);
        switchPolling();
    }

    /** Has every thread that polls after a delay wait until {@link #release}. It takes no memory. */
    public static synchronized void holdAfter(long delayNanos) {
        holdFromNanos = System.nanoTime() + delayNanos;
        holding = true;
        switchPolling();
    }

    public static synchronized void release() {
        holding = false;
        switchPolling();
    }

    /** Whether a thread is running the application's code or is held in it, rather than blocked. */
    @SuppressWarnings("ReferenceEquality")
    public static boolean isComputing(Thread thread) {
        return thread.getState() == Thread.State.RUNNABLE || LockSupport.getBlocker(thread) == Hooks.class;
    }

    /** Each switch throws the application's compiled code away. */
    @SuppressWarnings("ReferenceEquality")
    private static void switchPolling() {
        MethodHandle wanted = holding || toStop.length > 0 ? ON : OFF;
        if (POLLING.getTarget() != wanted) {
            POLLING.setTarget(wanted);
        }
    }

    /** Is called as a {@code catch} clause begins. */
    public static void catching(Throwable thrown) {
        Throwable cause = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
        if (cause instanceof Unwind unwind) {
            throw unwind;
        }
        if (stopsAgent(thrown)) {
            throw new Unwind();
        }
    }

    /** Is called as a {@code finally} block begins because of an exception, or a resource is about to be closed for one. */
    public static void cleaningUp(Throwable thrown) {
        stopsAgent(thrown);
    }

    private static boolean stopsAgent(Throwable thrown) {
        // With the stack full, the less that is called the better.
        return !(thrown instanceof StackOverflowError) && Host.current().stopIfOutOfMemory(thrown);
    }

    /** Is called before a monitor is entered or a lock is taken. */
    public static void locking(Object lock) {
        Host.current().awaitLock(lock);
    }

    /** Stands for {@code System.exit}. */
    @SuppressWarnings("DoNotCallSuggester") // Calls of it are added to compiled code.
    public static void exit(int status) {
        throw new ExitRefused(status);
    }

    /** Stands for {@code Runtime.exit} and {@code Runtime.halt}. */
    public static void exit(Runtime runtime, int status) {
        exit(status);
    }

    /** An error, so that no retry policy repeats it and code that was written to end there does not go on. */
    public static final class ExitRefused extends Error {
        private static final long serialVersionUID = 1;

        public ExitRefused(int status) {
            super("The code tried to end the server's process with status " + status
                    + ". Call a method that returns instead, or run that code as a process of its own.");
        }
    }
}
