package dev.weir.protocol.streams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class PositionsTest {
    @Property(seed = "31")
    void offsetsRoundTripAndSortAsText(
            @ForAll @LongRange(max = 9_999_999_999_999_999L) long a,
            @ForAll @LongRange(max = 9_999_999_999_999_999L) long b) {
        assertThat(Offsets.parse(Offsets.format(a))).isEqualTo(a);
        assertThat(Integer.signum(Offsets.format(a).compareTo(Offsets.format(b))))
                .isEqualTo(Long.compare(a, b));
    }

    @Test
    void refusesOffsetsThatItDidNotWrite() {
        assertThat(Offsets.parse("-1")).isZero();
        assertThat(Offsets.parse("0000000000000001_0000000000000000")).isEqualTo(Long.MAX_VALUE);
        for (String bad : List.of("", "0", "-2", "0_0", Offsets.format(1) + " ", "0000000000000000_-000000000000001")) {
            assertThatThrownBy(() -> Offsets.parse(bad)).isInstanceOf(ProtocolException.class);
        }
    }

    @Property(seed = "32")
    void aCursorAlwaysPassesTheEchoedOne(@ForAll @LongRange(max = 2000) long echoed, @ForAll long seed) {
        long next = Cursors.next(1_728_432_000_000L + 1000 * 20_000, Long.toString(echoed), new Random(seed));
        assertThat(next).isBetween(echoed < 1000 ? 1000 : echoed + 1, echoed < 1000 ? 1000 : echoed + 180);
    }

    @Test
    void anEntityTagTellsEveryEndingApart() {
        assertThat(Arrays.asList(null, Ending.COMPLETED, Ending.CANCELLED, Ending.failed("x", "y")).stream()
                        .map(ending -> new Page(0, 1, new byte[0], true, ending).entityTag("s")))
                .doesNotHaveDuplicates();
    }
}
