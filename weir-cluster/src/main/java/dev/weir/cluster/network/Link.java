package dev.weir.cluster.network;

import dev.weir.cluster.postgres.NodeAddress;
import dev.weir.engine.core.Futures;
import dev.weir.protocol.session.SessionLimits;
import dev.weir.server.http.Neighbours;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpResponseExpectation;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.WebSocket;
import io.vertx.core.http.WebSocketClient;
import io.vertx.core.http.WebSocketClientOptions;
import io.vertx.core.http.WebSocketConnectOptions;
import io.vertx.core.internal.http.WebSocketInternal;
import io.vertx.core.net.ClientOptionsBase;
import io.vertx.core.net.impl.ConnectionBase;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The connections to one other node. A client's request has one to itself, so that a slow reader holds up nobody else.
 * Agents' messages, which are read at once, share theirs.
 */
final class Link {
    private static final int CONNECT_MILLIS = 2000;

    /** Shorter than the time after which the other side closes an idle connection. */
    private static final int IDLE_SECONDS = 5;

    /** One address has no more ports than this to connect from. */
    private static final int CONNECTIONS_MAX = 25_000;

    private static final int SHARED_CONNECTIONS_MAX = 100;

    private static final Logger LOG = LoggerFactory.getLogger(Link.class);

    private final AtomicBoolean failing = new AtomicBoolean();
    private final Network network;
    private final NodeAddress address;
    private final HttpClient requests;
    private final HttpClient messages;
    private final WebSocketClient sockets;

    Link(Network network, NodeAddress address) {
        this.network = network;
        this.address = address;
        Vertx vertx = network.vertx();
        // HTTP/1.1 has no ping, so there the other node shows life unasked.
        requests = vertx.httpClientBuilder()
                .with(httpOptions().setKeepAliveTimeout(IDLE_SECONDS))
                .with(new PoolOptions().setHttp1MaxSize(CONNECTIONS_MAX))
                .withConnectHandler(connection -> watch(connection, () -> {}))
                .build();
        messages = vertx.httpClientBuilder()
                .with(httpOptions()
                        .setProtocolVersion(HttpVersion.HTTP_2)
                        .setHttp2ClearTextUpgrade(false)
                        .setUseAlpn(network.tls() != null)
                        .setInitialSettings(new Http2Settings().setInitialWindowSize(1 << 20))
                        .setHttp2ConnectionWindowSize(16 << 20)
                        .setHttp2MultiplexingLimit(PeerPort.STREAMS_PER_CONNECTION_MAX))
                .with(new PoolOptions().setHttp2MaxSize(SHARED_CONNECTIONS_MAX))
                .withConnectHandler(connection -> watch(connection, () -> connection.ping(Buffer.buffer(new byte[8]))))
                .build();
        sockets = vertx.createWebSocketClient(configure(new WebSocketClientOptions())
                .setDefaultHost(address.host())
                .setDefaultPort(address.peerPort())
                .setVerifyHost(true)
                .setMaxConnections(CONNECTIONS_MAX)
                .setMaxFrameSize(SessionLimits.MESSAGE_BYTES_MAX)
                .setMaxMessageSize(SessionLimits.MESSAGE_BYTES_MAX));
    }

    private void watch(HttpConnection connection, Runnable probe) {
        IdleWatch.start(((ConnectionBase) connection).channelHandlerContext(), network, probe);
    }

    private HttpClientOptions httpOptions() {
        return configure(new HttpClientOptions())
                .setDefaultHost(address.host())
                .setDefaultPort(address.peerPort())
                .setVerifyHost(true);
    }

    private <T extends ClientOptionsBase> T configure(T options) {
        options.setConnectTimeout(CONNECT_MILLIS)
                .setLocalAddress(network.sourceHost())
                .setIdleTimeout(network.idleSecondsMax())
                .setTcpKeepAlive(true);
        ClusterTls tls = network.tls();
        if (tls != null) {
            options.setSsl(true).setKeyCertOptions(tls.identity()).setTrustOptions(tls.trust());
        }
        return options;
    }

    Future<HttpClientRequest> request(Neighbours.Port port, HttpMethod method, String uri) {
        return requests.request(method, uri)
                .andThen(this::noteOutcome)
                .map(request -> request.putHeader(Network.SECRET_HEADER, network.secret())
                        .putHeader(Network.PORT_HEADER, port.name()));
    }

    Future<WebSocket> connect(WebSocketConnectOptions options) {
        return inTime(sockets.connect(options.putHeader(Network.SECRET_HEADER, network.secret())
                        .putHeader(Network.PORT_HEADER, Neighbours.Port.API.name())))
                .onSuccess(socket -> IdleWatch.start(
                        ((WebSocketInternal) socket).channelHandlerContext(),
                        network,
                        () -> socket.writePing(Buffer.buffer())));
    }

    /**
     * Bounds a handshake, before which a connection is not watched. A request's own connect timeout would keep it in memory
     * for all that time.
     */
    private <T> Future<T> inTime(Future<T> connecting) {
        return connecting.timeout(network.silenceMax().toMillis(), TimeUnit.MILLISECONDS);
    }

    CompletableFuture<byte[]> send(byte[] message) {
        CompletableFuture<byte[]> reply = new CompletableFuture<>();
        inTime(messages.request(HttpMethod.POST, "/"))
                .andThen(this::noteOutcome)
                .compose(request -> {
                    request.exceptionHandler(reply::completeExceptionally);
                    Futures.onOutcome(reply, (_, failure) -> {
                        if (failure instanceof CancellationException) {
                            request.reset();
                        }
                    });
                    return request.putHeader(Network.SECRET_HEADER, network.secret())
                            .send(Buffer.buffer(message))
                            .expecting(HttpResponseExpectation.SC_OK)
                            .compose(HttpClientResponse::body);
                })
                .onComplete(body -> reply.complete(body.getBytes()), reply::completeExceptionally);
        return reply;
    }

    /** Callers see only that they should retry, so this is where a closed port or a wrong certificate shows. */
    private void noteOutcome(AsyncResult<HttpClientRequest> connected) {
        if (failing.getAndSet(connected.failed()) != connected.failed() && connected.failed()) {
            LOG.warn(
                    "Cannot reach the peer port {} of node {}: {}",
                    address.peerPort(),
                    address,
                    connected.cause().toString());
        }
    }

    /** Fails all that is on its way. */
    void close() {
        requests.close();
        messages.close();
        sockets.close();
    }
}
