package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.tests.FaultyProxy.Fault;
import dev.weir.tests.FaultyProxy.Plain;
import io.vertx.core.json.JsonArray;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The showcase's Relay, between streams of the reference server. {@code -Dweir.seed=N} picks other faults. */
class RelayTest {
    private static final String JSON = "application/json";
    private static final int KILLS = 6;
    private static final int ITEMS_PER_LIFE = 30;

    private final long seed = Long.getLong("weir.seed", 1);
    private final Random faults = new Random(seed);
    private final AtomicInteger lostAcknowledgements = new AtomicInteger();
    private int requestsUntilKill = -1;
    private Runnable kill = () -> {};

    @Test
    void theTargetHoldsEachItemOnceAndInOrder(@TempDir Path folder) throws Exception {
        Random moments = new Random(seed);
        try (ReferenceServer reference = new ReferenceServer(folder);
                FaultyProxy proxy = new FaultyProxy(reference.origin(), this::nextFault);
                Weir weir = new Weir(folder, Weir.SHOWCASE).start()) {
            reference.create("/from", JSON);
            reference.create("/to", JSON);
            List<String> sent = new ArrayList<>(feed(reference, 0, 1));
            var _ = relay(weir, "only", proxy.url("/from"), proxy.url("/to")).sendAsync();
            Await.until(() -> !itemsOf(reference, "/to").isEmpty());

            for (int life = 0; life < KILLS; life++) {
                // Every other kill falls between a server's work and its answer, and the rest wherever Weir then is.
                CompletableFuture<Void> due = new CompletableFuture<>();
                boolean exact = life % 2 == 0;
                killAfter(moments.nextInt(ITEMS_PER_LIFE - 5), () -> {
                    if (exact) {
                        weir.kill();
                    }
                    due.complete(null);
                });
                for (int end = sent.size() + ITEMS_PER_LIFE; sent.size() < end; ) {
                    sent.addAll(feed(reference, sent.size(), 1 + moments.nextInt(8)));
                }
                Await.until(due::isDone);
                weir.killAndRestart();
            }
            reference.request("POST", "/from").closing().send().expect(204);

            // Nobody has called since the first crash, so the agent went on by itself.
            Await.until(() -> reference.request("HEAD", "/to").send().closed());
            assertThat(itemsOf(reference, "/to"))
                    .containsExactlyElementsOf(sent.stream()
                            .map(item -> item.toUpperCase(Locale.ROOT))
                            .toList());
            Reply count =
                    relay(weir, "only", proxy.url("/from"), proxy.url("/to")).send();
            assertThat(count.expect(200).text()).isEqualTo(Integer.toString(sent.size()));
            assertThat(lostAcknowledgements).hasPositiveValue();
        }
    }

    @Test
    void aFailedCallLeavesItsTargetOpenForAnotherWhoseItemsAreNotTakenForRepeats(@TempDir Path folder)
            throws Exception {
        try (ReferenceServer reference = new ReferenceServer(folder);
                Weir weir = new Weir(folder, Weir.SHOWCASE).start()) {
            String broken = reference.create("/broken", JSON);
            String whole = reference.create("/whole", JSON);
            String to = reference.create("/to", JSON);
            reference.request("POST", "/broken").json("['a',5]").send().expect(204);
            reference
                    .request("POST", "/whole")
                    .json("['b','c']")
                    .closing()
                    .send()
                    .expect(204);

            assertThat(relay(weir, "first", broken + "?key=hidden", to)
                            .send()
                            .expect(500)
                            .text())
                    .contains("reference")
                    .doesNotContain(broken, "hidden");
            Await.until(() -> weir.log().contains("expected a string"));
            assertThat(weir.log()).contains("Reading " + broken + " failed");
            assertThat(relay(weir, "second", whole, to).send().expect(200).text())
                    .isEqualTo("2");
            assertThat(itemsOf(reference, "/to")).containsExactly("A", "B", "C");
            assertThat(weir.log()).doesNotContain("hidden");
        }
    }

    private synchronized void killAfter(int requests, Runnable action) {
        requestsUntilKill = requests;
        kill = action;
    }

    private synchronized Fault nextFault(String method) {
        if (requestsUntilKill-- == 0) {
            return new FaultyProxy.LoseResponseAfter(kill);
        }
        int draw = faults.nextInt(100);
        if (draw < 12 && method.equals("POST")) {
            lostAcknowledgements.incrementAndGet();
        }
        return draw < 12 ? Plain.LOSE_RESPONSE : draw < 15 ? Plain.UNAVAILABLE : Plain.NONE;
    }

    private static Request relay(Weir weir, String key, String from, String to) {
        return weir.request("POST", "/relays/r/uppercase")
                .header("Idempotency-Key", key)
                .json("{'from':'" + from + "','to':'" + to + "'}");
    }

    private static List<String> feed(ReferenceServer reference, int first, int count) {
        List<String> items =
                IntStream.range(first, first + count).mapToObj(n -> "å" + n).toList();
        reference
                .request("POST", "/from")
                .json(new JsonArray(items).encode())
                .send()
                .expect(204);
        return items;
    }

    private static List<Object> itemsOf(ReferenceServer reference, String path) {
        return reference.request("GET", path).send().expect(200).array().stream()
                .toList();
    }
}
