package dev.weir.cluster.postgres;

import dev.weir.store.Pages;
import dev.weir.store.Store;
import dev.weir.store.StoreException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** Copies another store or a backup into an empty database, key for key, so that every offset and token stays valid. */
public final class Import {

    private Import() {}

    /** Returns how many records there were. It is one transaction, so an import that is cut off can be run again. */
    public static long copy(Pages source, StoreUrl target) {
        try (Pool pool = new Pool(target, "import", 1, Duration.ofMinutes(10))) {
            return pool.inTransaction(connection -> {
                Migrations.apply(connection, target);
                requireUnused(connection, target);
                long count = 0;
                for (List<Store.Entry> page = source.next(); !page.isEmpty(); page = source.next()) {
                    count += Pool.update(
                            connection,
                            "INSERT INTO weir_entries SELECT * FROM unnest(?, ?)",
                            page.stream().map(Store.Entry::key).toArray(byte[][]::new),
                            page.stream().map(Store.Entry::value).toArray(byte[][]::new));
                }
                return count;
            });
        }
    }

    private static void requireUnused(Connection connection, StoreUrl target) throws SQLException {
        // A node that starts meanwhile cannot claim anything.
        Pool.update(connection, "LOCK TABLE weir_partitions IN EXCLUSIVE MODE");
        String used =
                "SELECT EXISTS (SELECT FROM weir_entries) OR EXISTS (SELECT FROM weir_nodes WHERE lease_until > clock_timestamp())";
        if (Pool.query(connection, used, row -> row.getBoolean(1)).getFirst()) {
            throw new StoreException(
                    "The database " + target
                            + " has been used by Weir, so nothing was copied. Name a new one, and import before you start a node on it.");
        }
    }
}
