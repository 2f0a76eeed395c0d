package dev.weir.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class OperatorPropertiesTest {
    enum Step {
        MAP,
        FILTER,
        FLAT_MAP_LIST,
        FLAT_MAP_PRODUCER,
        LIMIT,
        PARTITION,
        FROM,
        RELAY
    }

    private final AtomicInteger running = new AtomicInteger();

    @Property(seed = "7302", tries = 500)
    void anyPipelineAgreesWithAListAndLeavesNoProducerRunning(
            @ForAll @Size(max = 20) List<@IntRange(max = 50) Integer> items,
            @ForAll boolean produced,
            @ForAll @Size(max = 6) List<Step> steps,
            @ForAll @IntRange(max = 12) int limit,
            @ForAll Mode mode) {
        AgentStream<Integer> stream = produced ? relay(items) : AgentStream.from(items);
        List<Integer> expected = items;
        for (Step step : steps) {
            stream = apply(step, stream, limit);
            expected = model(step, expected.stream(), limit).toList();
        }

        assertThat(mode.read(stream)).isEqualTo(expected);
        assertThat(running).hasValue(0);
    }

    private AgentStream<Integer> apply(Step step, AgentStream<Integer> stream, int limit) {
        return switch (step) {
            case MAP -> stream.map(n -> n * 3 + 1);
            case FILTER -> stream.filter(n -> n % 4 != 0);
            case FLAT_MAP_LIST -> stream.flatMap(OperatorPropertiesTest::copies);
            case FLAT_MAP_PRODUCER -> stream.flatMap(n -> relay(copies(n)));
            case LIMIT -> stream.limit(limit);
            case PARTITION -> {
                AgentStream.Partition<Integer> sides = stream.partition(n -> n % 4 == 0);
                sides.matching().close();
                yield sides.others();
            }
            case FROM -> AgentStream.from(stream);
            case RELAY -> relay(stream);
        };
    }

    private static Stream<Integer> model(Step step, Stream<Integer> items, int limit) {
        return switch (step) {
            case MAP -> items.map(n -> n * 3 + 1);
            case FILTER, PARTITION -> items.filter(n -> n % 4 != 0);
            case FLAT_MAP_LIST, FLAT_MAP_PRODUCER -> items.flatMap(n -> copies(n).stream());
            case LIMIT -> items.limit(limit);
            case FROM, RELAY -> items;
        };
    }

    private static List<Integer> copies(int n) {
        return Collections.nCopies(n % 3, n);
    }

    private AgentStream<Integer> relay(Iterable<Integer> items) {
        return AgentStream.produce(out -> {
            running.incrementAndGet();
            try {
                items.forEach(out::emit);
            } finally {
                running.decrementAndGet();
            }
        });
    }
}
