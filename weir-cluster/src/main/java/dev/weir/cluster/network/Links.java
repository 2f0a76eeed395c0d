package dev.weir.cluster.network;

import static java.util.Objects.requireNonNull;

import dev.weir.cluster.holding.Heartbeat;
import dev.weir.cluster.postgres.NodeAddress;
import dev.weir.cluster.postgres.Roster;
import dev.weir.engine.core.Elsewhere;
import dev.weir.engine.core.NodeTransport;
import dev.weir.engine.port.Port;
import dev.weir.server.http.Neighbours;
import io.vertx.core.Future;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.WebSocket;
import io.vertx.core.http.WebSocketConnectOptions;
import io.vertx.core.internal.http.WebSocketInternal;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds a partition's owner in the roster, and keeps a {@link Link} to it for as long as it counts as there. Thread-safe. */
public final class Links implements Neighbours, NodeTransport {
    /** The heap that a node needs for each WebSocket that it passes on, with room for all else. */
    private static final long HEAP_BYTES_PER_SOCKET = 64 * 1024;

    private final Semaphore socketsLeft =
            new Semaphore(Math.clamp(Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_SOCKET, 1, Integer.MAX_VALUE));
    private final Network network;
    private final Heartbeat heartbeat;

    private final Map<UUID, Link> byNode = new ConcurrentHashMap<>();
    private volatile Set<UUID> unreachable = Set.of();

    public Links(Network network, Heartbeat heartbeat) {
        this.network = network;
        this.heartbeat = heartbeat;
    }

    /** Closes the links to nodes that are gone or cannot be reached, on which a request would wait for ever. */
    public void prune(Predicate<NodeAddress> isUnreachable) {
        Map<Boolean, Set<UUID>> nodes = heartbeat.roster().nodes().stream()
                .collect(Collectors.partitioningBy(
                        node -> isUnreachable.test(node.address()),
                        Collectors.mapping(Roster.Node::id, Collectors.toSet())));
        unreachable = requireNonNull(nodes.get(true));
        byNode.forEach((node, link) -> {
            if (!requireNonNull(nodes.get(false)).contains(node) && byNode.remove(node, link)) {
                link.close();
            }
        });
    }

    private <T> Future<T> via(int partition, Function<Link, Future<T>> use) {
        Roster.Node owner = heartbeat.roster().ownerOf(partition);
        if (owner == null || owner.id().equals(heartbeat.tenure().id()) || unreachable.contains(owner.id())) {
            heartbeat.hurry();
            return Future.failedFuture(Elsewhere.moving());
        }
        try {
            return use.apply(byNode.computeIfAbsent(owner.id(), _ -> new Link(network, owner.address())));
        } catch (IllegalStateException closed) {
            return Future.failedFuture(closed);
        }
    }

    @Override
    public Future<HttpClientRequest> request(int partition, Port port, HttpMethod method, String uri) {
        return via(partition, link -> link.request(port, method, uri));
    }

    @Override
    public Future<WebSocket> connect(int partition, WebSocketConnectOptions options) {
        if (!socketsLeft.tryAcquire()) {
            return Future.failedFuture(Elsewhere.moving());
        }
        return via(partition, link -> link.connect(options))
                .onFailure(_ -> socketsLeft.release())
                .onSuccess(socket -> {
                    var _ = ((WebSocketInternal) socket)
                            .channelHandlerContext()
                            .channel()
                            .closeFuture()
                            .addListener(_ -> socketsLeft.release());
                });
    }

    @Override
    public CompletableFuture<byte[]> send(int partition, byte[] message) {
        Future<CompletableFuture<byte[]>> sent = via(partition, link -> Future.succeededFuture(link.send(message)));
        return sent.succeeded() ? sent.result() : CompletableFuture.failedFuture(sent.cause());
    }
}
