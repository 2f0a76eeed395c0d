package dev.weir.cluster.placement;

import dev.weir.cluster.holding.Heartbeat;
import dev.weir.cluster.postgres.NodeAddress;
import dev.weir.cluster.postgres.NodeState;
import dev.weir.cluster.postgres.Roster;
import dev.weir.engine.core.Partition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.Address;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.Member;
import org.apache.pekko.cluster.MemberStatus;
import org.apache.pekko.cluster.sharding.ShardCoordinator;
import org.apache.pekko.dispatch.Futures;
import scala.collection.immutable.IndexedSeq;
import scala.concurrent.Future;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Tells Pekko's coordinator where a partition goes, and which ones move. For Pekko a move is over once the old node has
 * let go. Here it lasts until the database shows the new owner.
 */
final class Allocation extends ShardCoordinator.AbstractShardAllocationStrategy {
    private final Cluster cluster;
    private final Heartbeat heartbeat;
    private final Function<NodeAddress, Address> addresses;

    Allocation(Cluster cluster, Heartbeat heartbeat, Function<NodeAddress, Address> addresses) {
        this.cluster = cluster;
        this.heartbeat = heartbeat;
        this.addresses = addresses;
    }

    @Override
    public Future<ActorRef> allocateShard(ActorRef requester, String shard, Map<ActorRef, IndexedSeq<String>> regions) {
        Set<Address> up = membersUp();
        ActorRef emptiest = regions.entrySet().stream()
                .min(Comparator.<Map.Entry<ActorRef, IndexedSeq<String>>, Boolean>comparing(
                                region -> !up.contains(addressOf(region.getKey())))
                        .thenComparingInt(region -> region.getValue().size()))
                .orElseThrow()
                .getKey();
        // The partition's actor starts with its first message, which would otherwise wait for the next roster.
        emptiest.tell(Integer.valueOf(shard), ActorRef.noSender());
        return Futures.successful(emptiest);
    }

    @Override
    public Future<Set<String>> rebalance(Map<ActorRef, IndexedSeq<String>> regions, Set<String> inProgress) {
        Roster roster = heartbeat.roster();
        if (!isSteady(regions.keySet(), roster)) {
            return Futures.successful(Set.of());
        }
        List<List<Integer>> shares = new ArrayList<>();
        Set<Integer> arrived = new HashSet<>();
        regions.forEach((region, shards) -> {
            List<Integer> share = CollectionConverters.asJava(shards).stream()
                    .filter(shard -> !inProgress.contains(shard))
                    .map(Integer::valueOf)
                    .toList();
            shares.add(share);
            for (int number : share) {
                Roster.Node owner = roster.ownerOf(number);
                if (owner != null && addresses.apply(owner.address()).equals(addressOf(region))) {
                    arrived.add(number);
                }
            }
        });
        if (arrived.size() < Partition.COUNT) {
            heartbeat.hurry();
        }
        return Futures.successful(
                Surplus.pick(shares, arrived).stream().map(String::valueOf).collect(Collectors.toSet()));
    }

    /** A hand-over needs an answer from every node, and one that comes or goes changes the shares. */
    private boolean isSteady(Set<ActorRef> regions, Roster roster) {
        Set<Address> hosts = regions.stream().map(this::addressOf).collect(Collectors.toSet());
        // For Pekko, a node that is leaving stays up until it has handed everything over.
        return cluster.state().getUnreachable().isEmpty()
                && membersUp().equals(hosts)
                && roster.in(NodeState.UP).stream()
                        .map(node -> addresses.apply(node.address()))
                        .collect(Collectors.toSet())
                        .containsAll(hosts);
    }

    private Set<Address> membersUp() {
        return StreamSupport.stream(cluster.state().getMembers().spliterator(), false)
                .filter(member -> member.status().equals(MemberStatus.up()))
                .map(Member::address)
                .collect(Collectors.toSet());
    }

    private Address addressOf(ActorRef region) {
        Address address = region.path().address();
        return address.hasLocalScope() ? cluster.selfAddress() : address;
    }
}
