package dev.weir.cluster.postgres;

import dev.weir.store.Store;
import dev.weir.store.StoreException;
import java.time.Duration;

/** Changes a database that no node is using. */
public final class IdleDatabase {
    private IdleDatabase() {}

    public static void putIfAbsent(StoreUrl target, Store.Entry entry) {
        try (Pool pool = new Pool(target, "hold", 1, Duration.ofMinutes(1))) {
            var _ = pool.inTransaction(connection -> {
                if (!Pool.query(connection, "SELECT to_regclass('weir_entries') IS NOT NULL", row -> row.getBoolean(1))
                        .getFirst()) {
                    throw new StoreException("The database " + target + " has no data of Weir's. Check its name.");
                }
                Migrations.apply(connection, target);
                // A node that starts meanwhile cannot claim anything.
                Pool.update(connection, "LOCK TABLE weir_partitions IN EXCLUSIVE MODE");
                String used = "SELECT EXISTS (SELECT FROM weir_nodes WHERE lease_until > clock_timestamp())";
                if (Pool.query(connection, used, row -> row.getBoolean(1)).getFirst()) {
                    throw new StoreException("A node is using the database " + target
                            + ", so nothing was changed. Stop all nodes, and wait until their leases have run out.");
                }
                return Pool.update(
                        connection,
                        "INSERT INTO weir_entries VALUES (?, ?) ON CONFLICT DO NOTHING",
                        entry.key(),
                        entry.value());
            });
        }
    }
}
