package dev.weir.cluster.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.cluster.FreezingProxy;
import dev.weir.store.Batch;
import dev.weir.store.StoreException;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a connection is given by its URL and its server, and what happens when it goes silent. */
class ConnectionTest extends OnPostgres {
    private static final byte[] KEY = {1, 'c'};

    private final OwnedDatabase database = new OwnedDatabase(server);

    /** Returns once new connections have the setting. */
    private void configureServer(String name, String value) {
        database.sql("ALTER SYSTEM SET " + name + " = '" + value + "'");
        database.sql("SELECT pg_reload_conf()");
        while (!database.sql("SHOW " + name).contains(value)) {
            Thread.onSpinWait();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"disable", "require"})
    void aCommitThatCannotBeWrittenFailsAndANewConnectionTakesOver(String sslMode) throws IOException {
        database.sql("COPY (SELECT WHERE false) TO PROGRAM 'openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test"
                + " -keyout server.key -out server.crt && chmod 600 server.key'");
        configureServer("ssl", "on");
        try (FreezingProxy proxy = new FreezingProxy(server.port());
                PostgresStore store = PostgresStore.open(
                        new StoreUrl(proxy.inFrontOf(database.url) + "?socketTimeout=3&sslmode=" + sslMode, null))) {
            store.claim(database.node, Set.of(1));
            proxy.freezeAfter(1 << 20);

            assertThatThrownBy(() -> store.commit(new Batch().put(KEY, new byte[12 << 20])))
                    .isExactlyInstanceOf(StoreException.class)
                    .hasMessageContaining("Write timed out");

            store.recover();
            store.commit(new Batch().put(KEY, KEY));
            assertThat(database.sql("SELECT encode(content, 'hex') FROM weir_entries"))
                    .containsExactly("0163");
        } finally {
            configureServer("ssl", "off");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ssl_mode=require",
                "sslMode=require",
                "ssl",
                "channel_binding=require",
                "sslrootcert=system",
                "sslmode=requir"
            })
    void aUrlThatAsksForTlsDoesNotConnectWithoutIt(String parameter) {
        assertThatThrownBy(() -> PostgresStore.open(new StoreUrl(database.url + "?" + parameter, null)))
                .isInstanceOf(StoreException.class)
                .hasMessageFindingMatch("(?i)ssl|channel.?binding");
    }

    @ParameterizedTest
    @CsvSource({"off,on", "local,on", "remote_write,on", "remote_apply,remote_apply"})
    void onlyAStricterSynchronousCommitIsKept(String given, String used) {
        database.set("synchronous_commit = " + given);
        try (Pool pool = new Pool(new StoreUrl(database.url, null), "test", 1, Duration.ofMinutes(1))) {
            assertThat(pool.query("SHOW synchronous_commit", row -> row.getString(1)))
                    .containsExactly(used);
        }
    }

    @Test
    void aCommitIsNotAcknowledgedWithoutItsStandbyEvenAfterAReload() {
        try (PostgresStore store = database.open()) {
            store.claim(database.node, Set.of(1));
            configureServer("synchronous_commit", "local");
            configureServer("synchronous_standby_names", "absent");
            String cancel = "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'";

            // The server takes a moment to make commits wait.
            assertThatThrownBy(() -> {
                        while (true) {
                            var commit = CompletableFuture.runAsync(() -> store.commit(new Batch().put(KEY, KEY)));
                            while (!commit.isDone() && database.sql(cancel).isEmpty()) {
                                Thread.onSpinWait();
                            }
                            commit.join();
                        }
                    })
                    .hasMessageContaining("has not reached the synchronous standby");
        } finally {
            configureServer("synchronous_standby_names", "");
            configureServer("synchronous_commit", "on");
        }
    }
}
