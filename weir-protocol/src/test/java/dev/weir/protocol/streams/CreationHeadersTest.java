package dev.weir.protocol.streams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class CreationHeadersTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

    @Test
    void readsBothKindsOfExpiry() {
        assertThat(Expiry.parse(null, null, NOW)).isNull();
        assertThat(Expiry.parse("0", null, NOW)).isEqualTo(new Expiry.Idle(0));
        assertThat(Expiry.parse(null, "2030-01-01t02:00:00.5+01:00", NOW))
                .isEqualTo(new Expiry.At(NOW.plusMillis(3_600_500)));
    }

    @Test
    void refusesAnyOtherExpiry() {
        assertThatThrownBy(() -> Expiry.parse("1", "2031-01-01T00:00:00Z", NOW)).hasMessageContaining("not both");
        assertThatThrownBy(() -> Expiry.parse(null, "2029-01-01T00:00:00Z", NOW))
                .hasMessageContaining("past");
        for (String ttl : List.of("", "-1", "+1", "01", "1.0", "1e3", "9999999999", "99999999999999999999")) {
            assertThatThrownBy(() -> Expiry.parse(ttl, null, NOW)).hasMessageContaining("Stream-TTL");
        }
        for (String time :
                List.of("", "2031-01-01", "2031-01-01T00:00Z", "2031-02-30T00:00:00Z", "2031-01-01T00:00:00")) {
            assertThatThrownBy(() -> Expiry.parse(null, time, NOW)).hasMessageContaining("RFC 3339");
        }
    }

    @Test
    void aCutStaysWithinItsSource() {
        Runs runs = Runs.NONE.plus(0, 7);
        String two = runs.offsetAt(2).text();
        assertThatThrownBy(() -> ForkPoint.parse(two, null).within(5, Runs.NONE.plus(0, 8)))
                .hasMessageContaining("another stream");
        assertThat(ForkPoint.parse(null, null).within(5, runs).cut()).isEqualTo(5);
        assertThat(ForkPoint.parse(two, "3").within(5, runs).cut()).isEqualTo(5);
        assertThatThrownBy(() -> ForkPoint.parse(two, "4").within(5, runs)).hasMessageContaining("past the end");
        assertThatThrownBy(() -> ForkPoint.parse("9".repeat(16) + "_" + "9".repeat(16), "1")
                        .within(5, runs))
                .hasMessageContaining("past the end");
        assertThatThrownBy(() -> ForkPoint.parse(null, "01")).hasMessageContaining("Sub-Offset");
    }
}
