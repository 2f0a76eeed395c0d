package dev.weir.cluster;

import static java.util.Objects.requireNonNull;

import dev.weir.cluster.holding.Heartbeat;
import dev.weir.cluster.holding.Loop;
import dev.weir.cluster.holding.Steward;
import dev.weir.cluster.postgres.NodeAddress;
import dev.weir.cluster.postgres.NodeState;
import dev.weir.cluster.postgres.PostgresStore;
import dev.weir.cluster.postgres.Registry;
import dev.weir.cluster.postgres.Roster;
import dev.weir.cluster.postgres.StoreUrl;
import dev.weir.engine.Engine;
import dev.weir.engine.core.Elsewhere;
import dev.weir.engine.core.Partition;
import dev.weir.engine.port.Port;
import dev.weir.server.Cluster;
import dev.weir.store.Store;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.WebSocket;
import io.vertx.core.http.WebSocketConnectOptions;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Puts the parts of a node on PostgreSQL together. It outlives the server that it is given to. */
public final class ClusterNode implements Cluster, AutoCloseable {
    private static final Duration REFRESH_INTERVAL = Duration.ofMillis(300);
    private static final Duration SWEEP_INTERVAL = Duration.ofSeconds(1);

    /** What leaving may take beyond the effects' grace. */
    private static final Duration LEAVING_SLACK = Duration.ofSeconds(20);

    private final StoreUrl url;
    private final PostgresStore store;
    private final Registry registry;
    private final @Nullable ClusterSettings settings;
    private final Duration grace;
    private final Waits waits = new Waits();

    private volatile @Nullable Running running;
    private volatile @Nullable Crew crew;

    private record Running(Heartbeat heartbeat, Steward steward, Loop refreshing, Loop sweeping) {}

    /**
     * @param settings null for a node that is alone on its database, and loads nothing of Pekko
     * @param grace how long a partition that moves waits for its effects
     */
    public ClusterNode(StoreUrl url, @Nullable ClusterSettings settings, Duration grace) {
        this.url = url;
        this.settings = settings;
        this.grace = grace;
        this.store = PostgresStore.open(url);
        this.registry = new Registry(url);
    }

    public Store store() {
        return store;
    }

    /** Has a start that is waiting for other nodes fail. */
    public void cancelStart() {
        waits.cancel();
    }

    @Override
    public void join(Engine engine, Vertx vertx, String peerSecret, LongSupplier refresh) throws IOException {
        Crew.Berth berth =
                settings == null ? null : Crew.Berth.bind(settings, registry.storeId(), peerSecret, engine, vertx);
        Heartbeat heartbeat = berth == null
                ? new Heartbeat(registry, NodeAddress.ALONE, NodeState.ALONE)
                : new Heartbeat(registry, berth.address(), NodeState.JOINING);
        Steward steward = new Steward(store, registry, heartbeat, engine.ownership());
        Loop refreshing =
                new Loop("take up deploys", REFRESH_INTERVAL, () -> heartbeat.reportShelf(refresh.getAsLong()));
        Loop sweeping = new Loop("remove deleted rows", SWEEP_INTERVAL, this::sweep);
        running = new Running(heartbeat, steward, refreshing, sweeping);
        refreshing.start();
        sweeping.start();
        waits.forRoom(heartbeat, url);
        if (berth == null) {
            IntStream.range(0, Partition.COUNT).forEach(steward::keep);
        } else {
            crew = Crew.start(berth, heartbeat, steward, grace);
        }
    }

    private void sweep() {
        if (store.sweep()) {
            requireNonNull(running).sweeping().wake();
        }
    }

    @Override
    public <T> T insist(Supplier<CompletableFuture<T>> request) throws IOException {
        return waits.insist(request);
    }

    @Override
    public void serve(Handler<HttpServerRequest> agents, Handler<HttpServerRequest> api) throws IOException {
        Crew others = crew;
        if (others != null) {
            others.peerPort().serve(agents, api);
        }
        waits.forShare(requireNonNull(running).heartbeat());
    }

    @Override
    public boolean isServing() {
        Running now = running;
        return now != null
                && now.heartbeat().tenure().isValid()
                && now.heartbeat().state() != NodeState.JOINING
                && !now.steward().isMissingPartitions()
                && (now.heartbeat().state() != NodeState.ALONE
                        || now.heartbeat().roster().unowned().isEmpty());
    }

    @Override
    public CompletableFuture<byte[]> send(int partition, byte[] message) {
        Crew others = crew;
        return others == null
                ? CompletableFuture.failedFuture(Elsewhere.moving())
                : others.links().send(partition, message);
    }

    @Override
    public Future<HttpClientRequest> request(int partition, Port port, HttpMethod method, String uri) {
        Crew others = crew;
        return others == null
                ? Future.failedFuture(Elsewhere.moving())
                : others.links().request(partition, port, method, uri);
    }

    @Override
    public Future<WebSocket> connect(int partition, WebSocketConnectOptions options) {
        Crew others = crew;
        return others == null
                ? Future.failedFuture(Elsewhere.moving())
                : others.links().connect(partition, options);
    }

    @Override
    public void awaitEveryNode(long version) throws IOException {
        waits.forShelf(registry, version);
    }

    @Override
    public JsonObject status() {
        Roster roster = registry.read();
        Crew others = crew;
        List<JsonObject> nodes = roster.nodes().stream()
                .map(node -> (node.state() == NodeState.ALONE
                                ? new JsonObject()
                                : JsonObject.of("address", node.address().toString()))
                        .put(
                                "state",
                                others != null && others.placement().cannotReach(node.address())
                                        ? "unreachable"
                                        : node.state().word())
                        .put("partitions", roster.countOf(node)))
                .toList();
        return JsonObject.of(
                "nodes", nodes, "unownedPartitions", roster.unowned().size());
    }

    @Override
    public synchronized boolean leave(Duration time) {
        Running now = running;
        if (now == null || now.heartbeat().state() == NodeState.LEAVING) {
            return true;
        }
        var _ = now.steward().takeInterruptions();
        Crew others = crew;
        CompletableFuture<?> left = others != null
                ? others.placement().leave()
                : CompletableFuture.allOf(IntStream.range(0, Partition.COUNT)
                        .mapToObj(number -> now.steward().giveUp(number, time))
                        .toArray(CompletableFuture<?>[]::new));
        now.heartbeat().report(NodeState.LEAVING);
        left.handle((_, _) -> true)
                .completeOnTimeout(false, time.plus(LEAVING_SLACK).toMillis(), TimeUnit.MILLISECONDS)
                .join();
        now.refreshing().close();
        now.sweeping().close();
        now.steward().close();
        now.heartbeat().close();
        if (others != null) {
            others.pruning().close();
        }
        return !now.steward().takeInterruptions();
    }

    @Override
    public void close() {
        registry.close();
        store.close();
    }
}
