package dev.weir.store;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The embedded store: RocksDB in a data folder that one process owns. */
public final class RocksStore implements Store {
    private static final Logger LOG = LoggerFactory.getLogger(RocksStore.class);

    private final DataFolder folder;
    private final AtomicInteger backups = new AtomicInteger();
    private final AtomicLong filesStamp = new AtomicLong();

    /** Held to commit, recover or close, and taken before {@link #handle}. Guards every field below. */
    private final Lock writer = new ReentrantLock();

    /** Shared by reads, and exclusive to replace {@link #database}, so no read meets freed native memory. */
    private final ReadWriteLock handle = new ReentrantReadWriteLock();

    /** Null once closed, or after a recovery that could not even open it for reading. */
    private @Nullable Database database;

    /** Why commits are refused, or null while they are not. */
    private volatile @Nullable StoreException failure;

    private @Nullable CommitMark mark;
    private long lastCommit;

    /** Set during a commit, so an Error leaves it set. The log may then have a commit that is not counted here. */
    private boolean brokenOff;

    private boolean closed;

    private RocksStore(DataFolder folder) {
        this.folder = folder;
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
        return this.<byte @Nullable []>read(open -> open.get(key));
    }

    @Override
    public List<Entry> scan(byte[] from, byte[] to, int entriesMax, long bytesMax) {
        return read(open -> open.scan(from, to, new Page(entriesMax, bytesMax), null));
    }

    @Override
    public void withSnapshot(SnapshotWork work) throws IOException {
        var snapshot = read(Database::takeSnapshot);
        backups.incrementAndGet();
        try {
            work.read((from, to, entriesMax, bytesMax) -> read(open -> {
                if (!open.has(snapshot)) {
                    throw new StoreException("The store was reopened during the backup. Try again.");
                }
                return open.scan(from, to, new Page(entriesMax, bytesMax), snapshot);
            }));
        } finally {
            backups.decrementAndGet();
            read(open -> {
                open.release(snapshot);
                return true;
            });
        }
    }

    @Override
    public void purge() {
        if (backups.get() > 0) {
            throw new StoreException("A backup is being taken, which holds on to deleted data. Purge once it is done.");
        }
        if (failure != null) {
            throw refusal();
        }
        try {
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
            openVerified();
            makeWritable();
        } catch (IOException | RocksDBException | StoreException e) {
            throw fail(e);
        } finally {
            handle.writeLock().unlock();
            writer.unlock();
        }
    }

    private interface Reading<T extends @Nullable Object> {
        T from(Database open) throws RocksDBException;
    }

    private <T extends @Nullable Object> T read(Reading<T> reading) {
        handle.readLock().lock();
        try {
            return reading.from(database());
        } catch (RocksDBException e) {
            throw Failures.explain("read", folder.path(), e);
        } finally {
            handle.readLock().unlock();
        }
    }

    @Override
    public void commit(Batch batch) {
        writer.lock();
        try {
            if (failure != null || mark == null) {
                throw refusal();
            }
            folder.raiseVersion();
            if (brokenOff) {
                lastCommit = database().lastCommit();
            }
            brokenOff = true;
            database().commit(batch, lastCommit + 1);
            mark.advance(lastCommit + 1);
            lastCommit++;
            brokenOff = false;
        } catch (IOException | RocksDBException e) {
            throw fail(e);
        } finally {
            writer.unlock();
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
            if (failure != null || mark == null) {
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
        openVerified();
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
                openVerified();
                makeWritable();
            } finally {
                handle.writeLock().unlock();
            }
        } catch (IOException | RocksDBException | StoreException e) {
            throw fail(e);
        }
    }

    /** Opens for reading, which changes no file, and only if every acknowledged commit is there. */
    private void openVerified() throws IOException, RocksDBException {
        release();
        long acknowledged = Math.max(lastCommit, readMark());
        folder.syncLogs();
        var opened = Database.openReadOnly(folder.database());
        try {
            long last = opened.lastCommit();
            long count = opened.commitCount();
            if (count < last || last < acknowledged) {
                var detail = "it holds " + Math.min(count, last) + " of " + Math.max(last, acknowledged)
                        + " acknowledged commits";
                throw Failures.damaged(folder.path(), detail, null);
            }
            lastCommit = last;
        } catch (RocksDBException | RuntimeException | Error e) {
            opened.close();
            throw e;
        }
        database = opened;
    }

    private long readMark() throws IOException {
        if (Files.notExists(folder.commitMark())) {
            LOG.warn("{} is missing: going on with the commits that remain", folder.commitMark());
            return 0;
        }
        return CommitMark.read(folder.commitMark());
    }

    /** Follows {@link #openVerified}, and goes back to that state if it fails. */
    private void makeWritable() throws IOException, RocksDBException {
        release();
        try {
            database = Database.openWritable(folder.database());
            if (database.lastCommit() != lastCommit) {
                throw Failures.damaged(folder.path(), "its log changed between two readings", null);
            }
            long count = database.commitCount();
            if (count > lastCommit) {
                // Two commits have had the same number. The numbers catch up, or the surplus would hide a later gap.
                database.commit(new Batch(), count + 1);
                lastCommit = count + 1;
            }
            mark = CommitMark.create(folder.commitMark(), lastCommit);
            failure = null;
        } catch (IOException | RocksDBException | StoreException e) {
            openVerified();
            throw e;
        }
    }

    private void flushAndRelease() {
        try (folder) {
            boolean writable = database != null && failure == null;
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
        try (var _ = mark;
                var _ = database) {
            mark = null;
            database = null;
        }
    }

    private Database database() {
        if (database == null) {
            throw refusal();
        }
        return database;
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
