package dev.weir.cluster.postgres;

import dev.weir.cluster.LocalPostgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;

/** A new database with one node, whose lease does not run out. */
final class OwnedDatabase {
    final UUID node = UUID.randomUUID();
    final String url;

    OwnedDatabase(LocalPostgres server) {
        url = server.newDatabase();
        Migrations.apply(new StoreUrl(url, null));
        register(node);
    }

    void register(UUID id) {
        try (Registry registry = new Registry(new StoreUrl(url, null))) {
            registry.add(id, NodeAddress.ALONE, NodeState.JOINING);
        }
        sql("UPDATE weir_nodes SET lease_until = now() + interval '1 hour' WHERE id = '" + id + "'");
    }

    PostgresStore open() {
        return PostgresStore.open(new StoreUrl(url, null));
    }

    List<String> sql(String statement) {
        return LocalPostgres.sql(url, statement);
    }

    /** Sets a default for later connections. */
    void set(String assignment) {
        sql("ALTER DATABASE " + url.substring(url.lastIndexOf('/') + 1) + " SET " + assignment);
    }

    /** Runs a statement in a transaction that lasts until the result is rolled back or closed. */
    Connection begin(String statement) throws SQLException {
        Connection connection = LocalPostgres.connect(url);
        connection.setAutoCommit(false);
        connection.createStatement().execute(statement);
        return connection;
    }
}
