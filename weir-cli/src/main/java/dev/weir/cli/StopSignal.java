package dev.weir.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How a server's process ends. It turns SIGTERM and Ctrl-C into a return from {@link #await}, and keeps the JVM alive until
 * {@link #close}. Whatever hangs then, or after a failure, a thread that needs no memory, lock or log halts the JVM. What
 * was acknowledged is on disk either way.
 */
final class StopSignal implements AutoCloseable {
    /** The exit code of a server that has stopped working, which is EX_SOFTWARE in sysexits.h. */
    private static final int FAILED = 70;

    private static final int CLOSING_SECONDS_MAX = 30;

    /** How long the last line and other shutdown hooks may take. */
    private static final long LAST_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Logger log = LoggerFactory.getLogger(StopSignal.class);
    private final CountDownLatch requested = new CountDownLatch(1);
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Runtime jvm = Runtime.getRuntime();
    private final Thread halter = Thread.ofPlatform().name("weir-halt").daemon().unstarted(this::haltWhenDue);

    // For the reason, when the heap has no room for a line of the log.
    private final FileOutputStream stderr = new FileOutputStream(FileDescriptor.err);
    private final byte[] lastLine = new byte[512];
    private final int prefixLength = put("error: The server has failed, and exits: ", 0);

    private final long secondsMax;
    private volatile Runnable onRequest = () -> {};
    private volatile long haltNanos;
    private volatile boolean haltIsSet;

    StopSignal() {
        this(Duration.ZERO);
    }

    /** {@code drain} is how long the server may take before it begins to close. */
    StopSignal(Duration drain) {
        secondsMax = drain.toSeconds() + CLOSING_SECONDS_MAX;
        halter.start();
        jvm.addShutdownHook(new Thread(this::holdShutdown, "weir-stop"));
    }

    /** Sets what the signal does at once, on another thread. */
    void onRequest(Runnable action) {
        onRequest = action;
    }

    void await() throws InterruptedException {
        requested.await();
    }

    /** Returns whether the signal came within this time. */
    boolean await(Duration time) throws InterruptedException {
        return requested.await(time.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Ends the process at once. An orderly stop would wait for the very threads that have failed. */
    void fail(String reason) {
        haltWithin(LAST_NANOS);
        try {
            log.error("The server has failed, and exits: {}.", reason);
        } catch (RuntimeException | Error _) {
            int length = put(reason, prefixLength);
            lastLine[length] = '\n';
            try {
                stderr.write(lastLine, 0, length + 1);
            } catch (IOException _) {
                // The exit code is left to say it.
            }
        } finally {
            jvm.halt(FAILED);
        }
    }

    private int put(String ascii, int at) {
        int end = at;
        for (int i = 0; i < ascii.length() && end < lastLine.length - 1; i++) {
            lastLine[end++] = (byte) ascii.charAt(i);
        }
        return end;
    }

    @Override
    public void close() {
        closed.countDown();
    }

    private void holdShutdown() {
        haltWithin(secondsMax * 1_000_000_000 + LAST_NANOS);
        requested.countDown();
        onRequest.run();
        try {
            if (!closed.await(secondsMax, TimeUnit.SECONDS)) {
                log.warn("The server did not close within {} s; stopping anyway", secondsMax);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void haltWithin(long nanos) {
        long due = System.nanoTime() + nanos;
        if (!haltIsSet || due - haltNanos < 0) {
            haltNanos = due;
            haltIsSet = true;
            LockSupport.unpark(halter);
        }
    }

    private void haltWhenDue() {
        while (true) {
            long left = haltIsSet ? haltNanos - System.nanoTime() : Long.MAX_VALUE;
            if (left <= 0) {
                jvm.halt(FAILED);
            }
            LockSupport.parkNanos(left);
        }
    }
}
