package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A heap that is filled by code which Weir cannot stop. */
class FullHeapTest {
    @TempDir
    Path folder;

    @Test
    void aServerWhoseHeapStaysFullExitsAndSaysWhy() {
        try (Weir weir = new Weir(folder, Weir.app("filler"))
                .javaOptions("-Xmx64m", "-Dweir.hang.seconds=20")
                .start()) {
            var _ = weir.request("POST", "/filler/fill/" + Integer.MAX_VALUE).sendAsync();

            assertThat(weir.awaitExit()).isEqualTo(70);
            assertThat(weir.log()).contains("The server has failed, and exits: the heap is exhausted");
        }
    }

    @Test
    void aServerLivesThroughAHeapThatIsFullForAWhile() {
        try (Weir weir = new Weir(folder, Weir.app("filler"))
                .javaOptions("-Xmx64m", "-Dweir.hang.seconds=600")
                .start()) {
            int calls = 1;
            assertThat(count(weir, calls)).isEqualTo(calls);
            var _ = weir.request("POST", "/filler/fill/5").sendAsync();

            for (int after = 0; after < 3; after += weir.log().contains("free again") ? 1 : 0) {
                assertThat(count(weir, ++calls)).isEqualTo(calls);
            }
            weir.api("GET", "/healthz").send().expect(200);
            weir.stop();
        }
    }

    private static int count(Weir weir, int key) {
        while (true) {
            assertThat(ProcessHandle.of(weir.pid())).as(weir::log).isPresent();
            try {
                Reply reply = weir.request("POST", "/filler/count")
                        .header("Idempotency-Key", "call-" + key)
                        .within(Duration.ofSeconds(2))
                        .send();
                if (reply.status() == 200) {
                    return Integer.parseInt(reply.text());
                }
            } catch (UncheckedIOException _) {
                // A request that meets the full heap may get no answer.
            }
        }
    }
}
