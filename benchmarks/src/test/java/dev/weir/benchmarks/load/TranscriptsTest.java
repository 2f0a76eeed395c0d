package dev.weir.benchmarks.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.benchmarks.load.FaultyServer.Fault;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TranscriptsTest {
    @Test
    void followsPagesToTheTail() throws Exception {
        assertThat(reloadsPerSecond(Fault.NONE)).isPositive();
    }

    @Test
    void sendsARefusedValueAgain() throws Exception {
        assertThat(reloadsPerSecond(Fault.REFUSES)).isPositive();
    }

    @ParameterizedTest
    @EnumSource(names = {"LOSES", "DOUBLES", "ALTERS", "INVENTS", "ADDS_AT_THE_END"})
    void givesNoFigureForAFaultyServer(Fault fault) {
        assertThatThrownBy(() -> reloadsPerSecond(fault))
                .isInstanceOf(BenchmarkException.class)
                .hasMessageContaining("is not what was acknowledged");
    }

    private static double reloadsPerSecond(Fault fault) throws Exception {
        try (FaultyServer server = new FaultyServer(fault)) {
            Transcripts transcripts = new Transcripts(List.of(server.route()), Content.RECORDS, 1);
            transcripts.fill(1, 3);
            transcripts.verify();
            return transcripts.reload(Duration.ZERO);
        }
    }
}
