package dev.weir.cluster.placement;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.weir.cluster.holding.Heartbeat;
import dev.weir.cluster.holding.Steward;
import dev.weir.cluster.network.ClusterTls;
import dev.weir.cluster.network.Network;
import dev.weir.cluster.postgres.NodeAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.StreamSupport;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Address;
import org.apache.pekko.actor.BootstrapSetup;
import org.apache.pekko.actor.CoordinatedShutdown;
import org.apache.pekko.actor.Props;
import org.apache.pekko.actor.setup.ActorSystemSetup;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.MemberStatus;
import org.apache.pekko.cluster.sharding.ClusterSharding;
import org.apache.pekko.cluster.sharding.ClusterShardingSettings;
import org.apache.pekko.remote.artery.tcp.SSLEngineProviderSetup;

/** One actor system, which joins a cluster once and ends when it leaves or is downed. */
final class Membership {
    /** What a hand-over may take beyond its effects' grace. */
    static final Duration HAND_OVER_SLACK = Duration.ofSeconds(15);

    private final ActorSystem system;
    private final Cluster cluster;
    private final ActorRef partitions;
    private List<Address> seeds = List.of();

    Membership(Placement.Settings settings, Heartbeat heartbeat, Steward steward) {
        ActorSystemSetup setup = ActorSystemSetup.create(BootstrapSetup.create(configOf(settings)));
        ClusterTls tls = settings.network().tls();
        Supplier<List<String>> hosts = () -> heartbeat.roster().nodes().stream()
                .map(node -> node.address().host())
                .toList();
        system = ActorSystem.create(
                // Nodes of different databases cannot join each other.
                "weir-" + settings.storeId(),
                tls == null
                        ? setup
                        : setup.and(SSLEngineProviderSetup.create(_ -> new MutualTls(tls.context(), hosts))));
        cluster = Cluster.get(system);
        ClusterSharding sharding = ClusterSharding.get(system);
        ClusterShardingSettings defaults = ClusterShardingSettings.create(system);
        partitions = sharding.start(
                "partition",
                Props.create(PartitionActor.class, () -> new PartitionActor(steward, settings.grace())),
                defaults,
                PartitionActor.ONE_PER_SHARD,
                new Allocation(cluster, heartbeat, this::addressOf),
                PartitionActor.HAND_OVER);
    }

    private static Config configOf(Placement.Settings settings) {
        Network network = settings.network();
        Duration handOver = settings.grace().plus(HAND_OVER_SLACK);
        return ConfigFactory.parseMap(Map.of(
                        "pekko.remote.artery.transport", network.tls() == null ? "tcp" : "tls-tcp",
                        "pekko.remote.artery.canonical.hostname",
                                inUrl(settings.address().host()),
                        "pekko.remote.artery.canonical.port", settings.address().clusterPort(),
                        "pekko.remote.artery.bind.hostname", inUrl(network.host()),
                        "pekko.remote.artery.advanced.tcp.outbound-client-hostname",
                                Objects.requireNonNullElse(network.sourceHost(), ""),
                        "pekko.cluster.sharding.handoff-timeout", handOver,
                        "pekko.coordinated-shutdown.phases.cluster-sharding-shutdown-region.timeout", handOver))
                .withFallback(ConfigFactory.systemProperties())
                .withFallback(ConfigFactory.parseResources(Membership.class, "pekko.conf"))
                .withFallback(ConfigFactory.defaultReferenceUnresolved())
                .resolve();
    }

    private static String inUrl(String host) {
        return host.contains(":") ? "[" + host + "]" : host;
    }

    private Address addressOf(NodeAddress node) {
        return new Address(cluster.selfAddress().protocol(), system.name(), inUrl(node.host()), node.clusterPort());
    }

    void found() {
        cluster.join(cluster.selfAddress());
    }

    /** Pekko goes on asking them until one answers. */
    void joinThrough(List<NodeAddress> nodes) {
        List<Address> others = nodes.stream()
                .map(this::addressOf)
                .filter(address -> !address.equals(cluster.selfAddress()))
                .distinct()
                .toList();
        if (!others.isEmpty() && !others.equals(seeds)) {
            seeds = others;
            cluster.joinSeedNodes(others);
        }
    }

    boolean isUp() {
        return !cluster.isTerminated() && cluster.selfMember().status().equals(MemberStatus.up());
    }

    /** Whether a cluster has let it in, or is about to. */
    boolean isKnown() {
        return !cluster.selfMember().status().equals(MemberStatus.removed());
    }

    boolean isOver() {
        return system.whenTerminated().isCompleted();
    }

    boolean includes(NodeAddress node) {
        return StreamSupport.stream(cluster.state().getMembers().spliterator(), false)
                .anyMatch(member -> member.address().equals(addressOf(node)));
    }

    boolean cannotReach(NodeAddress node) {
        return !cluster.isTerminated()
                && cluster.state().getUnreachable().stream()
                        .anyMatch(member -> member.address().equals(addressOf(node)));
    }

    /** Has Pekko start a partition's actor somewhere, unless it runs. */
    void keepAlive(int partition) {
        partitions.tell(partition, ActorRef.noSender());
    }

    /** Hands the partitions over and leaves. */
    CompletableFuture<?> leave() {
        var _ = CoordinatedShutdown.get(system).runAll(CoordinatedShutdown.clusterLeavingReason());
        return system.getWhenTerminated().toCompletableFuture();
    }
}
