package dev.weir.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loads that are several times the heap, which is that of {@code WEIR_MEMORY=512m}. Any lack of memory ends the server. */
class MemoryTest {
    @TempDir
    Path folder;

    private Weir start() {
        return new Weir(folder, Weir.app("runaways"))
                .javaOptions("-Xmx171m", "-XX:+ExitOnOutOfMemoryError")
                .start();
    }

    @Test
    void largeAgentsLeaveInTimeForOneClient() {
        try (Weir weir = start()) {
            String body = "{'text':'" + "x".repeat(400_000) + "'}";
            for (int agent = 0; agent < 300; agent++) {
                Request keep = weir.request("POST", "/tame/" + agent + "/keep").json(body);
                // Only a machine that stands still for seconds has it wait in vain.
                Await.until(() -> keep.send().status() == 200);
            }
            assertThat(weir.log()).doesNotContain("heap", "memory");
        }
    }

    @Test
    void largeItemsAllGetThroughAgents() {
        try (Weir weir = start()) {
            String item = "\"" + "a line of text\\n".repeat((15 << 20) / 16) + "\"";
            byte[] body = item.getBytes(UTF_8);
            try (ExecutorService clients = Executors.newVirtualThreadPerTaskExecutor()) {
                for (int client = 0; client < 10; client++) {
                    Request append = weir.request("POST", "/tame/" + client + "/echo/invocations/s/streams/input")
                            .body("application/json", body)
                            .producer("p", 0, 0)
                            .closing();
                    clients.execute(() -> Await.until(() -> append.send().status() != 503));
                }
            }
            for (int client = 0; client < 10; client++) {
                String result = "/tame/" + client + "/echo/invocations/s/streams/$result?offset=-1&live=long-poll";
                Await.until(() -> weir.get(result).text().equals("[" + item + "]"));
            }
            assertThat(weir.log()).doesNotContain("is stopped", "is paused");
        }
    }

    @Test
    void aCallThatTakesLongKeepsNoLargeBodyOut() {
        try (Weir weir = start()) {
            String body = "{'text':'" + "x".repeat(12 << 20) + "'}";
            var _ = weir.request("POST", "/tame/slow/sleep").json(body).sendAsync();
            Await.until(() -> weir.api("GET", "/metrics").send().text().contains("weir_calls_total 1.0"));
            Await.until(() ->
                    weir.request("POST", "/tame/other/keep").json(body).send().status() == 200);
        }
    }

    @Test
    void scheduledCallsThatAreDueAtOnceAllRunBesideACaller() {
        try (Weir weir = start()) {
            weir.request("POST", "/tame/planner/plan/6000").send().expect(204);
            AtomicInteger counted = new AtomicInteger();
            Await.until(() -> {
                weir.request("POST", "/tame/neighbour/count").send().expect(200);
                return weir.api("GET", "/metrics")
                        .send()
                        .text()
                        .contains("weir_calls_total " + (6001 + counted.incrementAndGet()) + ".0");
            });
            assertThat(weir.log()).doesNotContain("heap", "memory");
        }
    }
}
