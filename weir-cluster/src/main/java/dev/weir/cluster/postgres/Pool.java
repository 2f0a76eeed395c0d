package dev.weir.cluster.postgres;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.weir.store.StoreDamagedException;
import dev.weir.store.StoreException;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLWarning;
import org.postgresql.util.ServerErrorMessage;

/** Connections for one purpose, so that no purpose waits for another's. Every statement is a transaction. Thread-safe. */
final class Pool implements AutoCloseable {
    private static final int CONNECT_SECONDS = 3;

    /**
     * A commit waits for the disks of the server and of its synchronous standbys. Only the one stricter setting is kept, and
     * it too is set, so that reloading the server's configuration cannot weaken it. The server gives up on a node that is
     * gone, and frees its connections and locks.
     */
    private static final String SESSION_SETTINGS = """
            SELECT set_config('synchronous_commit',
                    CASE current_setting('synchronous_commit') WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, false),
                set_config('tcp_keepalives_idle', '15', false),
                set_config('tcp_keepalives_interval', '5', false)""";

    private final StoreUrl url;
    private final HikariDataSource connections;

    @FunctionalInterface
    interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    @FunctionalInterface
    interface Step<T> {
        T run() throws SQLException;
    }

    @FunctionalInterface
    interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** A statement that is not taken or not answered within {@code patience} fails, though it may still be carried out. */
    Pool(StoreUrl url, String purpose, int size, Duration patience) {
        this.url = url;
        HikariConfig config = new HikariConfig();
        config.setPoolName(purpose);
        config.setDriverClassName("org.postgresql.Driver");
        config.setJdbcUrl(url.jdbcUrl());
        config.setMaximumPoolSize(size);
        config.setMinimumIdle(1);
        config.setConnectionTimeout(CONNECT_SECONDS * 1000L);
        config.setValidationTimeout(1000);
        config.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
        config.setConnectionInitSql(SESSION_SETTINGS);
        config.addDataSourceProperty("socketFactory", TimedSockets.class.getName());
        config.addDataSourceProperty("ApplicationName", "weir " + purpose);
        config.addDataSourceProperty("socketTimeout", Long.toString(patience.toSeconds()));
        config.addDataSourceProperty("connectTimeout", Integer.toString(CONNECT_SECONDS));
        config.addDataSourceProperty("targetServerType", "primary");
        config.addDataSourceProperty("prepareThreshold", "1");
        // The details quote rows and parameters, which hold users' data.
        config.addDataSourceProperty("logServerErrorDetail", "false");
        url.properties().forEach(config::addDataSourceProperty);
        try {
            connections = new HikariDataSource(config);
        } catch (HikariPool.PoolInitializationException e) {
            throw new StoreException(
                    "Cannot connect to " + url + ": " + causeOf(e)
                            + ". Check the URL, the password and that the server is up.",
                    e);
        }
    }

    private static String causeOf(Exception wrapper) {
        Throwable cause = wrapper.getCause() instanceof SQLException inner ? inner : wrapper;
        return cause.getCause() instanceof SocketTimeoutException
                ? "it has gone silent (" + cause.getCause().getMessage() + ")"
                : String.valueOf(cause.getMessage())
                        .lines()
                        .findFirst()
                        .orElse("")
                        .replaceFirst("\\.$", "");
    }

    <T> T run(Work<T> work) {
        return explaining(() -> {
            try (Connection connection = connections.getConnection()) {
                return work.run(connection);
            }
        });
    }

    /** Turns the driver's failures into the store's. */
    <T> T explaining(Step<T> step) {
        try {
            return step.run();
        } catch (SQLException e) {
            if (connections.isClosed()) {
                throw new StoreException("The store at " + url + " is closed.", e);
            }
            String message = "PostgreSQL at " + url + " failed: " + causeOf(e) + ".";
            // The codes for a corrupt page and a corrupt index.
            throw "XX001".equals(e.getSQLState()) || "XX002".equals(e.getSQLState())
                    ? new StoreDamagedException(message, e)
                    : new StoreException(message, e);
        }
    }

    /** Does several statements as one transaction, which is rolled back if the work throws. */
    <T> T inTransaction(Work<T> work) {
        return run(connection -> {
            connection.setAutoCommit(false);
            T result = work.run(connection);
            connection.commit();
            requireReplicated(connection.getWarnings());
            return result;
        });
    }

    <T> List<T> query(String sql, Row<T> reader, Object... parameters) {
        return run(connection -> query(connection, sql, reader, parameters));
    }

    int update(String sql, Object... parameters) {
        return run(connection -> update(connection, sql, parameters));
    }

    static <T> List<T> query(Connection connection, String sql, Row<T> reader, Object... parameters)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, parameters);
            List<T> found = new ArrayList<>();
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    found.add(reader.read(rows));
                }
            }
            requireReplicated(statement.getWarnings());
            return found;
        }
    }

    static int update(Connection connection, String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, parameters);
            int count = statement.executeUpdate();
            requireReplicated(statement.getWarnings());
            return count;
        }
    }

    /** When the wait for a standby is cancelled, the server reports success and only warns. */
    private static void requireReplicated(@Nullable SQLWarning first) throws SQLException {
        for (SQLWarning each = first; each != null; each = each.getNextWarning()) {
            ServerErrorMessage message = each instanceof PSQLWarning warning ? warning.getServerErrorMessage() : null;
            if (message != null && "SyncRepWaitForLSN".equals(message.getRoutine())) {
                throw new SQLException("a commit has not reached the synchronous standby");
            }
        }
    }

    /** Whether a statement was rolled back because its {@code lock_timeout} had passed. */
    static boolean isLockTimeout(@Nullable Throwable failure) {
        return failure instanceof SQLException e && "55P03".equals(e.getSQLState());
    }

    private static void bind(PreparedStatement statement, Object... parameters) throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
    }

    static int[] array(Set<Integer> numbers) {
        return numbers.stream().mapToInt(Integer::intValue).toArray();
    }

    @Override
    public void close() {
        connections.close();
    }
}
