package dev.weir.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Large values, which are in files of their own. */
class PayloadTest {
    private static final Numbered COMMITS = Numbered.IN_PAYLOAD_FILES;
    private static final int COUNT = 40;

    @TempDir
    Path folder;

    @Test
    void aLargeValueIsWrittenOnce() throws IOException {
        try (var store = filled()) {
            assertThat(payloadBytes()).isEqualTo((long) COUNT * COMMITS.valueBytes());
            assertThat(Files.size(Folders.newest(folder, ".log"))).isLessThan(COMMITS.valueBytes());
            assertThat(COMMITS.verify(store)).isEqualTo(COUNT);
        }
    }

    @Test
    void aValueThatLooksLikeAReferenceIsReadAsItWasWritten() {
        try (var store = filled()) {
            byte[] forged = new PayloadRef(1, 0, COMMITS.valueBytes(), 0).encode();
            store.commit(new Batch().put(Numbered.key(1000), forged));
            assertThat(store.get(Numbered.key(1000))).isEqualTo(forged);
        }
    }

    @Test
    void theRoomOfDeletedValuesComesBackAndTheRestStays() {
        try (var store = filled()) {
            store.commit(deleteAllBut(4));
            await(() -> payloadBytes() == 4L * COMMITS.valueBytes());
        }
        try (var store = RocksStore.open(folder)) {
            assertThat(Numbered.entries(store))
                    .extracting(Store.Entry::value)
                    .containsExactly(COMMITS.value(1), COMMITS.value(2), COMMITS.value(3), COMMITS.value(4));
        }
    }

    @Test
    void theRoomOfValuesThatAreWrittenOverComesBackToo() {
        try (var store = RocksStore.open(folder)) {
            for (int number = 1; number <= 260; number++) {
                store.commit(new Batch().put(Numbered.key(1), COMMITS.value(number)));
            }
            await(() -> payloadBytes() < 10L * COMMITS.valueBytes());
            assertThat(store.get(Numbered.key(1))).isEqualTo(COMMITS.value(260));
        }
    }

    @Test
    void aPurgeLeavesNoDeletedValueInAnyFile() {
        try (var store = filled()) {
            store.commit(new Batch().delete(Numbered.key(7)));
            store.purge();
            assertThat(payloadBytes()).isEqualTo((COUNT - 1L) * COMMITS.valueBytes());
            assertThat(Numbered.entries(store)).hasSize(COUNT - 1);
        }
    }

    @Test
    void aBackupReadsWhatIsDeletedMeanwhile() throws IOException {
        try (var store = filled()) {
            store.withSnapshot(snapshot -> {
                long before = payloadBytes();
                store.commit(deleteAllBut(4));
                await(() -> payloadBytes() == before + 4L * COMMITS.valueBytes());
                assertThat(snapshot.scan(Numbered.key(1), Numbered.key(COUNT + 1), COUNT, Long.MAX_VALUE))
                        .extracting(Store.Entry::value)
                        .containsExactlyElementsOf(IntStream.rangeClosed(1, COUNT)
                                .mapToObj(COMMITS::value)
                                .toList());
            });
            await(() -> payloadBytes() == 4L * COMMITS.valueBytes());
        }
    }

    @Test
    void readersAndWritersSeeTheirValuesWhileThoseAreMoved() {
        try (var store = RocksStore.open(folder)) {
            var done = new AtomicBoolean();
            List<CompletableFuture<Void>> writers = new ArrayList<>();
            for (int writer = 0; writer < 3; writer++) {
                int own = writer;
                writers.add(CompletableFuture.runAsync(() -> churn(store, own), job -> new Thread(job).start()));
            }
            var purges = CompletableFuture.runAsync(
                    () -> {
                        while (!done.get()) {
                            store.purge();
                        }
                    },
                    job -> new Thread(job).start());
            try {
                writers.forEach(CompletableFuture::join);
            } finally {
                done.set(true);
            }
            purges.join();
        }
    }

    /** Writes over its own eight keys at random, and compares them all after each commit. */
    private static void churn(Store store, int writer) {
        Random random = new Random(writer);
        byte[][] expected = new byte[8][];
        for (int round = 0; round < 60; round++) {
            int index = random.nextInt(expected.length);
            expected[index] = random.nextInt(4) == 0 ? null : COMMITS.value(random.nextInt());
            byte[] key = Numbered.key(writer * 100 + index);
            store.commit((expected[index] == null ? new Batch().delete(key) : new Batch().put(key, expected[index]))
                    .frees(1 << 20));
            for (int i = 0; i < expected.length; i++) {
                assertThat(Arrays.equals(store.get(Numbered.key(writer * 100 + i)), expected[i]))
                        .as("key %d of writer %d in round %d", i, writer, round)
                        .isTrue();
            }
        }
    }

    private static void await(BooleanSupplier condition) {
        long deadline = System.nanoTime() + 60_000_000_000L;
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime()).as("the files are collected in time").isLessThan(deadline);
            LockSupport.parkNanos(5_000_000);
        }
    }

    private RocksStore filled() {
        var store = RocksStore.open(folder);
        for (int i = 0; i < COUNT; i++) {
            COMMITS.commitNext(store);
        }
        return store;
    }

    private static Batch deleteAllBut(int kept) {
        return new Batch()
                .deleteRange(Numbered.key(kept + 1), Numbered.key(COUNT + 1))
                .frees((long) (COUNT - kept) * COMMITS.valueBytes());
    }

    private long payloadBytes() {
        return Arrays.stream(folder.resolve("payloads").toFile().listFiles())
                .mapToLong(File::length)
                .sum();
    }
}
