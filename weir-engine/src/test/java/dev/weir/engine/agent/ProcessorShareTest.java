package dev.weir.engine.agent;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProcessorShareTest {
    @ParameterizedTest
    @CsvSource({"1, 800", "2, 800", "4, 400", "16, 100", "500, 100"})
    void timeCountsByTheShareOfTwoCoresThatEachComputingAgentGets(int agents, long ownMillis) {
        ProcessorShare share = new ProcessorShare(2);
        for (int agent = 0; agent < agents; agent++) {
            var _ = share.of(1);
        }
        share.beginSweep();
        assertThat(share.of(800)).isEqualTo(ownMillis);
        share.beginSweep();
        assertThat(share.of(800)).isEqualTo(800);
    }
}
