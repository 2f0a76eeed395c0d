package dev.weir.cluster.postgres;

import static dev.weir.cluster.LocalPostgres.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.cluster.LocalPostgres;
import dev.weir.engine.core.Table;
import dev.weir.store.Batch;
import dev.weir.store.FencedException;
import dev.weir.store.StoreException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What keeps two owners apart, with nothing but the database. */
class FencingTest {
    private static final byte[] IN_ONE = {1, 'c'};
    private static final byte[] IN_TWO = {2, 'c'};

    private static LocalPostgres server;

    private final UUID first = UUID.randomUUID();
    private final UUID second = UUID.randomUUID();
    private String url;
    private PostgresStore store;
    private PostgresStore rival;
    private Registry registry;

    static LocalPostgres onFreePort() throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        return new LocalPostgres(port);
    }

    @BeforeAll
    static void start() throws IOException {
        server = onFreePort();
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            server.close();
        }
    }

    @BeforeEach
    void open() {
        url = server.newDatabase();
        StoreUrl parsed = new StoreUrl(url, null);
        store = PostgresStore.open(parsed);
        rival = PostgresStore.open(parsed);
        registry = new Registry(parsed);
        registry.add(first, NodeAddress.ALONE, NodeState.JOINING);
        registry.add(second, NodeAddress.ALONE, NodeState.JOINING);
        sql(url, "UPDATE weir_nodes SET lease_until = now() + interval '1 hour'");
        assertThat(store.claim(first, Set.of(1, 2))).isEqualTo(Map.of(1, 1L, 2, 1L));
    }

    @AfterEach
    void close() {
        store.close();
        rival.close();
        registry.close();
    }

    private void expire(UUID node) {
        sql(url, "UPDATE weir_nodes SET lease_until = now() WHERE id = '" + node + "'");
    }

    private void awaitLockWaits(int count) {
        while (sql(
                                url,
                                "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()")
                        .size()
                < count) {
            Thread.onSpinWait();
        }
    }

    @Test
    void aPartitionIsClaimedOnlyOnceItIsReleasedOrItsLeaseHasRunOut() {
        assertThat(rival.claim(second, Set.of(1, 2, 3))).isEqualTo(Map.of(3, 1L));

        registry.release(first, Set.of(1, 3));
        assertThat(rival.claim(second, Set.of(1, 2))).isEqualTo(Map.of(1, 2L));
        assertThat(registry.read().ownerOf(3).id()).isEqualTo(second);

        expire(first);
        assertThat(rival.claim(second, Set.of(2))).isEqualTo(Map.of(2, 2L));
        assertThat(registry.read().contradicts(2, first, 1)).isTrue();
        assertThat(registry.renew(first, NodeState.UP, 0)).isFalse();
        assertThat(store.claim(first, Set.of(9))).isEmpty();
    }

    @Test
    void aFencedPartitionFailsOnlyItsOwnChanges() {
        byte[] kept = {1, 'd'};
        store.commit(new Batch().put(kept, kept));
        expire(first);
        rival.claim(second, Set.of(1));

        Batch batch = new Batch()
                .put(IN_ONE, IN_ONE)
                .delete(kept)
                .deleteRange(IN_ONE, new byte[] {1, 'z'})
                .put(IN_TWO, IN_TWO);
        assertThatThrownBy(() -> store.commit(batch))
                .isInstanceOfSatisfying(
                        FencedException.class, e -> assertThat(e.partitions()).containsExactly(1));

        assertThat(rival.get(IN_ONE)).isNull();
        assertThat(rival.get(kept)).isEqualTo(kept);
        assertThat(rival.get(IN_TWO)).isEqualTo(IN_TWO);
    }

    @Test
    void aPartitionThatWasNeverClaimedIsNotWritten() {
        assertThatThrownBy(() -> store.commit(new Batch().put(new byte[] {7}, IN_ONE)))
                .isInstanceOf(FencedException.class);
        assertThat(store.get(new byte[] {7})).isNull();
    }

    @Test
    void aPartitionIsNotClaimedWhileACommitWhoseOutcomeIsUnknownRuns() throws Exception {
        try (PostgresStore hasty = PostgresStore.open(new StoreUrl(url + "?socketTimeout=1", null));
                Connection blocker = LocalPostgres.connect(url)) {
            hasty.claim(first, Set.of(1));
            blocker.setAutoCommit(false);
            blocker.createStatement().execute("INSERT INTO weir_entries VALUES ('\\x0163', '')");

            assertThatThrownBy(() -> hasty.commit(new Batch().put(IN_ONE, IN_TWO)))
                    .isExactlyInstanceOf(StoreException.class);
            awaitLockWaits(1);
            assertThatThrownBy(() -> hasty.commit(new Batch().put(new byte[] {1, 'z'}, IN_TWO)))
                    .isInstanceOf(FencedException.class);

            expire(first);
            assertThat(rival.claim(second, Set.of(1, 2))).containsOnlyKeys(2);
            blocker.rollback();
            while (rival.claim(second, Set.of(1)).isEmpty()) {
                Thread.onSpinWait();
            }
            assertThat(rival.get(IN_ONE)).isEqualTo(IN_TWO);
        }
    }

    @Test
    void whatWasAcknowledgedSurvivesACrashOfTheServerAndRecoveryRaisesTheEpoch() {
        sql(url, "ALTER DATABASE " + url.substring(url.lastIndexOf('/') + 1) + " SET synchronous_commit = off");
        try (PostgresStore fresh = PostgresStore.open(new StoreUrl(url, null))) {
            fresh.claim(first, Set.of(1));
            fresh.commit(new Batch().put(IN_ONE, IN_ONE));
            server.crash();
            assertThatThrownBy(() -> fresh.commit(new Batch().put(IN_ONE, IN_TWO)))
                    .hasMessageStartingWith("PostgreSQL at postgresql://127.0.0.1");
            server.start();
            while (true) {
                try {
                    fresh.recover();
                    break;
                } catch (StoreException _) {
                    // The pool has yet to reconnect.
                }
            }
            assertThat(sql(
                            url,
                            "SELECT encode(content, 'hex'), epoch FROM weir_entries, weir_partitions WHERE number = 1"))
                    .containsExactly("0163 3");
            fresh.commit(new Batch().put(IN_ONE, IN_TWO));
        }
    }

    @Test
    void onlyOneNodeFoundsACluster() {
        assertThat(registry.found(first)).isTrue();
        assertThat(registry.found(second)).isFalse();
        expire(first);
        assertThat(registry.found(second)).isTrue();
    }

    @Test
    void nodesMayMigrateAnEmptyDatabaseTogether() {
        String empty = server.newDatabase();
        IntStream.range(0, 4)
                .mapToObj(_ -> CompletableFuture.runAsync(
                        () -> Migrations.apply(new StoreUrl(empty, null)), Thread::startVirtualThread))
                .toList()
                .forEach(CompletableFuture::join);
        assertThat(sql(empty, "SELECT version FROM weir_migrations ORDER BY 1"))
                .containsExactly("1", "2", "3", "4", "5");
        assertThat(sql(empty, "SELECT format_version FROM weir_store")).containsExactly("2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"UPDATE weir_store SET format_version = 3", "INSERT INTO weir_migrations VALUES (99, 'later')"})
    void aNewerDatabaseIsRefusedUntouched(String change) {
        sql(url, change);
        String everything = "SELECT database_to_xml(true, false, '')";
        List<String> before = sql(url, everything);
        assertThatThrownBy(() -> PostgresStore.open(new StoreUrl(url, null))).hasMessageContaining("Upgrade Weir");
        assertThat(sql(url, everything)).isEqualTo(before);
    }

    @Test
    void theViewsNameEveryKindOfRecord() {
        assertThat(sql(url, "SELECT letter, kind FROM weir_kinds"))
                .containsExactlyInAnyOrderElementsOf(Stream.of(Table.values())
                        .map(table -> (char) table.key(0).toArray()[1] + " "
                                + table.name().toLowerCase(Locale.ROOT))
                        .toList());
    }

    @Test
    void aFailureToConnectNamesTheCauseAndNoPassword() {
        StoreUrl wrong = new StoreUrl(url.replace("weir@", "weir:hunter2@") + "x?password=hunter2", null);
        assertThatThrownBy(() -> PostgresStore.open(wrong))
                .hasMessageContaining("does not exist")
                .satisfies(e -> {
                    StringWriter trace = new StringWriter();
                    e.printStackTrace(new PrintWriter(trace));
                    assertThat(trace.toString()).doesNotContain("hunter2");
                });
    }
}
