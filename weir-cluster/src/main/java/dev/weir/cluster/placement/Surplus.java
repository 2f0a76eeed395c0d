package dev.weir.cluster.placement;

import dev.weir.cluster.holding.Departures;
import dev.weir.engine.core.Partition;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Picks the partitions that move next. A node's fair share is of all partitions, and not of those that have a place. */
final class Surplus {
    private Surplus() {}

    /**
     * @param shares for each node, the partitions that it is meant to have and has not been asked for
     * @param arrived the partitions that are with the node that is meant to have them
     */
    static Set<Integer> pick(Collection<List<Integer>> shares, Set<Integer> arrived) {
        List<List<Integer>> largestFirst = shares.stream()
                .sorted(Comparator.<List<Integer>>comparingInt(List::size).reversed())
                .toList();
        List<Deque<Integer>> surpluses = IntStream.range(0, shares.size())
                .mapToObj(rank -> {
                    List<Integer> share = largestFirst.get(rank);
                    int fair = Partition.COUNT / shares.size() + (rank < Partition.COUNT % shares.size() ? 1 : 0);
                    return share.stream()
                            .filter(arrived::contains)
                            .limit(Math.max(0, share.size() - fair))
                            .collect(Collectors.<Integer, Deque<Integer>>toCollection(ArrayDeque::new));
                })
                .toList();
        int room = Departures.MOVING_MAX - (Partition.COUNT - arrived.size());
        Set<Integer> picked = new HashSet<>();
        while (picked.size() < room) {
            Integer next = surpluses.stream()
                    .max(Comparator.comparingInt(Deque::size))
                    .map(Deque::poll)
                    .orElse(null);
            if (next == null) {
                break;
            }
            picked.add(next);
        }
        return picked;
    }
}
