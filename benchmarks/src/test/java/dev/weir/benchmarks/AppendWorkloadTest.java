package dev.weir.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.benchmarks.FaultyServer.Fault;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A round of no duration sends exactly one append, so nothing here depends on speed. */
class AppendWorkloadTest {
    private final StringWriter progress = new StringWriter();

    @Test
    void measuresEachRoundOfASoundServer() throws Exception {
        assertThat(measure(Fault.NONE).sorted()).hasSize(3).allMatch(rate -> rate > 0);
        assertThat(progress.toString().lines())
                .hasSize(4)
                .allMatch(line -> line.contains("1 acknowledged, 0 refused, 0 late"));
    }

    @Test
    void countsOnlyAcknowledgedAppends() throws Exception {
        try (FaultyServer server = new FaultyServer(Fault.REFUSES);
                StreamClient client = new StreamClient()) {
            AppendLoad load = new AppendLoad(List.of(server.lane()));
            load.run(Duration.ZERO);
            AppendLoad.Round refused = load.run(Duration.ZERO);
            load.run(Duration.ZERO);

            assertThat(refused.acknowledged()).isZero();
            assertThat(refused.refused()).isOne();
            assertThat(load.acknowledged(server.lane())).isEqualTo(2);
            assertThat(client.read(server.lane().output(), "1").items()).containsExactly(Items.text(0, 1));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            REFUSES            | refused every append
            LOSES              | holds 1 items, but 2 were acknowledged
            DOUBLES            | wrong item at index 2
            ALTERS             | wrong item at index 1
            LAGS               | did not keep up: 1 of 1
            ADDS_AT_THE_END    | holds more than the 4 items
            NEVER_ENDS         | did not end
            """)
    void givesNoFigureForAFaultyServer(Fault fault, String message) {
        assertThatThrownBy(() -> measure(fault))
                .isInstanceOf(BenchmarkException.class)
                .hasMessageContaining(message);
    }

    @Test
    void summarizesRates() {
        Rates even = new Rates(List.of(400.0, 100.0, 300.0, 200.0));

        assertThat(even.median()).isEqualTo(250);
        assertThat(even.spreadPercent()).isEqualTo(120);
        assertThat(new Rates(List.of(9.0, 1.0, 2.0)).median()).isEqualTo(2);
    }

    private Rates measure(Fault fault) throws Exception {
        try (FaultyServer server = new FaultyServer(fault)) {
            return new AppendWorkload(Duration.ZERO, Duration.ZERO, 3, 1, new PrintWriter(progress))
                    .measure(List.of(server.lane()));
        }
    }
}
