package dev.weir.engine.core;

import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.TimeUnit;

/**
 * A pool's queue that an Error cannot wedge. Whoever adds a job may overflow their stack at any step of that, so there is
 * no lock to leave held, and a worker that was not woken looks again by itself.
 */
final class JobQueue extends LinkedTransferQueue<Runnable> {
    private static final long serialVersionUID = 1;

    @Override
    public Runnable take() throws InterruptedException {
        while (true) {
            try {
                Runnable job = poll(1, TimeUnit.SECONDS);
                if (job != null) {
                    return job;
                }
            } catch (OutOfMemoryError _) {
                // Waiting takes memory, and a worker that ended for lack of it could not be replaced.
            }
        }
    }
}
