package dev.weir.server;

import dev.weir.engine.Engine;
import dev.weir.engine.core.NodeTransport;
import dev.weir.server.deploy.Fleet;
import dev.weir.server.http.Neighbours;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** The other nodes on a shared store, as a server needs them. The methods that wait do so on the caller's thread. */
public interface Cluster extends NodeTransport, Neighbours, Fleet {
    /** How many commits of one node the shared store takes side by side. */
    int COMMITS_AT_ONCE = 2;

    /**
     * Starts to take partitions.
     *
     * @param peerSecret shows the other nodes that this one has the store and its key
     * @param refresh catches up with what other nodes have published, and returns the shelf's version. It blocks.
     */
    void join(Engine engine, Vertx vertx, String peerSecret, LongSupplier refresh) throws IOException;

    /** Repeats a request for as long as its partition is moving. */
    <T> T insist(Supplier<CompletableFuture<T>> request) throws IOException;

    /** Takes the requests that other nodes pass on, and waits until the partitions are shared out. */
    void serve(Handler<HttpServerRequest> agents, Handler<HttpServerRequest> api) throws IOException;

    /** Whether requests should be sent to this node. */
    boolean isServing();

    /** Hands every partition over. Returns false if effects were still running when the time ran out. */
    boolean leave(Duration grace);
}
