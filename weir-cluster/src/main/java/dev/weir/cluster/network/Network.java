package dev.weir.cluster.network;

import dev.weir.server.http.Neighbours;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How this node talks to the others.
 *
 * @param host the address that it listens on
 * @param secret shows that a connection is from a node with access to the same database
 * @param probeInterval how long a connection that is in use goes without a sign of life
 */
public record Network(Vertx vertx, String host, @Nullable ClusterTls tls, String secret, Duration probeInterval) {
    static final String SECRET_HEADER = "weir-peer-secret";

    /** Names a {@link Neighbours.Port}. A request without it is a message for the engine. */
    static final String PORT_HEADER = "weir-peer-port";

    Duration silenceMax() {
        return probeInterval.multipliedBy(IdleWatch.SILENT_INTERVALS_MAX);
    }

    /** How long a connection stays open with nothing moving either way, be it in a handshake or held back by a client. */
    int idleSecondsMax() {
        return Math.toIntExact(probeInterval.multipliedBy(60).toSeconds());
    }

    /** Returns the address that connections come from, so that a firewall knows them, or null if the system chooses. */
    public @Nullable String sourceHost() {
        return Set.of("0.0.0.0", "::").contains(host) ? null : host;
    }

    @Override
    public String toString() {
        return host;
    }
}
