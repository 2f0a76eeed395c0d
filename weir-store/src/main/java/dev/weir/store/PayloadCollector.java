package dev.weir.store;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives the room of dead payloads back. A pass looks up every payload's key, so there is one only after a share of them may
 * have died. It deletes the files that are all garbage, and moves the live values out of those that are mostly so.
 */
final class PayloadCollector implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PayloadCollector.class);
    private static final double GARBAGE_SHARE_MAX = 0.5;
    private static final long FREED_BYTES_MIN = 1 << 20;
    private static final long WRITTEN_BYTES_MIN = 64 << 20;
    private static final int MOVE_BYTES = 4 << 20;

    /** What an earlier process freed is not known, so there is one pass when the start is well over. */
    private static final long FIRST_PASS_NANOS = 60_000_000_000L;

    /** A value in a payload file, with its key. */
    record Live(byte[] key, PayloadRef ref) {}

    /** What a pass needs of the store. */
    interface Host {
        /** Returns the values of a file that keys refer to. */
        List<Live> liveIn(int file);

        /** Has no more appended to a file, and returns once every commit that did so is over. */
        void finish(int file) throws IOException;

        /** Has the keys refer to copies of their values, unless they have changed since. */
        void move(List<Live> values) throws IOException;

        /** Deletes a finished file that no key refers to. Returns false if it has to stay, since a backup may read it. */
        boolean delete(int file) throws IOException;

        long usableBytes();
    }

    private final PayloadFiles files;
    private final Host host;
    private final ExecutorService thread = Reclaimer.newThread("weir-payloads");
    private final AtomicLong freedBytes = new AtomicLong();
    private final AtomicLong writtenBytes = new AtomicLong();
    private final AtomicBoolean passPending = new AtomicBoolean();
    private final long openedNanos = System.nanoTime();

    /** As of the last pass, or -1 before the first. */
    private volatile long liveBytes = -1;

    /** Whether a file of the last pass is still there for that reason. */
    private volatile boolean keptForBackup;

    private volatile boolean closed;

    PayloadCollector(PayloadFiles files, Host host) {
        this.files = files;
        this.host = host;
    }

    /** Called after every commit. A value that is written may replace another, which nobody reports as freed. */
    void committed(long freed, long written) {
        freedBytes.addAndGet(freed);
        writtenBytes.addAndGet(written);
        if (isDue() && !closed && !passPending.getAndSet(true)) {
            try {
                thread.execute(this::collectIfDue);
            } catch (RejectedExecutionException _) {
                // The store has been closed since.
            } catch (Error e) {
                passPending.set(false);
                throw e;
            }
        }
    }

    /** Has the files deleted that the backup has kept, also if a pass is only now coming to one. */
    void backupEnded() {
        try {
            thread.execute(() -> {
                if (keptForBackup) {
                    collectOrWarn();
                }
            });
        } catch (RejectedExecutionException _) {
            // The store is closed, and the next one makes a pass.
        }
    }

    private boolean isDue() {
        return freedBytes.get() >= Math.max(FREED_BYTES_MIN, liveBytes / 5)
                || writtenBytes.get() >= Math.max(WRITTEN_BYTES_MIN, liveBytes)
                || (liveBytes < 0 && System.nanoTime() - openedNanos >= FIRST_PASS_NANOS);
    }

    private void collectIfDue() {
        passPending.set(false);
        if (isDue()) {
            collectOrWarn();
        }
    }

    private void collectOrWarn() {
        try {
            collect(GARBAGE_SHARE_MAX);
        } catch (IOException | StoreException e) {
            if (!closed) {
                LOG.warn("The room of deleted data could not be given back: {}", e.getMessage());
            }
        }
    }

    /** Leaves no dead payload in any file. */
    CompletableFuture<Boolean> purge() {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        if (!collect(0)) {
                            throw Reclaimer.noRoomToPurge();
                        }
                        if (keptForBackup) {
                            throw Reclaimer.noPurgeDuringBackup();
                        }
                        return true;
                    } catch (IOException e) {
                        throw new CompletionException(e);
                    }
                },
                thread);
    }

    /** Returns false if a file stayed for lack of room. */
    private boolean collect(double garbageShareMax) throws IOException {
        freedBytes.set(0);
        writtenBytes.set(0);
        keptForBackup = false;
        liveBytes = Math.max(0, liveBytes);
        boolean complete = true;
        long total = 0;
        StoreDamagedException damage = null;
        for (int file : files.numbers()) {
            if (closed) {
                throw new StoreException("The store is closed.");
            }
            // In this order, a commit in between looks like garbage and cannot hide any.
            long live = sizeOf(host.liveIn(file));
            long size = files.sizeOf(file);
            total += live;
            if (live == 0 || size - live > garbageShareMax * size) {
                try {
                    complete &= empty(file);
                } catch (StoreDamagedException e) {
                    damage = e;
                }
            }
        }
        liveBytes = total;
        if (damage != null) {
            throw damage;
        }
        return complete;
    }

    private boolean empty(int file) throws IOException {
        host.finish(file);
        List<Live> live = host.liveIn(file);
        if (!live.isEmpty() && sizeOf(live) == files.sizeOf(file)) {
            // What looked like garbage was a commit on its way.
            return true;
        }
        if (!live.isEmpty() && host.usableBytes() < 2 * sizeOf(live) + MOVE_BYTES) {
            return false;
        }
        List<Live> some = new ArrayList<>();
        for (Iterator<Live> rest = live.iterator(); rest.hasNext(); ) {
            some.add(rest.next());
            if (sizeOf(some) >= MOVE_BYTES || !rest.hasNext()) {
                host.move(some);
                some.clear();
            }
        }
        if (!host.delete(file)) {
            keptForBackup = true;
        }
        return true;
    }

    private static long sizeOf(List<Live> values) {
        return values.stream().mapToLong(value -> value.ref.length()).sum();
    }

    /** Returns once the store is no longer used. */
    @Override
    public void close() {
        closed = true;
        thread.close();
    }
}
