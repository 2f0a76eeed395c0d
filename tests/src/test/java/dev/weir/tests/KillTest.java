package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code -Dweir.seed=N} picks other moments to kill the server. */
class KillTest {
    private static final String SESSION = "/ledgers/a/running-total/invocations/s/streams/";
    private static final int PRODUCERS = 4;
    private static final int KILLS = 6;

    private final AtomicInteger acknowledged = new AtomicInteger();
    private volatile boolean finishing;
    private Weir weir;

    @ParameterizedTest
    @ValueSource(strings = {"showcase", "scala-pipe"})
    void nothingIsLostDoubledOrTakenBack(String example, @TempDir Path folder) throws Exception {
        Random moments = new Random(Long.getLong("weir.seed", 1));
        ExecutorService clients = Executors.newVirtualThreadPerTaskExecutor();
        try (Weir server = new Weir(folder, Weir.SHOWCASE.resolveSibling(example)).start()) {
            weir = server;
            weir.request("PUT", SESSION + "amounts").send().expect(201);
            List<CompletableFuture<List<Integer>>> producers = IntStream.range(0, PRODUCERS)
                    .mapToObj(id -> CompletableFuture.supplyAsync(() -> produce(id), clients))
                    .toList();
            CompletableFuture<List<Object>> seenLive =
                    CompletableFuture.supplyAsync(() -> Await.live(weir, SESSION + "$result"), clients);
            for (int kill = 0; kill < KILLS; kill++) {
                int target = acknowledged.get() + 1 + moments.nextInt(150);
                Await.until(
                        () -> acknowledged.get() >= target || producers.stream().anyMatch(CompletableFuture::isDone));
                weir.killAndRestart();
            }
            finishing = true;
            List<List<Integer>> sent =
                    producers.stream().map(CompletableFuture::join).toList();
            weir.request("POST", SESSION + "amounts").closing().send().expect(204);

            List<Object> input = Await.items(weir, SESSION + "amounts", Integer.MAX_VALUE);
            for (int id = 0; id < PRODUCERS; id++) {
                int producer = id;
                assertThat(input.stream().filter(amount -> (int) amount % PRODUCERS == producer))
                        .containsExactlyElementsOf(sent.get(id));
            }
            AtomicInteger total = new AtomicInteger();
            List<Object> totals = input.stream()
                    .<Object>map(amount -> total.addAndGet((int) amount))
                    .toList();
            assertThat(Await.items(weir, SESSION + "$result", Integer.MAX_VALUE))
                    .isEqualTo(totals);
            assertThat(seenLive.get()).isEqualTo(totals);
            assertThat(weir.get("/ledgers/a/total").text()).isEqualTo(total.toString());
        } finally {
            clients.shutdownNow();
        }
    }

    /** An amount's remainder names its producer. */
    private List<Integer> produce(int id) {
        Random random = new Random(id);
        List<Integer> sent = new ArrayList<>();
        for (long seq = 0; !finishing; seq++) {
            List<Integer> batch = random.ints(1 + random.nextInt(3), 1, 1000)
                    .mapToObj(n -> n * PRODUCERS + id)
                    .toList();
            Request append = weir.request("POST", SESSION + "amounts")
                    .producer("p" + id, 0, seq)
                    .json(batch.toString());
            Await.until(() -> {
                try {
                    assertThat(append.send().status()).isIn(200, 204);
                    return true;
                } catch (UncheckedIOException _) {
                    return false;
                }
            });
            sent.addAll(batch);
            acknowledged.incrementAndGet();
        }
        return sent;
    }
}
