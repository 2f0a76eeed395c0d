package dev.weir.api.internal;

import java.util.concurrent.Semaphore;

/** A gate on the JVM's own scheduling. */
final class SystemGate implements Gate {
    /** Each keeps a carrier thread from all other agents, of which there can be 256. */
    private static final Semaphore DEEP_WAITS = new Semaphore(64);

    private final Semaphore permits = new Semaphore(0);
    private volatile boolean waitsDeep;

    @Override
    public void open() {
        permits.release();
        if (waitsDeep) {
            synchronized (this) {
                notifyAll();
            }
        }
    }

    @Override
    public void pass() {
        try {
            permits.acquireUninterruptibly();
        } catch (StackOverflowError e) {
            // The JVM cannot put a very deep virtual thread aside. At a monitor, such a one waits on its carrier.
            if (!DEEP_WAITS.tryAcquire()) {
                throw e;
            }
            try {
                passAtMonitor();
            } finally {
                DEEP_WAITS.release();
            }
        }
    }

    private synchronized void passAtMonitor() {
        boolean interrupted = false;
        waitsDeep = true;
        while (!permits.tryAcquire()) {
            try {
                wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        waitsDeep = false;
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
