package dev.weir.server;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.Engine;
import dev.weir.engine.core.SystemPlatform;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.Catalog;
import dev.weir.engine.node.EarlierNames;
import dev.weir.engine.node.Partitions;
import dev.weir.server.access.Hosts;
import dev.weir.server.access.JwtSettings;
import dev.weir.server.access.JwtVerifier;
import dev.weir.server.access.SessionTokens;
import dev.weir.server.access.TlsFiles;
import dev.weir.server.admin.AgentRoute;
import dev.weir.server.admin.AgentsRoute;
import dev.weir.server.admin.BackupRoute;
import dev.weir.server.admin.ConsoleRoute;
import dev.weir.server.admin.JournalRoute;
import dev.weir.server.admin.PendingRoute;
import dev.weir.server.admin.PlaygroundRoute;
import dev.weir.server.admin.StoreRoute;
import dev.weir.server.admin.StreamViewRoute;
import dev.weir.server.api.ApiAccess;
import dev.weir.server.api.ApiRoute;
import dev.weir.server.api.ClientTokens;
import dev.weir.server.api.ManagementApi;
import dev.weir.server.api.RestApi;
import dev.weir.server.api.Targets;
import dev.weir.server.deploy.ClusterRoute;
import dev.weir.server.deploy.Deployments;
import dev.weir.server.deploy.DeploymentsRoute;
import dev.weir.server.http.Entrance;
import dev.weir.server.http.EventLoops;
import dev.weir.server.http.Exchanges;
import dev.weir.server.http.Forwarder;
import dev.weir.server.http.Gateway;
import dev.weir.server.http.Listeners;
import dev.weir.server.http.Neighbours;
import dev.weir.server.http.Site;
import dev.weir.server.http.Sites;
import dev.weir.server.routes.Route;
import dev.weir.server.session.SessionRoute;
import dev.weir.server.session.SigningKeysRoute;
import dev.weir.server.signals.MeteredStore;
import dev.weir.server.signals.Metrics;
import dev.weir.server.signals.MetricsRoute;
import dev.weir.server.supervision.HeapCheck;
import dev.weir.server.supervision.Supervisor;
import dev.weir.server.vault.Cleanup;
import dev.weir.server.vault.SigningKeys;
import dev.weir.server.vault.Vault;
import dev.weir.state.fields.FieldCodec;
import dev.weir.store.Store;
import io.vertx.core.Vertx;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One node: the engine on a store, behind those of its two ports that are not off. */
public final class Server implements AutoCloseable {

    /** A page follows all its streams on one HTTP/2 connection. */
    private static final int STREAMS_PER_CONNECTION_MAX = 1000;

    /** Each waits for a read from the database. */
    private static final int SHARED_STORE_THREADS = 12;

    private final SystemPlatform platform;
    private final Supervisor supervisor;
    private final Metrics metrics = new Metrics();
    private final @Nullable Cluster cluster;
    private volatile @Nullable SigningKeysRoute keys;
    private volatile @Nullable EventLoops loops;
    private @Nullable Vault vault;
    private @Nullable Engine engine;
    private @Nullable ManagementApi api;
    private @Nullable String adminToken;
    private int port = ServerSettings.OFF;
    private int apiPort = ServerSettings.OFF;
    private boolean secure;

    /** What a node runs: one fixed application, or those that are deployed to it. */
    private record Code(
            Catalog catalog,
            Supplier<List<AgentType>> types,
            Sites sites,
            List<Route> routes,
            @Nullable Deployments deployments) {}

    private Server(ServerSettings settings) {
        this.cluster = settings.cluster();
        this.platform = cluster == null
                ? new SystemPlatform()
                : new SystemPlatform(SHARED_STORE_THREADS, Cluster.COMMITS_AT_ONCE);
        this.supervisor = new Supervisor(
                HeapCheck.vital(), platform.vitals(), settings.hangLimit().toMillis(), settings.onFailure());
    }

    /**
     * Resumes the store's unfinished work and starts to listen.
     *
     * @throws IOException if a port cannot be bound, or keys or certificates are missing or unusable
     */
    public static Server start(ServerSettings settings, Store store, Application application) throws IOException {
        Site site = application.site();
        return start(
                settings,
                store,
                new Code(Catalog.of(application.types()), application::types, _ -> site, application.routes(), null));
    }

    /** The same, for a node that takes deploys. */
    public static Server start(ServerSettings settings, Store store, Deployments deployments) throws IOException {
        Server server = start(
                settings,
                store,
                new Code(deployments, deployments::types, deployments, deployments.routes(), deployments));
        server.platform.repeat(settings.limits().agentIdleTimeout().toMillis(), () -> {
            deployments.releaseUnused();
            return true;
        });
        return server;
    }

    private static Server start(ServerSettings settings, Store store, Code code) throws IOException {
        Server server = new Server(settings);
        try {
            server.serve(settings, store, code);
            return server;
        } catch (IOException | RuntimeException | Error e) {
            server.close();
            throw e;
        }
    }

    private void serve(ServerSettings settings, Store store, Code code) throws IOException {
        platform.storeIsWriting(store::isWriting);
        supervisor.start();
        platform.runInBackground(FieldCodec::prepare);
        JwtVerifier jwts = settings.port() == ServerSettings.OFF ? null : jwtVerifier(settings.jwt(), code.routes());
        HttpServerOptions options = httpOptions(settings);
        secure = options.isSsl();
        ClientTokens clientTokens = settings.clientTokens() == null
                ? ClientTokens.none()
                : ClientTokens.follow(settings.clientTokens(), vertx());
        if (code.deployments() != null) {
            vault = code.deployments().vault();
        } else if (jwts != null || settings.apiPort() != ServerSettings.OFF || Vault.hasClearValues(store)) {
            // A server that signs nothing needs no key.
            vault = Vault.open(store, settings.storeKeys());
        }
        EarlierNames.settle(store, code.types().get());
        engine = Engine.start(
                new MeteredStore(store, metrics, platform::progressed),
                platform,
                settings.limits(),
                code.catalog(),
                metrics.observer(settings.observer(), settings.tracer()),
                cluster);
        metrics.watch(engine);
        if (cluster != null) {
            cluster.join(engine, vertx(), vault().peerSecret(), () -> refresh(requireNonNull(code.deployments())));
        }
        if (vault != null) {
            new Cleanup(vault, engine.metadata(), this::await).run(cluster == null);
        }
        Exchanges agents = exchanges(Neighbours.Port.AGENTS, settings);
        Gateway gateway = settings.port() == ServerSettings.OFF ? null : gateway(settings, engine, code, agents, jwts);
        ManagementApi api =
                settings.apiPort() == ServerSettings.OFF ? null : managementApi(settings, engine, code, clientTokens);
        this.api = api;
        if (gateway != null || api != null) {
            // A WebSocket that is passed on to another node takes a second descriptor.
            loops().limitConnections(settings.httpLimits().connectionsMax() / (cluster == null ? 1 : 2));
        }
        Entrance entrance = new Entrance(hosts(settings, code));
        if (gateway != null) {
            port = listen(
                    options, settings.port(), server -> entrance.lead(server, gateway, agents.admitting(gateway)));
        }
        if (api != null) {
            apiPort = listen(
                    SessionRoute.configure(new HttpServerOptions(options)),
                    settings.apiPort(),
                    server -> entrance.lead(server, api, api));
        }
        if (cluster != null) {
            cluster.serve(requireNonNull(gateway), requireNonNull(api));
        }
    }

    private Vault vault() {
        return requireNonNull(vault);
    }

    private static Hosts hosts(ServerSettings settings, Code code) {
        Deployments deployments = code.deployments();
        return new Hosts(
                settings.host(),
                settings.allowedHosts(),
                deployments == null ? settings.domains()::contains : host -> deployments.at(host) != null);
    }

    private long refresh(Deployments deployments) {
        SigningKeysRoute known = keys;
        if (known != null) {
            known.refresh();
        }
        return deployments.refresh();
    }

    private <T> T await(Supplier<CompletableFuture<T>> request) throws IOException {
        return cluster == null ? request.get().join() : cluster.insist(request);
    }

    private Exchanges exchanges(Neighbours.Port of, ServerSettings settings) {
        return new Exchanges(
                settings.httpLimits(),
                engine().memory(),
                cluster == null ? null : new Forwarder(cluster, of, settings.httpLimits()),
                metrics);
    }

    /** A node without ports has no use for the event loops. */
    private synchronized EventLoops loops() {
        if (loops == null) {
            loops = new EventLoops(platform);
        }
        return loops;
    }

    private Vertx vertx() {
        return loops().vertx();
    }

    private Gateway gateway(
            ServerSettings settings, Engine engine, Code code, Exchanges exchanges, @Nullable JwtVerifier jwts) {
        Gateway.Auth auth = jwts == null
                ? null
                : new Gateway.Auth(jwts, new SessionTokens(vault().sessionKey(), InstantSource.system()));
        return new Gateway(
                engine,
                code.sites(),
                settings.httpLimits(),
                exchanges,
                auth,
                settings.plainStreams(),
                settings.plainStreamOrigins());
    }

    private ManagementApi managementApi(ServerSettings settings, Engine engine, Code code, ClientTokens clientTokens)
            throws IOException {
        adminToken = settings.adminToken() != null ? settings.adminToken() : vault().adminToken();
        ApiAccess access = new ApiAccess(
                adminToken,
                clientTokens,
                settings.developmentToken()
                        && InetAddress.getByName(settings.host()).isLoopbackAddress(),
                settings.consoleCode());
        Targets targets = new Targets(code.catalog(), code.types());
        Exchanges exchanges = exchanges(Neighbours.Port.API, settings);
        SigningKeysRoute keys = new SigningKeysRoute(new SigningKeys(vault(), engine.metadata()), access, exchanges);
        this.keys = keys;
        List<ApiRoute> routes = List.of(
                new RestApi(engine, targets, access, exchanges, settings.httpLimits()),
                new SessionRoute(
                        engine,
                        targets,
                        access,
                        exchanges,
                        keys,
                        cluster,
                        settings.httpLimits().stallTimeout()),
                keys,
                new DeploymentsRoute(code.deployments(), engine, cluster, settings.jwt() != null, access, exchanges),
                new ClusterRoute(cluster, access, exchanges),
                new AgentsRoute(engine, code.catalog(), access, exchanges),
                new AgentRoute(engine, code.catalog(), access, exchanges),
                new JournalRoute(engine, access, exchanges),
                new StreamViewRoute(engine, access, exchanges),
                new PlaygroundRoute(engine, code.catalog(), access, exchanges),
                new BackupRoute(engine.store(), access, exchanges),
                new StoreRoute(engine, access, exchanges),
                new PendingRoute(engine, code.catalog(), access, exchanges),
                new MetricsRoute(metrics, access, exchanges),
                new ConsoleRoute(exchanges));
        return new ManagementApi(
                exchanges, access, routes, () -> problem() == null, () -> cluster == null || cluster.isServing());
    }

    private static @Nullable JwtVerifier jwtVerifier(@Nullable JwtSettings jwt, List<Route> routes) throws IOException {
        if (jwt != null) {
            return new JwtVerifier(jwt, InstantSource.system());
        }
        Optional<String> problem = Application.problemWithoutJwts(routes);
        if (problem.isPresent()) {
            throw new IOException(problem.get());
        }
        return null;
    }

    private HttpServerOptions httpOptions(ServerSettings settings) throws IOException {
        HttpServerOptions options = new HttpServerOptions()
                .setHost(settings.host())
                // With it, Vert.x hides a connection until its first request is whole, so a stalled one would stay.
                .setHttp2ClearTextEnabled(false)
                .setPerFrameWebSocketCompressionSupported(false)
                .setPerMessageWebSocketCompressionSupported(false)
                .setMaxHeaderSize(Entrance.HEADER_BYTES_READ_MAX)
                .setInitialSettings(new Http2Settings()
                        .setMaxConcurrentStreams(STREAMS_PER_CONNECTION_MAX)
                        .setMaxHeaderListSize(Entrance.HEADER_BYTES_READ_MAX))
                // Leaving a live read resets its stream, and a page that leaves all of them is not a flood.
                .setHttp2RstFloodMaxRstFramePerWindow(2 * STREAMS_PER_CONNECTION_MAX);
        TlsFiles tls = settings.tls();
        return tls == null ? options : options.setSsl(true).setUseAlpn(true).setKeyCertOptions(tls.load(vertx()));
    }

    private int listen(HttpServerOptions common, int wanted, UnaryOperator<HttpServer> handlers) throws IOException {
        if (wanted != 0 && wanted == port) {
            throw new IOException("The port and the API port are both " + wanted + ". Give them different numbers.");
        }
        return Listeners.listen(vertx(), common, wanted, handlers);
    }

    /** Returns the scheme of both ports' URLs. */
    public String scheme() {
        return secure ? "https" : "http";
    }

    public Engine engine() {
        return requireNonNull(engine);
    }

    /** Returns why the server does not work at the moment, or null if it does. */
    public @Nullable String problem() {
        return supervisor.problem();
    }

    public int port() {
        return port;
    }

    public int apiPort() {
        return apiPort;
    }

    /** Returns the token that may do everything on the API port. */
    public String adminToken() {
        return requireNonNull(adminToken);
    }

    /** Starts no more effects, and waits for those that are running. Everything else is still served, in a cluster by the nodes that take over. Returns false if the time runs out. */
    public boolean drain(Duration grace) {
        supervisor.hurry();
        if (api != null) {
            api.drain();
        }
        if (cluster != null) {
            return cluster.leave(grace);
        }
        return engine().drain()
                .completeOnTimeout(false, grace.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** Closes the ports of a server that has failed, and has it start no commit. It waits for nothing. */
    public void abandon() {
        platform.shutDown();
        if (loops != null) {
            var _ = loops.close();
        }
    }

    /** Stops serving. The store is no longer used when this returns, and stays open. */
    @Override
    public void close() {
        supervisor.hurry();
        if (cluster != null) {
            cluster.leave(Duration.ZERO);
        }
        if (engine != null && !supervisor.hasFailed()) {
            // A store that has stopped answering must not hold the stop up.
            var _ = engine.suspend()
                    .completeOnTimeout(false, 2 * Partitions.SUSPEND_MILLIS, TimeUnit.MILLISECONDS)
                    .join();
        }
        if (engine != null) {
            engine.close();
        }
        // An event loop that has died never says that it has closed.
        if (loops != null && !supervisor.hasFailed()) {
            loops.close().join();
        }
        platform.close();
        supervisor.close();
    }
}
