package dev.weir.store;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.Snapshot;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The embedded store: RocksDB in a data folder that one process owns. */
public final class RocksStore implements Store {
    private static final Logger LOG = LoggerFactory.getLogger(RocksStore.class);

    private final DataFolder folder;
    private final AtomicInteger backups = new AtomicInteger();
    private final AtomicLong filesStamp = new AtomicLong();

    private final VerifiedDatabase rocks;
    private final PayloadFiles payloads;
    private final PayloadCollector collector;
    private final WriteQueue queue = new WriteQueue(this::writeLog);

    /**
     * Shared by commits, and exclusive to recover or close. It is taken before {@link #handle}. Every field below is changed
     * either under its exclusive hold, or by the one commit that writes the log.
     */
    private final ReadWriteLock writers = new ReentrantReadWriteLock();

    private final Lock writer = writers.writeLock();

    /** Shared by reads, and exclusive to open or close {@link #rocks}, so no read meets freed native memory. */
    private final ReadWriteLock handle = new ReentrantReadWriteLock();

    /** Why commits are refused, or null while they are not. */
    private volatile @Nullable StoreException failure;

    private boolean closed;

    private RocksStore(DataFolder folder) {
        this.folder = folder;
        this.rocks = new VerifiedDatabase(folder);
        this.payloads = new PayloadFiles(folder);
        this.collector = new PayloadCollector(payloads, new Collected());
    }

    /**
     * Opens the data folder, or creates it if it is missing or empty. On a full disk the store opens for reading, as if
     * a commit had just failed.
     *
     * @throws StoreDamagedException if acknowledged commits are missing; the folder is left as it was
     * @throws StoreException if the folder is in use, of a newer format, not Weir's, or not accessible
     */
    public static RocksStore open(Path folder) {
        var path = folder.toAbsolutePath();
        try {
            var store = new RocksStore(DataFolder.open(path));
            try {
                store.load();
                return store;
            } catch (IOException | RocksDBException | RuntimeException e) {
                store.close();
                throw e;
            }
        } catch (IOException | RocksDBException e) {
            throw Failures.explain("open", path, e);
        }
    }

    /** Makes a new data folder with these entries, and returns how many there were. If that is cut off, the folder is refused. */
    public static long restore(Path folder, Pages source) {
        var path = folder.toAbsolutePath();
        if (DataFolder.exists(path)) {
            throw new StoreException("The folder " + path + " holds data already. Restore into a new or empty one.");
        }
        try (var store = open(path)) {
            store.folder.markRestoring(true);
            long count = 0;
            for (var page = source.next(); !page.isEmpty(); page = source.next()) {
                var batch = new Batch();
                page.forEach(entry -> batch.put(entry.key(), entry.value()));
                store.commit(batch);
                count += page.size();
            }
            store.folder.markRestoring(false);
            return count;
        } catch (IOException e) {
            throw Failures.explain("restore into", path, e);
        }
    }

    /** Like {@link #open}, but refuses to create anything. */
    public static RocksStore openExisting(Path folder) {
        if (!DataFolder.exists(folder)) {
            throw new StoreException(
                    "There is no Weir data folder at " + folder.toAbsolutePath() + ". Check the path.");
        }
        return open(folder);
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        return this.<byte @Nullable []>read(open -> {
            byte[] stored = open.get(key);
            try (var reader = payloads.reader()) {
                return stored == null ? null : reader.resolve(stored);
            }
        });
    }

    @Override
    public List<Entry> scan(byte[] from, byte[] to, int entriesMax, long bytesMax) {
        return read(open -> scan(open, from, to, new Page(entriesMax, bytesMax), null));
    }

    private List<Entry> scan(Database open, byte[] from, byte[] to, Page page, @Nullable Snapshot snapshot)
            throws IOException, RocksDBException {
        try (var reader = payloads.reader()) {
            open.scan(Keys.stored(from), Keys.stored(to), snapshot, (key, value) -> {
                page.add(Keys.user(key), reader.resolve(value));
                return !page.isFull();
            });
        }
        return page.entries();
    }

    @Override
    public void withSnapshot(SnapshotWork work) throws IOException {
        // Whoever is about to delete a payload file either sees this backup, or has moved its values before the
        // snapshot.
        backups.incrementAndGet();
        try {
            readAndRelease(read(Database::takeSnapshot), work);
        } finally {
            backups.decrementAndGet();
            collector.backupEnded();
        }
    }

    private void readAndRelease(Snapshot snapshot, SnapshotWork work) throws IOException {
        try {
            work.read((from, to, entriesMax, bytesMax) -> read(open -> {
                if (!open.has(snapshot)) {
                    throw new StoreException("The store was reopened during the backup. Try again.");
                }
                return scan(open, from, to, new Page(entriesMax, bytesMax), snapshot);
            }));
        } finally {
            read(open -> {
                open.release(snapshot);
                return true;
            });
        }
    }

    @Override
    public void purge() {
        if (backups.get() > 0) {
            throw Reclaimer.noPurgeDuringBackup();
        }
        if (failure != null) {
            throw refusal();
        }
        try {
            collector.purge().join();
            read(open -> open.reclaimer().purge()).join();
        } catch (CompletionException e) {
            throw Failures.explain("rewrite", folder.path(), (Exception) requireNonNull(e.getCause()));
        }
        // Logs that are kept to be written over can be deleted only while RocksDB is closed.
        writer.lock();
        handle.writeLock().lock();
        try {
            if (failure != null || closed) {
                throw refusal();
            }
            database().flush();
            release();
            folder.deleteLogs();
            rocks.openForReading();
            makeWritable();
        } catch (IOException | RocksDBException | StoreException e) {
            throw fail(e);
        } finally {
            handle.writeLock().unlock();
            writer.unlock();
        }
    }

    private interface Reading<T extends @Nullable Object> {
        T from(Database open) throws IOException, RocksDBException;
    }

    private <T extends @Nullable Object> T read(Reading<T> reading) {
        handle.readLock().lock();
        try {
            while (true) {
                long deletions = payloads.deletions();
                try {
                    return reading.from(database());
                } catch (StoreDamagedException e) {
                    if (deletions == payloads.deletions()) {
                        throw e;
                    }
                }
            }
        } catch (IOException | RocksDBException e) {
            throw Failures.explain("read", folder.path(), e);
        } finally {
            handle.readLock().unlock();
        }
    }

    @Override
    public void commit(Batch batch) {
        long payloadBytes = commit(batch.changes(), List.of());
        if (batch.freedBytes() > 0) {
            read(open -> {
                open.reclaimer().freed(batch.freedBytes());
                return true;
            });
        }
        collector.committed(batch.freedBytes(), payloadBytes);
    }

    /** Returns how much has gone to a payload file. */
    private long commit(List<Batch.Change> changes, List<Batch.Change> own) {
        writers.readLock().lock();
        try {
            if (failure != null || !rocks.isWritable()) {
                throw refusal();
            }
            folder.raiseVersion();
            var split = PayloadSplit.of(changes, payloads);
            if (!queue.write(CommitEncoder.encode(split.changes(), own.isEmpty() ? split.own() : own))) {
                throw failure != null ? refusal() : new StoreException("An error has broken a commit off.");
            }
            return split.payloadBytes();
        } catch (IOException e) {
            throw fail(e);
        } finally {
            writers.readLock().unlock();
        }
    }

    private void writeLog(List<CommitEncoder.Records> group) {
        if (failure != null) {
            throw refusal();
        }
        try {
            rocks.commit(group);
        } catch (IOException | RocksDBException e) {
            throw fail(e);
        }
    }

    /** RocksDB's Java binding cannot resume after a failed write, so this reopens it. Reads wait for that. */
    @Override
    public void recover() {
        writer.lock();
        try {
            if (closed || failure instanceof StoreDamagedException) {
                throw refusal();
            }
            if (failure != null || !rocks.isWritable()) {
                reload();
            }
        } finally {
            writer.unlock();
        }
    }

    /** RocksDB holds commits back while its compactions are behind, and only its files show that those get on. */
    @Override
    public boolean isWriting() {
        long stamp = 0;
        File[] files = folder.database().toFile().listFiles((_, name) -> !name.startsWith("LOG"));
        for (File file : files == null ? new File[0] : files) {
            stamp += file.length() + file.lastModified();
        }
        return filesStamp.getAndSet(stamp) != stamp;
    }

    @Override
    public void close() {
        collector.close();
        writer.lock();
        handle.writeLock().lock();
        try {
            if (!closed) {
                closed = true;
                flushAndRelease();
            }
        } finally {
            handle.writeLock().unlock();
            writer.unlock();
        }
    }

    private void load() throws IOException, RocksDBException {
        rocks.openForReading();
        try {
            folder.requireRoom();
            makeWritable();
        } catch (IOException | RocksDBException | StoreException e) {
            var cause = fail(e);
            if (cause instanceof StoreDamagedException) {
                throw cause;
            }
            LOG.warn("Serving reads only. {}", cause.getMessage());
        }
    }

    private void reload() {
        try {
            folder.requireRoom();
            handle.writeLock().lock();
            try {
                rocks.openForReading();
                makeWritable();
            } finally {
                handle.writeLock().unlock();
            }
        } catch (IOException | RocksDBException | StoreException e) {
            throw fail(e);
        }
    }

    private void makeWritable() throws IOException, RocksDBException {
        // A commit that failed may refer to the current payload file, so the next one starts another.
        payloads.close();
        rocks.makeWritable();
        failure = null;
    }

    private void flushAndRelease() {
        try (folder) {
            boolean writable = rocks.opened() != null && failure == null;
            try {
                if (writable) {
                    database().flush();
                }
            } finally {
                release();
            }
            if (writable) {
                folder.deleteLogs();
            }
        } catch (IOException | RocksDBException e) {
            // Every commit is in the synced log already, so this only makes the next start slower.
            LOG.warn("{}", Failures.explain("close", folder.path(), e).getMessage());
        }
    }

    private void release() throws IOException {
        try (payloads) {
            rocks.close();
        }
    }

    /** The store as its {@link PayloadCollector} uses it. */
    private final class Collected implements PayloadCollector.Host {
        @Override
        public List<PayloadCollector.Live> liveIn(int file) {
            return read(open -> PayloadIndex.liveIn(open, file));
        }

        @Override
        public void finish(int file) throws IOException {
            writer.lock();
            try {
                if (failure != null) {
                    // The commit that failed may yet turn out to refer to the file.
                    throw refusal();
                }
                payloads.finish(file);
            } finally {
                writer.unlock();
            }
        }

        @Override
        public void move(List<PayloadCollector.Live> values) throws IOException {
            List<Batch.Change> copies = new ArrayList<>();
            try (var reader = payloads.reader()) {
                for (var value : values) {
                    copies.add(new Batch.Put(value.key(), reader.read(value.ref())));
                }
            }
            writer.lock();
            try {
                List<Batch.Change> unchanged = new ArrayList<>();
                for (int i = 0; i < values.size(); i++) {
                    var value = values.get(i);
                    if (read(open -> value.ref().equals(PayloadRef.of(open.get(value.key()))))) {
                        unchanged.add(copies.get(i));
                    }
                }
                var _ = commit(unchanged, List.of());
            } finally {
                writer.unlock();
            }
        }

        @Override
        public boolean delete(int file) throws IOException {
            if (backups.get() > 0) {
                return false;
            }
            // The file goes first, since a full disk takes no commit. Records without a file name no live value.
            payloads.delete(file);
            var _ = commit(
                    List.of(), List.of(new Batch.DeleteRange(PayloadIndex.start(file), PayloadIndex.start(file + 1))));
            return true;
        }

        @Override
        public long usableBytes() {
            return folder.path().toFile().getUsableSpace();
        }
    }

    private Database database() {
        Database open = rocks.opened();
        if (open == null) {
            throw refusal();
        }
        return open;
    }

    private StoreException fail(Exception cause) {
        var explained = Failures.explain("write to", folder.path(), cause);
        failure = explained;
        return explained;
    }

    private StoreException refusal() {
        var cause = failure;
        if (closed || cause == null) {
            return new StoreException("The store in " + folder.path() + " is closed.");
        }
        var message = String.valueOf(cause.getMessage());
        return cause instanceof StoreDamagedException
                ? new StoreDamagedException(message, cause)
                : new StoreException(message, cause);
    }
}
