package dev.weir.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;

/** What every {@link Store} must do. */
public abstract class StoreContract {
    private static final HexFormat HEX = HexFormat.of();
    private static final byte[] FIRST = {};
    private static final byte[] PAST_LAST = HEX.parseHex("ffffffff");

    private Store store;

    /** Opens a store that holds nothing. */
    protected abstract Store openEmpty() throws Exception;

    /** Opens the data of a closed store again, as a restart would. */
    protected abstract Store reopen(Store closed);

    /** Removes what {@link #openEmpty} created. */
    protected void discard() throws Exception {}

    @BeforeTry
    public void open() throws Exception {
        store = openEmpty();
    }

    @AfterTry
    public void close() throws Exception {
        store.close();
        discard();
    }

    @Example
    public void theFirstOfTwoEntriesThatNeverChangeStays() {
        store.putIfAbsent(bytes("once"), bytes("first"));
        store.putIfAbsent(bytes("once"), bytes("second"));

        store.close();
        store = reopen(store);
        assertThat(store.get(bytes("once"))).isEqualTo(bytes("first"));
    }

    @Example
    public void anEmptyValueDiffersFromNoValue() {
        store.commit(new Batch().put(bytes("empty"), new byte[0]));

        assertThat(store.get(bytes("empty"))).isEmpty();
        assertThat(store.get(bytes("absent"))).isNull();
    }

    @Example
    public void keysSortAsUnsignedBytes() {
        var batch = new Batch();
        List.of("ff", "80", "7f", "0000", "00", "").forEach(key -> batch.put(HEX.parseHex(key), FIRST));
        store.commit(batch);

        assertThat(everything())
                .map(entry -> HEX.formatHex(entry.key()))
                .containsExactly("", "00", "0000", "7f", "80", "ff");
    }

    @Example
    public void changesApplyInOrder() {
        store.commit(new Batch()
                .put(bytes("a"), bytes("1"))
                .put(bytes("b"), bytes("1"))
                .put(bytes("c"), bytes("1"))
                .put(bytes("d"), bytes("1"))
                .deleteRange(bytes("a"), bytes("c"))
                .put(bytes("a"), bytes("2"))
                .delete(bytes("d")));

        assertThat(everything())
                .map(entry -> new String(entry.key(), UTF_8) + new String(entry.value(), UTF_8))
                .containsExactly("a2", "c1");
    }

    @Example
    public void aScanStopsAtEitherLimitButAlwaysAdvances() {
        var batch = new Batch();
        List.of("a", "b", "c", "d").forEach(key -> batch.put(bytes(key), new byte[10]));
        store.commit(batch);

        assertThat(store.scan(FIRST, PAST_LAST, 3, 1000)).hasSize(3);
        assertThat(store.scan(FIRST, PAST_LAST, 9, 20)).hasSize(2);
        assertThat(store.scan(FIRST, PAST_LAST, 9, 21)).hasSize(3);
        assertThat(store.scan(FIRST, PAST_LAST, 0, 0)).hasSize(1);
        assertThat(store.scan(bytes("b"), bytes("b"), 9, 1000)).isEmpty();
        assertThat(store.scan(bytes("d"), bytes("a"), 9, 1000)).isEmpty();
    }

    @Example
    public void keysAndValuesOfEverySizeSurviveARestart() {
        var random = new Random(1);
        var written = new ArrayList<Store.Entry>();
        for (int size : new int[] {0, 126, 127, 128, 4095, 4096, 16_383, 16_384, 2 << 20, 16 << 20}) {
            var entry = new Store.Entry(new byte[written.size() + 122], new byte[size]);
            random.nextBytes(entry.value());
            store.commit(new Batch().put(entry.key(), entry.value()));
            written.add(entry);
        }
        restart();

        var found = everything();
        assertThat(found).hasSameSizeAs(written);
        for (int i = 0; i < written.size(); i++) {
            assertThat(store.get(written.get(i).key())).isEqualTo(written.get(i).value());
            assertThat(found.get(i).value()).isEqualTo(written.get(i).value());
        }
    }

    @Example
    public void readersSeeWholeCommitsUntilTheStoreClosesUnderThem() throws Exception {
        store.commit(generation(0));
        var readers = new ArrayList<Future<?>>();
        var sawLast = new CountDownLatch(4);
        try (var threads = Executors.newCachedThreadPool()) {
            for (int i = 0; i < 4; i++) {
                readers.add(threads.submit(() -> readGenerations(100, sawLast)));
            }
            try {
                for (int number = 1; number <= 100; number++) {
                    store.commit(generation(number));
                }
                sawLast.await();
            } finally {
                store.close();
            }
        }
        for (var reader : readers) {
            assertThatThrownBy(reader::get)
                    .cause()
                    .isInstanceOf(StoreException.class)
                    .hasMessageContaining("closed");
        }
    }

    @Example
    public void aClosedStoreRefusesEverythingButClosing() {
        store.close();
        store.close();

        List<Runnable> calls =
                List.of(() -> store.get(FIRST), this::everything, () -> store.commit(new Batch()), store::recover);
        for (var call : calls) {
            assertThatThrownBy(call::run).isInstanceOf(StoreException.class).hasMessageContaining("closed");
        }
    }

    /** One commit, what happens to the store after it, and the scan that checks it. */
    public record Step(List<Batch.Change> changes, Then then, byte[] from, byte[] to, int entriesMax, int bytesMax) {}

    /** What may come between a commit and the next read. */
    public enum Then {
        NOTHING,
        RECOVER,
        RESTART
    }

    @Property(seed = "20261225", tries = 40)
    public void behavesLikeASortedMap(@ForAll("steps") List<Step> steps) {
        // Hexadecimal text sorts as unsigned bytes do, and compares by value.
        var model = new TreeMap<String, String>();
        for (var step : steps) {
            store.commit(applyTo(model, step.changes()));
            switch (step.then()) {
                case NOTHING -> {}
                case RECOVER -> store.recover();
                case RESTART -> restart();
            }
            var value = store.get(step.from());
            assertThat(value == null ? null : HEX.formatHex(value)).isEqualTo(model.get(HEX.formatHex(step.from())));
            assertThat(show(store.scan(step.from(), step.to(), step.entriesMax(), step.bytesMax())))
                    .isEqualTo(expectedScan(model, step));
            assertThat(show(everything()))
                    .isEqualTo(model.entrySet().stream().map(Object::toString).toList());
        }
    }

    @Provide
    public Arbitrary<List<Step>> steps() {
        var keys = Arbitraries.of("00", "01", "80", "ff")
                .list()
                .ofMaxSize(3)
                .map(key -> HEX.parseHex(String.join("", key)));
        var values = Combinators.combine(Arbitraries.of(0, 1, 20, 200, 5000), Arbitraries.longs())
                .as((size, seed) -> {
                    var value = new byte[size];
                    new Random(seed).nextBytes(value);
                    return value;
                });
        Arbitrary<Batch.Change> puts = Combinators.combine(keys, values).as(Batch.Put::new);
        Arbitrary<Batch.Change> deletes = keys.map(Batch.Delete::new);
        Arbitrary<Batch.Change> ranges = Combinators.combine(keys, keys).as(Batch.DeleteRange::new);
        return Combinators.combine(
                        Arbitraries.oneOf(List.of(puts, puts, puts, puts, deletes, ranges))
                                .list()
                                .ofMaxSize(20),
                        Arbitraries.of(Then.class),
                        keys,
                        keys,
                        Arbitraries.integers().between(1, 10),
                        Arbitraries.integers().between(1, 12_000))
                .as(Step::new)
                .list()
                .ofMaxSize(12);
    }

    private static Batch applyTo(Map<String, String> model, List<Batch.Change> changes) {
        var batch = new Batch();
        for (var change : changes) {
            switch (change) {
                case Batch.Put(var key, var value) -> {
                    batch.put(key, value);
                    model.put(HEX.formatHex(key), HEX.formatHex(value));
                }
                case Batch.Delete(var key) -> {
                    batch.delete(key);
                    model.remove(HEX.formatHex(key));
                }
                case Batch.DeleteRange(var from, var to) -> {
                    batch.deleteRange(from, to);
                    model.keySet().removeIf(key -> isWithin(key, from, to));
                }
            }
        }
        return batch;
    }

    private static List<String> expectedScan(Map<String, String> model, Step step) {
        var expected = new ArrayList<String>();
        int bytes = 0;
        for (var entry : model.entrySet()) {
            if (isWithin(entry.getKey(), step.from(), step.to())
                    && expected.size() < step.entriesMax()
                    && bytes < step.bytesMax()) {
                expected.add(entry.toString());
                bytes += entry.getValue().length() / 2;
            }
        }
        return expected;
    }

    private static boolean isWithin(String key, byte[] from, byte[] to) {
        return key.compareTo(HEX.formatHex(from)) >= 0 && key.compareTo(HEX.formatHex(to)) < 0;
    }

    private static List<String> show(List<Store.Entry> entries) {
        return entries.stream()
                .map(entry -> HEX.formatHex(entry.key()) + "=" + HEX.formatHex(entry.value()))
                .toList();
    }

    private static Batch generation(int number) {
        var batch = new Batch();
        for (int key = 0; key < 20; key++) {
            batch.put(new byte[] {(byte) key}, new byte[] {(byte) number});
        }
        return batch;
    }

    /** Reads until a read throws. A failed assertion counts the latch down too, so the test does not hang on it. */
    private void readGenerations(int last, CountDownLatch sawLast) {
        try {
            for (int seen = 0; seen < last; ) {
                var entries = everything();
                byte number = entries.getFirst().value()[0];
                assertThat(entries).hasSize(20).allMatch(entry -> entry.value()[0] == number);
                assertThat((int) number).isGreaterThanOrEqualTo(seen);
                seen = number;
            }
        } finally {
            sawLast.countDown();
        }
        while (true) {
            assertThat(store.get(everything().getLast().key())).containsExactly(last);
        }
    }

    private void restart() {
        store.close();
        store = reopen(store);
    }

    private List<Store.Entry> everything() {
        return store.scan(FIRST, PAST_LAST, Integer.MAX_VALUE, Long.MAX_VALUE);
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
