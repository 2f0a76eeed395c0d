package dev.weir.cluster.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.store.Store;
import dev.weir.store.StoreException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings a database's tables up to date. */
final class Migrations {
    private static final Logger LOG = LoggerFactory.getLogger(Migrations.class);

    /** A script that has been released never changes. */
    private static final List<String> SCRIPTS =
            List.of("1-tables.sql", "2-views.sql", "3-format-2.sql", "4-locks-and-deletions.sql", "5-tails.sql");

    /** "weir" in ASCII. */
    private static final long LOCK = 0x77656972;

    private static final String FORMAT = "SELECT format_version FROM weir_store";

    private Migrations() {}

    /** Nodes that start together take turns, and one that dies leaves nothing half done. */
    static void apply(StoreUrl url) {
        try (Pool pool = new Pool(url, "migration", 1, Duration.ofMinutes(10))) {
            pool.inTransaction(connection -> {
                // A node that freezes here must not hold up the start of all others.
                Pool.update(connection, "SET LOCAL idle_in_transaction_session_timeout = '30s'");
                apply(connection, url);
                return true;
            });
        }
    }

    /** The same, as part of a transaction. */
    static void apply(Connection connection, StoreUrl url) throws SQLException {
        Pool.query(connection, "SELECT pg_advisory_xact_lock(?)", _ -> true, LOCK);
        int applied = requireUsable(connection, url);
        if (applied > 0 && number(connection, FORMAT) < Store.FORMAT_VERSION) {
            raiseFormat(connection, url);
        }
        for (int version = applied + 1; version <= SCRIPTS.size(); version++) {
            run(connection, SCRIPTS.get(version - 1));
            Pool.update(
                    connection,
                    "INSERT INTO weir_migrations (version, name) VALUES (?, ?)",
                    version,
                    SCRIPTS.get(version - 1));
        }
        if (applied == 0) {
            Pool.update(connection, "INSERT INTO weir_store VALUES (?)", Store.FORMAT_VERSION);
        }
    }

    /**
     * Refuses while a node of the earlier format has a lease. One that is only suspended loses its row and its epochs
     * here, and the tables let it neither register again nor read.
     */
    private static void raiseFormat(Connection connection, StoreUrl url) throws SQLException {
        // A node that was killed a moment ago still has its lease. One that lives renews it meanwhile.
        Pool.query(
                connection,
                "SELECT pg_sleep(least(?, greatest(0, extract(epoch FROM max(lease_until) - clock_timestamp())))) FROM weir_nodes",
                _ -> true,
                Registry.LEASE.toSeconds());
        lock(connection, url, "weir_nodes");
        int alive =
                number(connection, "SELECT count(*)::integer FROM weir_nodes WHERE lease_until > clock_timestamp()");
        if (alive > 0) {
            throw new StoreException(
                    "The database " + url + " is in use by " + alive + (alive == 1 ? " node" : " nodes")
                            + " of an earlier Weir, which cannot read format version " + Store.FORMAT_VERSION
                            + ". Nothing was changed. Stop all of those nodes, and then start the new ones.");
        }
        lock(connection, url, "weir_partitions, weir_entries");
        Pool.update(connection, "DELETE FROM weir_nodes");
        Pool.update(connection, "UPDATE weir_partitions SET epoch = epoch + 1, node = NULL");
        Pool.update(connection, "UPDATE weir_store SET format_version = ?", Store.FORMAT_VERSION);
    }

    private static void lock(Connection connection, StoreUrl url, String tables) throws SQLException {
        Pool.update(connection, "SET LOCAL lock_timeout = '30s'");
        try {
            Pool.update(connection, "LOCK TABLE " + tables);
        } catch (SQLException e) {
            if (!Pool.isLockTimeout(e)) {
                throw e;
            }
            throw new StoreException(
                    "The database " + url + " cannot be upgraded while a transaction, such as a backup, uses its"
                            + " tables. Nothing was changed. Let that end, or end it, and start again.",
                    e);
        }
    }

    /** Returns how many scripts the database has had. */
    private static int requireUsable(Connection connection, StoreUrl url) throws SQLException {
        if (number(connection, "SELECT current_setting('server_version_num')::integer") < 140_000) {
            throw new StoreException("The server at " + url + " is older than PostgreSQL 14. Upgrade it.");
        }
        if (number(connection, "SELECT current_setting('fsync')::boolean::integer") == 0) {
            LOG.warn("{} runs with fsync off, so a power cut can lose what was acknowledged", url);
        }
        if (number(
                        connection,
                        "SELECT count(*)::integer FROM pg_tables WHERE tablename = 'weir_migrations' AND schemaname = current_schema()")
                == 0) {
            Pool.update(
                    connection,
                    "CREATE TABLE weir_migrations (version integer PRIMARY KEY, name text NOT NULL, applied_at timestamptz NOT NULL DEFAULT now())");
            return 0;
        }
        int applied = number(connection, "SELECT max(version) FROM weir_migrations");
        if (applied > SCRIPTS.size()) {
            throw newer(url, "migration", applied, SCRIPTS.size());
        }
        int format = number(connection, FORMAT);
        if (format > Store.FORMAT_VERSION) {
            throw newer(url, "format version", format, Store.FORMAT_VERSION);
        }
        return applied;
    }

    private static StoreException newer(StoreUrl url, String what, int found, int known) {
        return new StoreException("The database " + url + " has " + what + " " + found + ", and this Weir knows up to "
                + known + ". Upgrade Weir, or use another database.");
    }

    private static int number(Connection connection, String sql) throws SQLException {
        return Pool.query(connection, sql, row -> row.getInt(1)).getFirst();
    }

    private static void run(Connection connection, String script) throws SQLException {
        try (InputStream in = requireNonNull(Migrations.class.getResourceAsStream(script));
                Statement statement = connection.createStatement()) {
            statement.execute(new String(in.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
