package dev.weir.store;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A folder's RocksDB through all its openings. It numbers the commits, and opens only if every acknowledged one is there.
 * The owner lets one thread at a time commit, and keeps all others out while it opens or closes.
 */
final class VerifiedDatabase implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(VerifiedDatabase.class);

    private final DataFolder folder;
    private @Nullable Database database;
    private @Nullable CommitMark mark;
    private long lastCommit;

    /** Set during a commit, so an Error leaves it set. The log may then have a commit that is not counted here. */
    private boolean brokenOff;

    VerifiedDatabase(DataFolder folder) {
        this.folder = folder;
    }

    /** Returns null once closed, or after an opening that failed even for reading. */
    @Nullable
    Database opened() {
        return database;
    }

    boolean isWritable() {
        return mark != null;
    }

    void commit(List<CommitEncoder.Records> group) throws IOException, RocksDBException {
        Database open = requireNonNull(database);
        if (brokenOff) {
            lastCommit = open.lastCommit();
        }
        brokenOff = true;
        open.commit(group, lastCommit + 1);
        requireNonNull(mark).advance(lastCommit + 1);
        lastCommit++;
        brokenOff = false;
    }

    /** Changes no file. */
    void openForReading() throws IOException, RocksDBException {
        close();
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

    /** Follows {@link #openForReading}, and goes back to that state if it fails. */
    void makeWritable() throws IOException, RocksDBException {
        close();
        try {
            database = Database.openWritable(folder.database());
            if (database.lastCommit() != lastCommit) {
                throw Failures.damaged(folder.path(), "its log changed between two readings", null);
            }
            long count = database.commitCount();
            if (count > lastCommit) {
                // Two commits have had the same number. The numbers catch up, or the surplus would hide a later gap.
                database.commit(List.of(), count + 1);
                lastCommit = count + 1;
            }
            mark = CommitMark.create(folder.commitMark(), lastCommit);
        } catch (IOException | RocksDBException | StoreException e) {
            openForReading();
            throw e;
        }
    }

    /** It can be opened again. */
    @Override
    public void close() throws IOException {
        try (var _ = mark;
                var _ = database) {
            mark = null;
            database = null;
        }
    }
}
