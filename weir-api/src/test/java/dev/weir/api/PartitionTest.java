package dev.weir.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.AgentStream.Partition;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PartitionTest {
    private final Tasks tasks = new Tasks();

    @ParameterizedTest
    @EnumSource
    void outsideAnAgentOneSideCanBeReadWholeBeforeTheOther(Mode mode) {
        Counting source = new Counting(1000);
        Partition<Integer> sides = source.stream().partition(n -> n >= 998);

        assertThat(mode.read(sides.matching())).containsExactly(998, 999);
        assertThat(source.closed).isFalse();
        assertThat(mode.read(sides.others())).isEqualTo(range(0, 998));
        assertThat(source.closed).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void bothSidesGetTheirItemsAndThenTheFailure(Mode mode) {
        Partition<Integer> sides = AgentStream.of(1, 2, 3, 0, 4).partition(n -> 6 / n > 2);
        List<Integer> matching = new ArrayList<>();
        List<Integer> others = new ArrayList<>();

        assertThatThrownBy(() -> mode.read(sides.matching(), matching)).isInstanceOf(ArithmeticException.class);
        assertThatThrownBy(() -> mode.read(sides.others(), others)).isInstanceOf(ArithmeticException.class);
        assertThat(matching).containsExactly(1, 2);
        assertThat(others).containsExactly(3);
    }

    @Test
    void insideAnAgentOneSideWaitsForTheOtherUntilThatIsClosed() {
        Counting source = new Counting(1000);
        List<Integer> seen = new ArrayList<>();
        tasks.run(() -> {
            Partition<Integer> sides = source.stream().partition(n -> n >= 998);
            tasks.spawn(() -> sides.matching().forEach(seen::add));
            tasks.pause();
            assertThat(source.taken).isEqualTo(64);

            assertThat(sides.others().pull()).contains(0);
            tasks.pause();
            assertThat(source.taken).isEqualTo(65);
            sides.others().close();
        });

        assertThat(seen).containsExactly(998, 999);
        assertThat(source.closed).isTrue();
    }

    @Test
    void closingASideEndsTheReadThatWaitsOnIt() {
        tasks.run(() -> {
            Partition<Integer> sides = new Counting(1000).stream().partition(n -> false);
            tasks.spawn(() -> assertThatThrownBy(sides.matching()::pull).isInstanceOf(CancellationException.class));
            tasks.pause();
            sides.matching().close();
        });
    }

    @Property(seed = "7301", tries = 60)
    void tasksInAnyOrderGetTheirOwnSideInOrder(@ForAll long seed, @ForAll @IntRange(max = 300) int border) {
        Tasks agent = new Tasks();
        Random random = new Random(seed);
        List<Integer> low = new ArrayList<>();
        List<Integer> high = new ArrayList<>();
        Runnable maybePause = () -> {
            if (random.nextInt(8) == 0) {
                agent.pause();
            }
        };
        agent.run(() -> {
            Partition<Integer> sides = AgentStream.<Integer>produce(out -> {
                        for (int n = 0; n < 300; n++) {
                            maybePause.run();
                            out.emit(n);
                        }
                    })
                    .partition(n -> n < border);
            agent.spawn(() -> sides.others().forEach(high::add));
            sides.matching().forEach(n -> {
                low.add(n);
                maybePause.run();
            });
        });

        assertThat(low).isEqualTo(range(0, border));
        assertThat(high).isEqualTo(range(border, 300));
    }

    private static List<Integer> range(int from, int to) {
        return IntStream.range(from, to).boxed().toList();
    }
}
