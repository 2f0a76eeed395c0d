package dev.weir.cluster.postgres;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Partition;
import dev.weir.engine.journal.Entry;
import dev.weir.server.Cluster;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The store in PostgreSQL. It reads everything, and writes the partitions that it has claimed for as long as their
 * epochs are unchanged. After a failed commit, the partitions in it have to be claimed again: that succeeds only once
 * the commit is no longer running, and fences it off if it has yet to arrive.
 */
public final class PostgresStore implements Store {
    private static final Logger LOG = LoggerFactory.getLogger(PostgresStore.class);
    private static final int READERS = 8;
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final long NO_EPOCH = -1;

    /** How long a commit waits for a row before it leaves that row's partition out. */
    private static final String LOCK_TIMEOUT = "100ms";

    private static final String NO_LOCK_TIMEOUT = "0";

    private final StoreUrl url;
    private final Pool readers;
    private final Pool writer;

    // Guarded by this.
    private final long[] epochs = new long[Partition.COUNT];
    private final Set<Integer> inDoubt = new TreeSet<>();
    /** Rows that have held up a commit. Their partitions are not claimed while they would do so again. */
    private List<byte[]> lockedKeys = List.of();

    private UUID claimant = new UUID(0, 0);

    private PostgresStore(StoreUrl url) {
        this.url = url;
        Arrays.fill(epochs, NO_EPOCH);
        readers = new Pool(url, "reads", READERS, PATIENCE);
        try {
            writer = new Pool(url, "commits", Cluster.COMMITS_AT_ONCE, PATIENCE);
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

    /** Raises the epochs of those partitions that no other node has a lease on and no lock holds up, and returns them. */
    public synchronized Map<Integer, Long> claim(UUID node, Set<Integer> partitions) {
        claimant = node;
        lockedKeys = lockedAmong(lockedKeys.stream());
        Map<Integer, Long> claimed = new TreeMap<>();
        writer.query(
                        "SELECT number, epoch FROM weir_claim(?, ?)",
                        row -> Map.entry(row.getInt(1), row.getLong(2)),
                        node,
                        Pool.array(unlocked(partitions)))
                .forEach(each -> claimed.put(each.getKey(), each.getValue()));
        claimed.forEach((number, epoch) -> epochs[number] = epoch);
        inDoubt.removeAll(claimed.keySet());
        return claimed;
    }

    private List<byte[]> lockedAmong(Stream<byte[]> keys) {
        return NetChanges.slices(keys).stream()
                .flatMap(
                        some -> writer
                                .query("SELECT weir_locked(?)", row -> row.getBytes(1), (Object)
                                        some.toArray(byte[][]::new))
                                .stream())
                .toList();
    }

    private synchronized Set<Integer> unlocked(Set<Integer> partitions) {
        Set<Integer> free = new TreeSet<>(partitions);
        lockedKeys.forEach(key -> free.remove(NetChanges.partitionOf(key)));
        return free;
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        List<Entry> found = scan(key, Arrays.copyOf(key, key.length + 1), 1, 1);
        return found.isEmpty() ? null : found.getFirst().value();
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
    public void commit(Batch batch) {
        NetChanges changes = new NetChanges(batch);
        Set<Integer> fenced = new TreeSet<>(changes.partitions);
        try {
            fenced.removeAll(applyPastLocks(changes));
        } catch (StoreException e) {
            synchronized (this) {
                forget(changes.partitions);
                inDoubt.addAll(changes.partitions);
            }
            throw e;
        }
        if (!fenced.isEmpty()) {
            // What comes after changes that were left out must not be stored either.
            forget(fenced);
            throw new FencedException(fenced);
        }
    }

    private synchronized void forget(Set<Integer> partitions) {
        partitions.forEach(number -> epochs[number] = NO_EPOCH);
    }

    /** Returns the partitions whose changes were applied. */
    private Set<Integer> applyPastLocks(NetChanges changes) {
        try {
            return apply(changes.steps(), changes.partitions, LOCK_TIMEOUT);
        } catch (StoreException e) {
            if (!Pool.isLockTimeout(e.getCause())) {
                throw e;
            }
        }
        // Only its own keys, since those of another partition may be locked by another commit of this node.
        List<byte[]> locked = lockedAmong(changes.keys());
        if (!locked.isEmpty()) {
            LOG.warn(
                    "Another transaction has locked rows of weir_entries. The partitions {} are not served until it ends",
                    locked.stream().map(NetChanges::partitionOf).distinct().toList());
            synchronized (this) {
                lockedKeys = Stream.concat(lockedKeys.stream(), locked.stream()).toList();
            }
        }
        // Any other lock, such as one on the whole table, is everybody's to wait for.
        return apply(changes.steps(), unlocked(changes.partitions), NO_LOCK_TIMEOUT);
    }

    private Set<Integer> apply(List<NetChanges.Step> steps, Set<Integer> partitions, String lockTimeout) {
        Pool.Work<Set<Integer>> work = connection -> {
            // The first step locks the partitions that it returns, and no later one may add to them.
            Set<Integer> held = partitions;
            for (NetChanges.Step step : steps) {
                held = Set.copyOf(Pool.query(
                        connection,
                        "SELECT unnest(weir_commit(?, ?, ?, ?, ?, ?)) FROM set_config('lock_timeout', ?, true)",
                        row -> row.getInt(1),
                        step.arguments(epochsOf(held), lockTimeout)));
            }
            return held;
        };
        return steps.size() == 1
                ? writer.run(work)
                : writer.inTransaction(connection -> {
                    // A node that freezes between two steps must not keep its partitions locked.
                    Pool.update(
                            connection, "SET LOCAL idle_in_transaction_session_timeout = " + Registry.LEASE.toMillis());
                    return work.run(connection);
                });
    }

    private synchronized long[] epochsOf(Set<Integer> partitions) {
        long[] checked = new long[Partition.COUNT];
        Arrays.fill(checked, NO_EPOCH);
        partitions.forEach(number -> checked[number] = epochs[number]);
        return checked;
    }

    /** Removes some of the rows that a commit has only marked as deleted, of any node. Returns whether there were any. */
    public boolean sweep() {
        return readers.query("SELECT weir_sweep()", row -> row.getBoolean(1)).getFirst();
    }

    @Override
    public void putIfAbsent(byte[] key, byte[] value) {
        writer.update("INSERT INTO weir_entries VALUES (?, ?) ON CONFLICT (key) DO NOTHING", key, value);
    }

    @Override
    public synchronized void recover() {
        claim(claimant, Set.copyOf(inDoubt));
        if (!inDoubt.isEmpty()) {
            throw new StoreException("The partitions " + inDoubt + " are locked, or another node has them.");
        }
    }

    @Override
    public void close() {
        readers.close();
        writer.close();
    }
}
