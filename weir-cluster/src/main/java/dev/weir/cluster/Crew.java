package dev.weir.cluster;

import dev.weir.cluster.holding.Heartbeat;
import dev.weir.cluster.holding.Loop;
import dev.weir.cluster.holding.Steward;
import dev.weir.cluster.network.ClusterTls;
import dev.weir.cluster.network.Links;
import dev.weir.cluster.network.Network;
import dev.weir.cluster.network.PeerPort;
import dev.weir.cluster.placement.Placement;
import dev.weir.cluster.postgres.NodeAddress;
import dev.weir.engine.Engine;
import dev.weir.server.http.Listeners;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.UUID;

/** The parts that a node has only if it has a cluster port. */
record Crew(PeerPort peerPort, Links links, Placement placement, Loop pruning) {
    private static final Duration PRUNING_INTERVAL = Duration.ofMillis(200);
    private static final Duration PROBE_INTERVAL = Duration.ofSeconds(5);

    /** A node's ports, which are bound before the others hear of it. */
    record Berth(ClusterSettings settings, UUID storeId, Network network, PeerPort peerPort, NodeAddress address) {
        static Berth bind(ClusterSettings settings, UUID storeId, String peerSecret, Engine engine, Vertx vertx)
                throws IOException {
            ClusterSettings.Certificates files = settings.tls();
            Network network = new Network(
                    vertx,
                    settings.host(),
                    files == null
                            ? null
                            : ClusterTls.load(files.own(), files.authority(), settings.advertisedHost(), vertx),
                    peerSecret,
                    PROBE_INTERVAL);
            PeerPort peerPort = new PeerPort(network, settings.peerPort(), engine::answer);
            // Pekko would say the same in several stack traces.
            try (ServerSocket probe =
                    new ServerSocket(settings.clusterPort(), 1, InetAddress.getByName(settings.host()))) {
                return new Berth(
                        settings,
                        storeId,
                        network,
                        peerPort,
                        new NodeAddress(settings.advertisedHost(), probe.getLocalPort(), peerPort.port()));
            } catch (IOException e) {
                throw Listeners.cannotListen(settings.host(), settings.clusterPort(), e);
            }
        }
    }

    static Crew start(Berth berth, Heartbeat heartbeat, Steward steward, Duration grace) {
        Links links = new Links(berth.network(), heartbeat);
        Placement placement = new Placement(
                new Placement.Settings(
                        berth.storeId(),
                        berth.network(),
                        berth.address(),
                        berth.settings().join(),
                        grace),
                heartbeat,
                steward);
        Loop pruning = new Loop("close links", PRUNING_INTERVAL, () -> links.prune(placement::cannotReach));
        pruning.start();
        return new Crew(berth.peerPort(), links, placement, pruning);
    }
}
