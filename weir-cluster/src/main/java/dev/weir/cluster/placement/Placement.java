package dev.weir.cluster.placement;

import dev.weir.cluster.holding.Heartbeat;
import dev.weir.cluster.holding.Loop;
import dev.weir.cluster.holding.Steward;
import dev.weir.cluster.network.Network;
import dev.weir.cluster.postgres.NodeAddress;
import dev.weir.cluster.postgres.NodeState;
import dev.weir.cluster.postgres.Roster;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps this node in the one cluster of its database, and every partition's actor alive. Pekko never takes back a node
 * that it has downed, so that node joins as a new member.
 */
public final class Placement {
    private static final Logger LOG = LoggerFactory.getLogger(Placement.class);
    private static final Duration INTERVAL = Duration.ofMillis(200);

    /** How long a node leaves it to the one that it was told to join to start the cluster. */
    private static final Duration DEFERENCE = Duration.ofSeconds(5);

    /** Longer than Pekko takes to mend a split by itself. */
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private final Settings settings;
    private final Heartbeat heartbeat;
    private final Steward steward;
    private final Loop loop = new Loop("take part in the cluster", INTERVAL, this::tend);

    // Written under this object's lock.
    private volatile Membership membership;
    private Phase phase = Phase.JOINING;
    private long sinceNanos = System.nanoTime();

    private enum Phase {
        JOINING,
        FOUNDING,
        MEMBER,
        ENDING,
        STOPPED
    }

    /**
     * @param join nodes to ask, beside those that the database lists
     * @param grace how long a partition that moves waits for its effects
     */
    public record Settings(
            UUID storeId, Network network, NodeAddress address, List<NodeAddress> join, Duration grace) {}

    public Placement(Settings settings, Heartbeat heartbeat, Steward steward) {
        this.settings = settings;
        this.heartbeat = heartbeat;
        this.steward = steward;
        this.membership = new Membership(settings, heartbeat, steward);
        loop.start();
    }

    public boolean cannotReach(NodeAddress node) {
        return membership.cannotReach(node);
    }

    private synchronized void tend() {
        if (phase == Phase.STOPPED) {
            return;
        }
        if (membership.isOver()) {
            heartbeat.report(NodeState.JOINING);
            membership = new Membership(settings, heartbeat, steward);
            enter(Phase.JOINING);
        }
        if ((phase == Phase.JOINING || phase == Phase.FOUNDING) && membership.isUp()) {
            heartbeat.report(NodeState.UP);
            enter(Phase.MEMBER);
        }
        if (phase == Phase.JOINING) {
            join();
        } else if (phase == Phase.MEMBER) {
            serve();
        }
    }

    private void enter(Phase next) {
        phase = next;
        sinceNanos = System.nanoTime();
    }

    private boolean hasLasted(Duration time) {
        return System.nanoTime() - sinceNanos > time.toNanos();
    }

    private void join() {
        if (!heartbeat.tenure().isValid() || membership.isKnown()) {
            return;
        }
        // A row with this node's own address is from before its restart.
        List<NodeAddress> eldest = heartbeat.roster().in(NodeState.UP).stream()
                .map(Roster.Node::address)
                .filter(address -> !address.equals(settings.address()))
                .limit(1)
                .toList();
        boolean named = settings.join().isEmpty()
                || settings.join().stream()
                        .anyMatch(node ->
                                node.toString().equals(settings.address().toString()));
        if (eldest.isEmpty() && (named || hasLasted(DEFERENCE)) && heartbeat.found()) {
            membership.found();
            enter(Phase.FOUNDING);
            return;
        }
        membership.joinThrough(
                Stream.concat(eldest.stream(), settings.join().stream()).toList());
        if (!eldest.isEmpty() && hasLasted(PATIENCE)) {
            LOG.warn(
                    "{} has not let this node join yet. Check that each can reach the other's cluster port, and that both have the same TLS authority",
                    eldest.getFirst());
            enter(Phase.JOINING);
        }
    }

    private void serve() {
        if (!membership.isUp()) {
            end("the others have lost touch with it");
            return;
        }
        Roster roster = heartbeat.roster();
        roster.unowned().forEach(membership::keepAlive);
        boolean leased = heartbeat.tenure().isValid();
        // Two clusters can arise while the database is away. The one of the node that has been up longest stays.
        boolean together =
                roster.in(NodeState.UP).stream().limit(1).allMatch(eldest -> membership.includes(eldest.address()));
        if (leased && together) {
            enter(Phase.MEMBER);
        } else if (hasLasted(PATIENCE)) {
            end(leased ? "another cluster uses the same database" : "it cannot reach the database");
        }
    }

    private void end(String why) {
        LOG.warn("This node leaves the cluster and will join again, since {}", why);
        heartbeat.report(NodeState.JOINING);
        enter(Phase.ENDING);
        var _ = membership.leave();
    }

    /** The future is done when Pekko has moved the partitions and let this node go. */
    public synchronized CompletableFuture<?> leave() {
        enter(Phase.STOPPED);
        loop.close();
        return membership.leave();
    }
}
