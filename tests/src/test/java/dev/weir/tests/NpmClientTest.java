package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The unmodified {@code @durable-streams/client} against the showcase. */
class NpmClientTest {
    private static Weir weir;

    @BeforeAll
    static void start(@TempDir Path folder) {
        weir = new Weir(folder, Weir.SHOWCASE).start();
    }

    @AfterAll
    static void stop() {
        weir.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"json", "bytes"})
    void whatAPipelinedProducerWritesIsReadInAllThreeModes(String format, @TempDir Path folder) throws Exception {
        try (var script = new NodeScript(folder, weir, "client.js", format)) {
            assertThat(script.succeed()).contains("Read 600 pieces in three modes");
        }
    }

    @Test
    void oneReadGivesAWholeHistory(@TempDir Path folder) throws Exception {
        try (var script = new NodeScript(folder, weir, "history.js")) {
            assertThat(script.succeed()).contains("Read 4000 items at once");
        }
    }

    @Test
    void aFailedStreamThrowsHoweverItIsRead(@TempDir Path folder) throws Exception {
        try (var script = new NodeScript(folder, weir, "failure.js")) {
            assertThat(script.succeed()).contains("Every reader threw");
        }
    }
}
