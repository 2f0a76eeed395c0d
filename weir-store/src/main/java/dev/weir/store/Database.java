package dev.weir.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocksdb.FlushOptions;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.Slice;
import org.rocksdb.Snapshot;
import org.rocksdb.WriteBatch;

/** One opening of RocksDB. A call during or after {@link #close} would crash the JVM: the owner rules that out. */
final class Database implements AutoCloseable {
    private final RocksSettings settings;
    private final RocksDB rocks;
    private final Reclaimer reclaimer;
    private final Set<Snapshot> snapshots =
            Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));

    private interface Opener {
        RocksDB open(RocksSettings settings) throws RocksDBException;
    }

    private Database(Opener opener) throws RocksDBException {
        settings = new RocksSettings();
        RocksDB opened = null;
        try {
            opened = opener.open(settings);
            reclaimer = new Reclaimer(opened);
            rocks = opened;
        } catch (RocksDBException | RuntimeException | Error e) {
            // One that stayed open would keep its lock, and so keep every later opening out.
            if (opened != null) {
                opened.close();
            }
            settings.close();
            throw e;
        }
    }

    static void create(Path path) throws RocksDBException {
        new Database(settings -> RocksDB.open(settings.options.setCreateIfMissing(true), path.toString())).close();
    }

    /** Replays the log into memory and changes no file. */
    static Database openReadOnly(Path path) throws RocksDBException {
        return new Database(settings -> RocksDB.openReadOnly(settings.options, path.toString()));
    }

    /** Moves the readable part of the log into tables and deletes the log, with any evidence of damage in it. */
    static Database openWritable(Path path) throws RocksDBException {
        return new Database(settings -> RocksDB.open(settings.options, path.toString()));
    }

    /** The number of the newest commit that is present; the first is 1. */
    long lastCommit() throws RocksDBException {
        return counter(Keys.LAST_COMMIT);
    }

    /** How many commits are present. */
    long commitCount() throws RocksDBException {
        return counter(Keys.COMMIT_COUNT);
    }

    byte @Nullable [] get(byte[] key) throws RocksDBException {
        return rocks.get(Keys.stored(key));
    }

    Snapshot takeSnapshot() {
        var snapshot = rocks.getSnapshot();
        snapshots.add(snapshot);
        return snapshot;
    }

    /** A snapshot does not outlive its opening. */
    boolean has(Snapshot snapshot) {
        return snapshots.contains(snapshot);
    }

    void release(Snapshot snapshot) {
        if (snapshots.remove(snapshot)) {
            rocks.releaseSnapshot(snapshot);
        }
    }

    Reclaimer reclaimer() {
        return reclaimer;
    }

    /** Takes the entries of a scan. */
    @FunctionalInterface
    interface Visitor {
        /** Returns whether the scan goes on. */
        boolean visit(byte[] key, byte[] value) throws IOException, RocksDBException;
    }

    /** The keys are as RocksDB holds them. */
    void scan(byte[] from, byte[] to, @Nullable Snapshot snapshot, Visitor visitor)
            throws IOException, RocksDBException {
        if (Arrays.compareUnsigned(from, to) >= 0) {
            return;
        }
        try (var end = new Slice(to);
                var options = new ReadOptions().setIterateUpperBound(end).setSnapshot(snapshot);
                var iterator = rocks.newIterator(options)) {
            iterator.seek(from);
            while (iterator.isValid() && visitor.visit(iterator.key(), iterator.value())) {
                iterator.next();
            }
            // An iterator that meets damage just ends; only this tells that from the end of the range.
            iterator.status();
        }
    }

    void commit(List<CommitEncoder.Records> group, long commitNumber) throws RocksDBException {
        reclaimer.adjust();
        try (var encoded = new WriteBatch(CommitEncoder.join(group, commitNumber))) {
            rocks.write(settings.synced, encoded);
        }
    }

    /** Moves the log into tables, so that the next opening has nothing to replay. */
    void flush() throws RocksDBException {
        try (var options = new FlushOptions().setWaitForFlush(true).setAllowWriteStall(true)) {
            rocks.flush(options);
        }
    }

    @Override
    public void close() {
        reclaimer.close();
        List.copyOf(snapshots).forEach(this::release);
        rocks.close();
        settings.close();
    }

    private long counter(byte[] key) throws RocksDBException {
        var value = rocks.get(key);
        return value == null
                ? 0
                : ByteBuffer.wrap(value).order(ByteOrder.LITTLE_ENDIAN).getLong();
    }
}
