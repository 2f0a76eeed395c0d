package dev.weir.protocol.streams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class PositionsTest {
    @Property(seed = "31")
    void offsetsRoundTripAndSortAsText(
            @ForAll @LongRange(max = 9_999_999_999_999_999L) long a,
            @ForAll @LongRange(max = 9_999_999_999_999_999L) long b,
            @ForAll @LongRange(max = 9_999_999_999_999_999L) long storedWithoutRuns,
            @ForAll long id) {
        Runs runs = Runs.NONE.plus(storedWithoutRuns, id | 1).plus(2 * storedWithoutRuns + 1, ~id | 1);
        assertThat(Offset.parse(runs.offsetAt(a).text())).isEqualTo(runs.offsetAt(a));
        assertThat(Integer.signum(
                        runs.offsetAt(a).text().compareTo(runs.offsetAt(b).text())))
                .isEqualTo(Long.compare(a, b));
    }

    /** A stream in the model is the run of each of its items. A cut stands for a fork and for a restore alike. */
    @Property(seed = "33", tries = 200)
    void aStreamHasAnOffsetExactlyIfItHasTheItemsBeforeIt(@ForAll long seed) {
        Random random = new Random(seed);
        Map<Offset, List<Long>> sent = new HashMap<>();
        List<Long> items = new ArrayList<>();
        Runs runs = Runs.NONE;
        for (long id = 1; id <= 12; id++) {
            if (random.nextBoolean()) {
                items.subList(random.nextInt(items.size() + 1), items.size()).clear();
                runs = runs.upTo(items.size());
            }
            runs = runs.plus(items.size(), id);
            items.addAll(Collections.nCopies(1 + random.nextInt(4), id));
            for (int position = 0; position <= items.size(); position++) {
                sent.putIfAbsent(runs.offsetAt(position), List.copyOf(items.subList(0, position)));
            }
            for (Map.Entry<Offset, List<Long>> earlier : sent.entrySet()) {
                assertThat(runs.include(earlier.getKey(), items.size()))
                        .isEqualTo(Collections.indexOfSubList(items, earlier.getValue()) == 0);
            }
        }
        assertThat(sent.values()).as("one offset for each past").doesNotHaveDuplicates();
    }

    @Test
    void refusesOffsetsThatItDidNotWrite() {
        assertThat(Offset.parse("-1")).isEqualTo(Offset.START);
        assertThat(Offset.parse("0000000000000000_0000000000000000")).isEqualTo(Offset.START);
        assertThat(Offset.parse("0000000000000000_0000000000000012")).isEqualTo(new Offset(12, Runs.NO_RUN));
        for (String bad : List.of(
                "",
                "0",
                "-2",
                "0_0",
                Offset.START.text() + " ",
                "0000000000000000_-000000000000001",
                "0000000000000000_000000000000000a",
                "0000000000000001_000000000000000A",
                "0000000000000001_0000000000000000")) {
            assertThatThrownBy(() -> Offset.parse(bad)).isInstanceOf(ProtocolException.class);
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
                        .map(ending -> new Page(0, 1, new byte[0], true, ending, Runs.NONE).entityTag("s")))
                .doesNotHaveDuplicates();
    }
}
