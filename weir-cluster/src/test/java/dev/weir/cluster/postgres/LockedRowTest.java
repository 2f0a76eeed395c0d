package dev.weir.cluster.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.store.Batch;
import dev.weir.store.FencedException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Another transaction's lock holds up one partition, and no other. */
class LockedRowTest extends OnPostgres {
    private static final byte[] IN_ONE = {1, 'c'};
    private static final byte[] IN_TWO = {2, 'c'};
    private static final byte[] OLD = {0};
    private static final byte[] NEW = {1};

    private final OwnedDatabase database = new OwnedDatabase(server);
    private final PostgresStore store = database.open();

    @BeforeEach
    void fill() {
        store.claim(database.node, Set.of(1, 2));
        store.commit(new Batch().put(IN_ONE, OLD).put(IN_TWO, OLD));
    }

    @AfterEach
    void close() {
        store.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"weir_partitions WHERE number = 1", "weir_entries WHERE key = '\\x0163'"})
    void aCommitLeavesOutThePartitionWhichIsClaimedOnceTheLockIsGone(String row) throws SQLException {
        try (Connection lock = database.begin("SELECT FROM " + row + " FOR UPDATE")) {
            assertThatThrownBy(() -> store.commit(new Batch().put(IN_ONE, NEW).put(IN_TWO, NEW)))
                    .isInstanceOfSatisfying(
                            FencedException.class,
                            e -> assertThat(e.partitions()).containsExactly(1));
            assertThat(store.get(IN_ONE)).isEqualTo(OLD);
            assertThat(store.get(IN_TWO)).isEqualTo(NEW);
            assertThat(store.claim(database.node, Set.of(1, 3))).containsOnlyKeys(3);
            lock.rollback();
        }
        assertThatThrownBy(() -> store.commit(new Batch().put(IN_ONE, NEW))).isInstanceOf(FencedException.class);
        assertThat(store.claim(database.node, Set.of(1))).containsOnlyKeys(1);
        store.commit(new Batch().put(IN_ONE, NEW));
    }

    @Test
    void aLockedRowInADeletedRangeHoldsUpNothing() throws SQLException {
        try (Connection lock = database.begin("SELECT FROM weir_entries FOR UPDATE")) {
            store.commit(new Batch().deleteRange(new byte[] {1}, new byte[] {2}));
            assertThat(store.get(IN_ONE)).isNull();
            assertThat(store.sweep()).isFalse();
            lock.rollback();
        }
        while (store.sweep()) {}
        assertThat(database.sql("SELECT count(*) FROM weir_entries")).containsExactly("1");
    }

    @Test
    void aLockOnTheWholeTableIsWaitedFor() throws SQLException {
        try (Connection lock = database.begin("LOCK TABLE weir_entries")) {
            var commit = CompletableFuture.runAsync(() -> store.commit(new Batch().put(IN_ONE, NEW)));
            String waiting =
                    "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE '%weir_locked%'";
            while (database.sql(waiting).isEmpty() && !commit.isDone()) {
                Thread.onSpinWait();
            }
            lock.rollback();
            commit.join();
        }
        assertThat(store.get(IN_ONE)).isEqualTo(NEW);
    }

    @Test
    void aFailoverPassesTheLockedRowsOfAPartitionAndOfTheLostNode() throws SQLException {
        UUID heir = UUID.randomUUID();
        database.register(heir);
        database.sql("UPDATE weir_nodes SET lease_until = now() WHERE id <> '" + heir + "'");
        try (Connection _ = database.begin("SELECT FROM weir_partitions, weir_nodes WHERE number = 1 FOR SHARE");
                Registry registry = new Registry(new StoreUrl(database.url, null))) {
            registry.remove(database.node);
            assertThat(store.claim(heir, Set.of(1, 2))).containsOnlyKeys(2);
        }
    }

    @Test
    void aReleasePassesALockedRow() throws SQLException {
        try (Connection _ = database.begin("SELECT FROM weir_partitions WHERE number = 1 FOR SHARE");
                Registry registry = new Registry(new StoreUrl(database.url, null))) {
            registry.release(database.node, Set.of(1, 2));
            assertThat(registry.read().unowned()).contains(2).doesNotContain(1);
        }
    }
}
