package dev.weir.cluster.postgres;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Partition;
import dev.weir.store.Batch;
import dev.weir.store.FencedException;
import dev.weir.store.Store;
import dev.weir.store.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The store in PostgreSQL. It reads everything, and writes the partitions that it has claimed for as long as their
 * epochs are unchanged. After a failed commit, the partitions in it have to be claimed again: that waits for the commit
 * if it is still running, and fences it off if it has yet to arrive.
 */
public final class PostgresStore implements Store {
    private static final int READERS = 8;
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final long NO_EPOCH = -1;

    private final StoreUrl url;
    private final Pool readers;
    private final Pool writer;

    // Guarded by this.
    private final long[] epochs = new long[Partition.COUNT];
    private final Set<Integer> inDoubt = new TreeSet<>();
    private UUID claimant = new UUID(0, 0);

    private PostgresStore(StoreUrl url) {
        this.url = url;
        Arrays.fill(epochs, NO_EPOCH);
        readers = new Pool(url, "reads", READERS, PATIENCE);
        try {
            writer = new Pool(url, "commits", 1, PATIENCE);
        } catch (StoreException e) {
            readers.close();
            throw e;
        }
    }

    /**
     * Creates or migrates the tables, and connects.
     *
     * @throws StoreException if the database cannot be reached, is of a newer Weir, or is in use by an earlier one; it is
     *     then left as it was
     */
    public static PostgresStore open(StoreUrl url) {
        Migrations.apply(url);
        return new PostgresStore(url);
    }

    /** Raises the epochs of those partitions that no other node has a lease on, and returns them. */
    public synchronized Map<Integer, Long> claim(UUID node, Set<Integer> partitions) {
        claimant = node;
        Map<Integer, Long> claimed = new TreeMap<>();
        writer.query(
                        "SELECT number, epoch FROM weir_claim(?, ?)",
                        row -> Map.entry(row.getInt(1), row.getLong(2)),
                        node,
                        Pool.array(partitions))
                .forEach(each -> claimed.put(each.getKey(), each.getValue()));
        claimed.forEach((number, epoch) -> epochs[number] = epoch);
        inDoubt.removeAll(partitions);
        return claimed;
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        List<byte[]> found =
                readers.query("SELECT content FROM weir_entries WHERE key = ?", row -> row.getBytes(1), (Object) key);
        return found.isEmpty() ? null : found.getFirst();
    }

    @Override
    public List<Entry> scan(byte[] from, byte[] to, int entriesMax, long bytesMax) {
        return readers.run(connection -> scan(connection, from, to, entriesMax, bytesMax));
    }

    private static List<Entry> scan(Connection connection, byte[] from, byte[] to, int entriesMax, long bytesMax)
            throws SQLException {
        return Pool.query(
                connection,
                "SELECT * FROM weir_range(?, ?, ?, ?)",
                row -> new Entry(row.getBytes(1), row.getBytes(2)),
                from,
                to,
                entriesMax,
                bytesMax);
    }

    @Override
    public void withSnapshot(SnapshotWork work) throws IOException {
        try (Pool pool = new Pool(url, "backup", 1, PATIENCE)) {
            pool.inTransaction(connection -> {
                Pool.update(connection, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
                try {
                    work.read((from, to, entriesMax, bytesMax) ->
                            pool.explaining(() -> scan(connection, from, to, entriesMax, bytesMax)));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                return true;
            });
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
    }

    @Override
    public synchronized void commit(Batch batch) {
        NetChanges changes = new NetChanges(batch);
        long[] checked = new long[Partition.COUNT];
        Arrays.fill(checked, NO_EPOCH);
        changes.partitions.forEach(number -> checked[number] = epochs[number]);
        Set<Integer> fenced = new TreeSet<>(changes.partitions);
        try {
            writer.query(
                            "SELECT unnest(weir_commit(?, ?, ?, ?, ?, ?))",
                            row -> row.getInt(1),
                            changes.arguments(checked))
                    .forEach(fenced::remove);
        } catch (StoreException e) {
            changes.partitions.forEach(number -> epochs[number] = NO_EPOCH);
            inDoubt.addAll(changes.partitions);
            throw e;
        }
        if (!fenced.isEmpty()) {
            throw new FencedException(fenced);
        }
    }

    @Override
    public void putIfAbsent(byte[] key, byte[] value) {
        writer.update("INSERT INTO weir_entries VALUES (?, ?) ON CONFLICT (key) DO NOTHING", key, value);
    }

    @Override
    public synchronized void recover() {
        claim(claimant, Set.copyOf(inDoubt));
    }

    @Override
    public void close() {
        readers.close();
        writer.close();
    }
}
