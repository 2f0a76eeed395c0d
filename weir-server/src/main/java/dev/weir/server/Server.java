package dev.weir.server;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.Engine;
import dev.weir.engine.core.SystemPlatform;
import dev.weir.server.http.Gateway;
import dev.weir.server.http.ManagementApi;
import dev.weir.store.Store;
import io.vertx.core.Deployable;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import java.io.IOException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One application, served from one store. */
public final class Server implements AutoCloseable {
    /** The other half of the cores is for agents and commits. */
    private static final int EVENT_LOOPS = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);

    private final SystemPlatform platform = new SystemPlatform();
    private final Vertx vertx = Vertx.vertx(new VertxOptions()
            .setEventLoopPoolSize(EVENT_LOOPS)
            .setWorkerPoolSize(EVENT_LOOPS + 1)
            .setFileSystemOptions(
                    new FileSystemOptions().setClassPathResolvingEnabled(false).setFileCachingEnabled(false)));
    private @Nullable Engine engine;
    private int port;
    private int apiPort;

    private Server() {}

    /**
     * Resumes the store's unfinished work and starts to listen.
     *
     * @throws IOException if a port cannot be bound
     */
    public static Server start(ServerSettings settings, Store store, Application application) throws IOException {
        Server server = new Server();
        try {
            server.serve(settings, store, application);
            return server;
        } catch (IOException | RuntimeException e) {
            server.close();
            throw e;
        }
    }

    private void serve(ServerSettings settings, Store store, Application application) throws IOException {
        engine = Engine.start(store, platform, settings.limits(), application.types());
        Gateway gateway = new Gateway(engine, application.site(settings.plainStreams()), settings.httpLimits());
        port = listen(
                settings.host(),
                settings.port(),
                -1,
                server -> server.connectionHandler(gateway::connected).requestHandler(gateway));
        apiPort = listen(settings.host(), settings.apiPort(), -2, server -> server.requestHandler(new ManagementApi()));
    }

    /** Vert.x shares one free port among the servers that ask for the same negative number. */
    private int listen(String host, int wanted, int anyPort, UnaryOperator<HttpServer> handlers) throws IOException {
        if (wanted != 0 && wanted == port) {
            throw new IOException("The port and the API port are both " + wanted + ". Give them different numbers.");
        }
        HttpServerOptions options = new HttpServerOptions().setHost(host).setPort(wanted == 0 ? anyPort : wanted);
        AtomicInteger bound = new AtomicInteger();
        Supplier<Deployable> listener = () -> _ -> handlers.apply(vertx.createHttpServer(options))
                .listen()
                .onSuccess(server -> bound.set(server.actualPort()));
        try {
            vertx.deployVerticle(listener, new DeploymentOptions().setInstances(EVENT_LOOPS))
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        } catch (CompletionException e) {
            throw new IOException(
                    "Cannot listen on " + host + ":" + wanted + ": "
                            + requireNonNull(e.getCause()).getMessage()
                            + ". Stop what is using it, or choose another port.",
                    e);
        }
        return bound.get();
    }

    public int port() {
        return port;
    }

    public int apiPort() {
        return apiPort;
    }

    /** Stops serving. The store is no longer used when this returns, and stays open. */
    @Override
    public void close() {
        if (engine != null) {
            engine.close();
        }
        vertx.close().await();
        platform.close();
    }
}
