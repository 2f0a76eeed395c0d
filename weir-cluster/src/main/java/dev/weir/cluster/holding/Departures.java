package dev.weir.cluster.holding;

import dev.weir.cluster.postgres.NodeState;
import dev.weir.cluster.postgres.Roster;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;

/**
 * Lets a node's partitions close a few at a time, each only once an earlier one has its next owner. Pekko asks a node that
 * leaves for all of them at once.
 */
public final class Departures {
    /** Holds for all leaving nodes together, and again for rebalancing, so no more than twice as many lack an owner. */
    public static final int MOVING_MAX = 8;

    private final Set<Integer> moving = new HashSet<>();
    private int limit = MOVING_MAX;

    void update(Roster roster, UUID self, Set<Integer> wanted) {
        moving.removeIf(number -> {
            Roster.Node owner = roster.ownerOf(number);
            return wanted.contains(number) || (owner != null && !owner.id().equals(self));
        });
        boolean hasHeir =
                roster.in(NodeState.UP).stream().anyMatch(node -> !node.id().equals(self));
        int leaving = roster.in(NodeState.LEAVING).size();
        limit = hasHeir ? Math.max(1, MOVING_MAX / Math.max(1, leaving)) : Integer.MAX_VALUE;
    }

    /** Returns whether the partition may close now. */
    boolean admit(int partition) {
        if (moving.size() < limit) {
            moving.add(partition);
        }
        return moving.contains(partition);
    }
}
