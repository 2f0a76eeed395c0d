package dev.weir.engine.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.internal.Hooks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HeapReserveTest {
    private static final int NOTICED = 42;

    @Test
    void aLeakThatBeginsAtTheStartIsNoticedBeforeTheHeapRunsOut() throws IOException {
        Process leak = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx24m",
                        "-XX:+UseSerialGC",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Leak.class.getName())
                .redirectErrorStream(true)
                .start();
        String output = leak.inputReader().readAllAsString();
        assertThat(leak.onExit().join().exitValue()).as(output).isEqualTo(NOTICED);
    }

    /** Fills its heap as an instrumented loop would. */
    static final class Leak {
        private Leak() {}

        public static void main(String[] args) {
            new SystemPlatform().watchHeap(_ -> Runtime.getRuntime().halt(NOTICED));
            List<byte[]> kept = new ArrayList<>();
            while (kept.add(new byte[16 * 1024])) {
                Hooks.pollHeap();
            }
        }
    }
}
