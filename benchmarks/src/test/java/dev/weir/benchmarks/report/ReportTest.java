package dev.weir.benchmarks.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReportTest {
    private final Report report = new Report(new PrintWriter(Writer.nullWriter()));

    @Test
    void holdsMediansAgainstTheTargetsThatWereMeasured() {
        report.add(Measure.APPENDS_64, "Weir", List.of(40_000.0, 10_000.0, 30_000.0, 20_000.0));
        report.add(Measure.APPENDS_64, "Reference server", List.of(9000.0, 1000.0, 1.0));
        report.add(Measure.FAN_OUT_P99, "Weir", List.of(12.345));
        report.add(Measure.FAN_OUT_P99, "Rust server", List.of(10.0));

        assertThat(report.markdown().lines())
                .contains("| Plain appends, 64 streams (/s) | Weir | 25,000 | 10,000 | 40,000 |")
                .endsWith(
                        "| --- | --- | ---: | ---: | ---: | --- | --- |",
                        "| Plain appends, 64 streams | Weir to Reference server | 25 |  |  | ≥ 20 | yes |",
                        "| Append to 1,000 SSE readers, p99 | Weir to Rust server | 1.23 |  |  | ≤ 0.8 | **no** |");
    }

    @Test
    void givesTheSpreadOfRoundsThatTookTurns() {
        report.addAlternated(
                Measure.CATCH_UP, Map.of("Weir", List.of(30.0, 10.0, 20.0), "Rust server", List.of(10.0, 20.0, 16.0)));
        assertThat(report.markdown().lines())
                .endsWith("| Catch-up read of 1 GiB | Weir to Rust server | 1.25 | 0.5 | 3 | ≥ 1 | yes |");
    }

    @Test
    void drawsBarsInProportion() {
        report.add(Measure.CALLS, "Weir", List.of(1000.0));
        report.add(Measure.CALLS, "Restate", List.of(100.0));
        assertThat(report.chart())
                .containsSubsequence("more is better", "Weir", "width=\"230\"", "Restate", "width=\"23\"");
    }
}
