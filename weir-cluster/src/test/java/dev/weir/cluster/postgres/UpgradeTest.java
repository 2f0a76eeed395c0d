package dev.weir.cluster.postgres;

import static dev.weir.cluster.LocalPostgres.sql;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.store.Batch;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A database of format 1, and the statements that a node of that format sends. */
class UpgradeTest extends OnPostgres {
    private static final byte[] KEY = {0, 'y'};
    private static final String OLD = "'" + new UUID(1, 1) + "'";
    private static final String REGISTER = "INSERT INTO weir_nodes VALUES (" + OLD
            + ", '', 0, 0, 'alone', NULL, -1, clock_timestamp() + interval '1 hour')";
    private static final String CLAIM = "SELECT epoch FROM weir_claim(" + OLD + ", '{0}')";

    private String url;

    @BeforeEach
    void runAnOldNode() throws IOException {
        url = server.newDatabase();
        sql(url, "CREATE TABLE weir_migrations (version integer PRIMARY KEY, name text NOT NULL)");
        for (String script : List.of("1-tables.sql", "2-views.sql")) {
            try (InputStream in = Migrations.class.getResourceAsStream(script)) {
                sql(url, new String(in.readAllBytes(), UTF_8));
            }
            sql(url, "INSERT INTO weir_migrations VALUES (" + script.charAt(0) + ", '" + script + "')");
        }
        sql(url, "INSERT INTO weir_store VALUES (1)");
        sql(url, REGISTER);
        assertThat(sql(url, CLAIM)).containsExactly("1");
        assertThat(commitAsOld(1)).containsExactly("0");
    }

    /** Returns the partitions that took the commit. */
    private List<String> commitAsOld(int value) {
        return sql(
                url,
                "SELECT unnest(weir_commit('{1}', '{}', '{}', '{}', ARRAY['\\x0079'::bytea], ARRAY['\\x0" + value
                        + "'::bytea]))");
    }

    private PostgresStore open() {
        return PostgresStore.open(new StoreUrl(url, null));
    }

    private void suspendOld() {
        sql(url, "UPDATE weir_nodes SET lease_until = now()");
    }

    private List<String> everything() {
        return sql(url, "SELECT database_to_xml(true, false, '')");
    }

    @Test
    void aLivingOldNodeKeepsTheDatabase() {
        List<String> before = everything();
        assertThatThrownBy(this::open).hasMessageContainingAll("1 node of an earlier Weir", "Stop all");
        assertThat(everything()).isEqualTo(before);
        assertThat(commitAsOld(2)).containsExactly("0");
    }

    @Test
    void theLeaseOfAKilledNodeIsWaitedFor() {
        sql(url, "UPDATE weir_nodes SET lease_until = now() + interval '2 s'");
        open().close();
        assertThat(sql(url, "SELECT format_version FROM weir_store")).containsExactly("2");
    }

    @Test
    void aSuspendedOldNodeNeitherWritesNorReadsAgain() {
        suspendOld();
        try (PostgresStore store = open()) {
            assertThat(commitAsOld(2)).isEmpty();
            assertThat(sql(url, "UPDATE weir_nodes SET lease_until = 'infinity' RETURNING id"))
                    .isEmpty();
            assertThatThrownBy(() -> sql(url, REGISTER)).hasStackTraceContaining("upgrade its Weir");
            assertThat(sql(url, CLAIM)).isEmpty();
            assertThatThrownBy(() -> sql(url, "SELECT value FROM weir_entries")).hasStackTraceContaining("not exist");
            assertThatThrownBy(() -> sql(url, "SELECT * FROM weir_scan('', '\\xff', 1, 1)"))
                    .hasStackTraceContaining("not exist");
            assertThat(store.get(KEY)).containsExactly(1);
        }
    }

    @Test
    void anUpgradeThatFailsLateLeavesFormat1AndTheNextStartDoesItAll() {
        suspendOld();
        sql(url, "ALTER TABLE weir_migrations ADD CONSTRAINT obstacle CHECK (version < 3)");
        List<String> before = everything();
        assertThatThrownBy(this::open).hasMessageContaining("obstacle");
        assertThat(everything()).isEqualTo(before);

        sql(url, "ALTER TABLE weir_migrations DROP CONSTRAINT obstacle");
        try (PostgresStore store = open();
                Registry registry = new Registry(new StoreUrl(url, null))) {
            UUID node = new UUID(2, 2);
            registry.add(node, NodeAddress.ALONE, NodeState.ALONE);
            assertThat(store.claim(node, Set.of(0))).containsKey(0);
            Batch batch = new Batch();
            batch.put(KEY, new byte[] {3});
            store.commit(batch);
            assertThat(store.get(KEY)).containsExactly(3);
        }
    }

    @Test
    void aRefusedImportDoesNotRaiseTheVersion() {
        suspendOld();
        List<String> before = everything();
        assertThatThrownBy(() -> Import.copy(List::of, new StoreUrl(url, null))).hasMessageContaining("has been used");
        assertThat(everything()).isEqualTo(before);
    }
}
