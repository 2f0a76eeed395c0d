package dev.weir.cluster.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cluster.holding.Departures;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class SurplusTest {
    @Property(seed = "15", tries = 40)
    void onlyTheSurplusMovesAndAFewAtATime(
            @ForAll @IntRange(min = 1, max = 6) int old, @ForAll @IntRange(max = 3) int added, @ForAll long seed) {
        Random random = new Random(seed);
        List<List<Integer>> shares = new ArrayList<>();
        IntStream.range(0, old + added).forEach(_ -> shares.add(new ArrayList<>()));
        Set<Integer> arrived = new HashSet<>();
        for (int number = 0; number < 256; number++) {
            shares.get(number % old).add(number);
            arrived.add(number);
        }
        List<Integer> moved = new ArrayList<>();
        List<Integer> unplaced = new ArrayList<>();
        List<Integer> unclaimed = new ArrayList<>();
        do {
            Set<Integer> picked = Surplus.pick(shares, arrived);
            shares.forEach(share -> share.removeAll(picked));
            arrived.removeAll(picked);
            moved.addAll(picked);
            unplaced.addAll(picked);
            assertThat(256 - arrived.size()).isLessThanOrEqualTo(Departures.MOVING_MAX);
            if (!unplaced.isEmpty() && random.nextBoolean()) {
                unclaimed.add(unplaced.remove(/* index */ random.nextInt(unplaced.size())));
                Collections.min(shares, Comparator.comparingInt(List::size)).add(unclaimed.getLast());
            } else if (!unclaimed.isEmpty()) {
                arrived.add(unclaimed.remove(/* index */ random.nextInt(unclaimed.size())));
            }
        } while (arrived.size() < 256 || !Surplus.pick(shares, arrived).isEmpty());

        IntSummaryStatistics sizes = shares.stream().mapToInt(List::size).summaryStatistics();
        assertThat(sizes.getMax() - sizes.getMin()).isLessThanOrEqualTo(1);
        assertThat(moved)
                .containsExactlyInAnyOrderElementsOf(
                        shares.stream().skip(old).flatMap(List::stream).toList());
    }
}
