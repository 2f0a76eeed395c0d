package dev.weir.cluster.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.cluster.LocalPostgres;
import dev.weir.store.Batch;
import dev.weir.store.StoreException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

class LargeDeletionTest {
    private static final HexFormat HEX = HexFormat.of();
    private static final byte[] PAST_LAST = {9};

    private static LocalPostgres server;

    @BeforeContainer
    static void start() throws IOException {
        server = FencingTest.onFreePort();
    }

    @AfterContainer
    static void stop() {
        if (server != null) {
            server.close();
        }
    }

    private static byte[] key(int partition, int number) {
        return ByteBuffer.allocate(5).put((byte) partition).putInt(number).array();
    }

    /** Deleting all the rows of one partition takes longer than a statement may. */
    private static OwnedDatabase slowDatabase() {
        OwnedDatabase database = new OwnedDatabase(server);
        database.sql("""
                INSERT INTO weir_entries SELECT '\\x01'::bytea || int4send(n), '' FROM generate_series(0, 9999) AS n;
                CREATE SEQUENCE deleted;
                CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                    IF nextval('deleted') % 100 = 0 THEN PERFORM pg_sleep(0.03); END IF;
                    RETURN OLD;
                END $$;
                CREATE TRIGGER slow BEFORE DELETE ON weir_entries FOR EACH ROW EXECUTE FUNCTION dawdle()""");
        database.set("statement_timeout = '2500ms'");
        return database;
    }

    @Example
    void aRangeIsGoneAtOnceAndItsRowsGoInSteps() {
        OwnedDatabase database = slowDatabase();
        try (PostgresStore store = database.open()) {
            store.claim(database.node, Set.of(1));
            store.commit(new Batch().deleteRange(key(1, 1), new byte[] {2}));
            store.commit(new Batch().put(key(1, 5000), PAST_LAST));
        }
        try (PostgresStore store = database.open()) {
            assertThat(store.get(key(1, 9999))).isNull();
            assertThat(store.scan(new byte[0], PAST_LAST, 9, 9)).hasSize(2);
            assertThat(database.sql("SELECT count(*) > 9000 FROM weir_entries")).containsExactly("t");
            sweep(database, store);
            assertThat(database.sql("SELECT encode(key, 'hex') FROM weir_entries ORDER BY key"))
                    .containsExactly("0100000000", "0100001388");
        }
    }

    private static void sweep(OwnedDatabase database, PostgresStore store) {
        while (!database.sql("SELECT 1 FROM weir_deletions").isEmpty()) {
            while (store.sweep()) {}
        }
    }

    @Example
    void manySingleKeysGoInStepsOfOneTransaction() {
        OwnedDatabase database = slowDatabase();
        Batch batch = new Batch();
        IntStream.range(0, 10_000).forEach(number -> batch.delete(key(1, number)));
        batch.put(key(1, 7), PAST_LAST);
        try (PostgresStore store = database.open()) {
            store.claim(database.node, Set.of(1));
            store.commit(batch);
            assertThat(database.sql("SELECT count(*) FROM weir_entries")).containsExactly("1");

            database.sql("ALTER TABLE weir_entries ADD CHECK (content <> '')");
            assertThatThrownBy(() -> store.commit(batch.put(key(1, 7), new byte[0])))
                    .isInstanceOf(StoreException.class);
            assertThat(store.get(key(1, 7))).isEqualTo(PAST_LAST);
        }
    }

    @Property(seed = "15", tries = 3)
    void rangesThatAwaitRemovalBehaveAsDeletedWhileTheyAreSwept(@ForAll long seed) {
        OwnedDatabase database = new OwnedDatabase(server);
        // Commits remove no row of a range, as if each were past its deadline.
        database.sql("""
                ALTER FUNCTION weir_remove RENAME TO remove;
                CREATE FUNCTION weir_remove(bytea, bytea, timestamptz) RETURNS bytea LANGUAGE sql RETURN remove($1, $2,
                    CASE current_setting('application_name') WHEN 'weir commits' THEN '-infinity' ELSE $3 END)""");
        Random random = new Random(seed);
        TreeMap<String, String> model = new TreeMap<>();
        try (PostgresStore store = database.open()) {
            store.claim(database.node, Set.of(1, 2));
            for (int round = 0; round < 200; round++) {
                Batch batch = randomBatch(random, model);
                var sweeping = CompletableFuture.supplyAsync(round % 8 == 0 ? store::sweep : () -> false);
                store.commit(batch);
                byte[] from = randomKey(random);
                assertThat(store.scan(from, PAST_LAST, 99, 999))
                        .map(entry -> HEX.formatHex(entry.key()) + "=" + HEX.formatHex(entry.value()))
                        .isEqualTo(model.tailMap(HEX.formatHex(from)).entrySet().stream()
                                .map(Object::toString)
                                .toList());
                assertThat(store.get(from) != null).isEqualTo(model.containsKey(HEX.formatHex(from)));
                sweeping.join();
            }
            sweep(database, store);
            assertThat(database.sql("SELECT encode(key, 'hex') FROM weir_entries ORDER BY key"))
                    .containsExactlyElementsOf(model.keySet());
        }
    }

    private static byte[] randomKey(Random random) {
        byte[] key = {(byte) random.nextInt(1, 3), (byte) random.nextInt(8), 0};
        return Arrays.copyOf(key, random.nextInt(1, 4));
    }

    private static Batch randomBatch(Random random, SortedMap<String, String> model) {
        Batch batch = new Batch();
        for (int left = random.nextInt(8); left > 0; left--) {
            byte[] key = randomKey(random);
            String name = HEX.formatHex(key);
            switch (random.nextInt(6)) {
                case 0 -> {
                    byte[] to = randomKey(random);
                    batch.deleteRange(key, to);
                    model.tailMap(name).keySet().removeIf(each -> each.compareTo(HEX.formatHex(to)) < 0);
                }
                case 1 -> {
                    batch.delete(key);
                    model.remove(name);
                }
                default -> {
                    byte[] value = {(byte) random.nextInt()};
                    batch.put(key, value);
                    model.put(name, HEX.formatHex(value));
                }
            }
        }
        return batch;
    }
}
