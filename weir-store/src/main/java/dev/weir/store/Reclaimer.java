package dev.weir.store;

import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.MutableColumnFamilyOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives the room of deleted data back. RocksDB compacts only as it is written to, and if it collects blob files at all, it
 * rewrites the oldest in every compaction. So both are done here, and only once a share of all that is stored is
 * garbage, which keeps the cost of a write flat.
 */
final class Reclaimer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Reclaimer.class);
    private static final long CHECK_NANOS = 1_000_000_000;
    private static final double GARBAGE_SHARE_MAX = 0.2;
    private static final long FREED_BYTES_MIN = 1 << 20;

    /** The share of blob files, oldest first, that an ordinary compaction rewrites while they are collected. */
    private static final double OLDEST = 0.25;

    private final RocksDB rocks;
    private final CompactRangeOptions compaction = new CompactRangeOptions()
            .setExclusiveManualCompaction(false)
            .setBottommostLevelCompaction(CompactRangeOptions.BottommostLevelCompaction.kForceOptimized);

    private final ExecutorService thread = newThread("weir-reclaim");
    private final AtomicLong freedBytes = new AtomicLong();
    private final AtomicBoolean lookPending = new AtomicBoolean();

    /** Used by the thread that writes the log. */
    private long checkedAt = System.nanoTime();

    /** Used by {@link #thread}. */
    private double collectedShare;

    Reclaimer(RocksDB rocks) {
        this.rocks = rocks;
    }

    /** It starts late and outlives the code that a server runs, so it takes no context class loader from its starter. */
    static ExecutorService newThread(String name) {
        return Executors.newSingleThreadExecutor(Thread.ofPlatform()
                .name(name)
                .daemon()
                .inheritInheritableThreadLocals(false)
                .factory());
    }

    static StoreException noPurgeDuringBackup() {
        return new StoreException("A backup is being taken, which holds on to deleted data. Purge once it is done.");
    }

    static StoreException noRoomToPurge() {
        return new StoreException("The disk has no room to rewrite the data. Free as much as the data folder holds.");
    }

    /** Called with every commit. */
    void adjust() {
        if (System.nanoTime() - checkedAt >= CHECK_NANOS) {
            checkedAt = System.nanoTime();
            lookSoon();
        }
    }

    void freed(long bytes) {
        if (bytes > 0 && freedBytes.addAndGet(bytes) >= FREED_BYTES_MIN) {
            lookSoon();
        }
    }

    private void lookSoon() {
        if (!lookPending.getAndSet(true)) {
            try {
                thread.execute(this::look);
            } catch (Error e) {
                lookPending.set(false);
                throw e;
            }
        }
    }

    private void look() {
        lookPending.set(false);
        try {
            long stored = rocks.getLongProperty("rocksdb.live-sst-files-size")
                    + rocks.getLongProperty("rocksdb.live-blob-file-size");
            if (freedBytes.get() >= Math.max(FREED_BYTES_MIN, stored * GARBAGE_SHARE_MAX)) {
                // The first pass drops the blob files that are all garbage, which costs no copying.
                compact(0);
                if (hasBlobGarbage() && hasRoomToCopy()) {
                    compact(1);
                }
            }
            collect(hasBlobGarbage() ? OLDEST : 0);
        } catch (RocksDBException e) {
            if (!compaction.canceled()) {
                LOG.warn("The room of deleted data could not be given back: {}", e.getMessage());
            }
        }
    }

    /** Rewrites every file. */
    CompletableFuture<Boolean> purge() {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        if (!hasRoomToCopy()) {
                            throw noRoomToPurge();
                        }
                        compact(0);
                        compact(1);
                        collect(0);
                        return true;
                    } catch (RocksDBException e) {
                        throw new CompletionException(e);
                    }
                },
                thread);
    }

    private void compact(double blobShare) throws RocksDBException {
        freedBytes.set(0);
        collect(blobShare);
        rocks.compactRange(rocks.getDefaultColumnFamily(), null, null, compaction);
    }

    private void collect(double share) throws RocksDBException {
        if (share != collectedShare) {
            rocks.setOptions(MutableColumnFamilyOptions.builder()
                    .setEnableBlobGarbageCollection(share > 0)
                    .setBlobGarbageCollectionAgeCutoff(share)
                    .build());
            collectedShare = share;
        }
    }

    private boolean hasBlobGarbage() throws RocksDBException {
        return rocks.getLongProperty("rocksdb.live-blob-file-garbage-size")
                > GARBAGE_SHARE_MAX * rocks.getLongProperty("rocksdb.live-blob-file-size");
    }

    private boolean hasRoomToCopy() throws RocksDBException {
        return Path.of(rocks.getName()).toFile().getUsableSpace()
                > rocks.getLongProperty("rocksdb.live-sst-files-size")
                        + rocks.getLongProperty("rocksdb.live-blob-file-size")
                        - rocks.getLongProperty("rocksdb.live-blob-file-garbage-size");
    }

    /** Breaks a compaction off, and returns once RocksDB is no longer used. */
    @Override
    public void close() {
        compaction.setCanceled(true);
        thread.close();
        compaction.close();
    }
}
