package dev.weir.store;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/**
 * Lets the commits that wait for the log share one write and one sync. RocksDB would do that too, but in an order of its own,
 * and the log has to hold the numbers of its writes in theirs. Thread-safe.
 */
final class WriteQueue {
    /** Is called by one thread at a time. */
    private final Consumer<List<CommitEncoder.Records>> log;

    private final Lock lock = new ReentrantLock();
    private final Condition writeOver = lock.newCondition();

    // Guarded by the lock.
    private Group next = new Group();
    private boolean writing;

    private static final class Group {
        final List<CommitEncoder.Records> parts = new ArrayList<>(1);
        boolean over;
        boolean written;
    }

    WriteQueue(Consumer<List<CommitEncoder.Records>> log) {
        this.log = log;
    }

    /** Returns false if another thread's write of these records has failed. */
    boolean write(CommitEncoder.Records records) {
        Group following = new Group();
        Group own;
        lock.lock();
        try {
            own = next;
            own.parts.add(records);
            while (writing && !own.over) {
                writeOver.awaitUninterruptibly();
            }
            if (own.over) {
                return own.written;
            }
            writing = true;
            next = following;
        } finally {
            lock.unlock();
        }
        boolean written = false;
        try {
            log.accept(own.parts);
            written = true;
            return true;
        } finally {
            lock.lock();
            try {
                own.written = written;
                own.over = true;
                writing = false;
                writeOver.signalAll();
            } finally {
                lock.unlock();
            }
        }
    }
}
