package dev.weir.cluster.network;

import dev.weir.cluster.postgres.NodeAddress;
import dev.weir.server.http.Neighbours;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.WebSocketConnectOptions;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What tests need of a node's network and other modules do not. */
public final class NetworkInternals {
    private NetworkInternals() {}

    /** Sends a message, begins a request and opens a WebSocket. */
    public static List<CompletableFuture<?>> connectEveryWay(Network network, NodeAddress node) {
        Link link = new Link(network, node);
        List<CompletableFuture<?>> attempts = List.of(
                link.send(new byte[1]),
                link.request(Neighbours.Port.AGENTS, HttpMethod.GET, "/")
                        .toCompletionStage()
                        .toCompletableFuture(),
                link.connect(new WebSocketConnectOptions().setURI("/"))
                        .toCompletionStage()
                        .toCompletableFuture());
        // Until then this keeps the link reachable, whose clients Vert.x would otherwise close.
        var _ = CompletableFuture.allOf(attempts.toArray(CompletableFuture<?>[]::new))
                .whenComplete((_, _) -> link.close());
        return attempts;
    }
}
