package dev.weir.cluster.postgres;

import dev.weir.store.Store;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;

/** The table of nodes. Leases run by the database's clock. Every method blocks. */
public final class Registry implements AutoCloseable {
    /** How long a node keeps its partitions without a word. */
    public static final Duration LEASE = Duration.ofSeconds(5);

    private static final String LEASE_END = "clock_timestamp() + interval '" + LEASE.toMillis() + " ms'";

    private final Pool pool;

    /** The tables have to be there. */
    public Registry(StoreUrl url) {
        pool = new Pool(url, "leases", 2, LEASE);
    }

    /** Returns what names the cluster of this database. */
    public UUID storeId() {
        return pool.query("SELECT id FROM weir_store", row -> row.getObject(1, UUID.class))
                .getFirst();
    }

    public void add(UUID node, NodeAddress address, NodeState state) {
        pool.update(
                "INSERT INTO weir_nodes VALUES (?, ?, ?, ?, ?, NULL, -1, " + LEASE_END + ", ?)",
                node,
                address.host(),
                address.clusterPort(),
                address.peerPort(),
                state.word(),
                Store.FORMAT_VERSION);
    }

    /** Returns false if the lease had run out, and another node has ended it. */
    public boolean renew(UUID node, NodeState state, long shelfVersion) {
        String sql =
                "UPDATE weir_nodes SET state = ?, up_since = CASE WHEN ? THEN coalesce(up_since, clock_timestamp()) END,"
                        + " shelf_version = ?, lease_until = " + LEASE_END + " WHERE id = ?";
        return pool.update(sql, state.word(), state == NodeState.UP, shelfVersion, node) > 0;
    }

    /** Marks a node as up, and returns true, unless another is. */
    public boolean found(UUID node) {
        return pool.query("SELECT weir_found(?)", row -> row.getBoolean(1), node)
                .getFirst();
    }

    /** Lets others claim partitions without waiting for the node's lease, but for locked ones. Returns how many. */
    public int release(UUID node, Set<Integer> partitions) {
        return pool.update(
                "UPDATE weir_partitions SET node = NULL WHERE number IN (SELECT number FROM weir_partitions WHERE node = ? AND number = ANY (?) FOR UPDATE SKIP LOCKED)",
                node,
                Pool.array(partitions));
    }

    /** Ends the lease of a node that has stopped serving its partitions. If its row is locked, the lease runs out instead. */
    public void remove(UUID node) {
        pool.update(
                "DELETE FROM weir_nodes WHERE id IN (SELECT id FROM weir_nodes WHERE id = ? FOR UPDATE SKIP LOCKED)",
                node);
    }

    public Roster read() {
        List<Roster.Holding> partitions = pool.query(
                "SELECT epoch, node FROM weir_partitions ORDER BY number",
                row -> new Roster.Holding(row.getLong(1), row.getObject(2, UUID.class)));
        List<Roster.Node> nodes = pool.query(
                "SELECT id, host, cluster_port, peer_port, state, shelf_version FROM weir_nodes WHERE lease_until > clock_timestamp() ORDER BY up_since, id",
                row -> new Roster.Node(
                        row.getObject(1, UUID.class),
                        new NodeAddress(row.getString(2), row.getInt(3), row.getInt(4)),
                        NodeState.valueOf(row.getString(5).toUpperCase(Locale.ROOT)),
                        row.getLong(6)));
        return new Roster(nodes, partitions);
    }

    @Override
    public void close() {
        pool.close();
    }
}
