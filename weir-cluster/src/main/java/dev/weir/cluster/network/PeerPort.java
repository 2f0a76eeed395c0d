package dev.weir.cluster.network;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.server.http.Entrance;
import dev.weir.server.http.Listeners;
import dev.weir.server.http.Neighbours;
import dev.weir.server.session.SessionRoute;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Where other nodes bring their clients' requests and their agents' messages. */
public final class PeerPort {
    static final int STREAMS_PER_CONNECTION_MAX = 1000;

    private final byte[] secret;
    private final Network network;
    private final Function<byte[], CompletableFuture<byte[]>> answers;
    private final int port;
    private volatile Map<String, Handler<HttpServerRequest>> handlers = Map.of();

    /** With 0 it listens on a free port. */
    public PeerPort(Network network, int wanted, Function<byte[], CompletableFuture<byte[]>> answers)
            throws IOException {
        this.secret = network.secret().getBytes(UTF_8);
        this.network = network;
        this.answers = answers;
        HttpServerOptions options = SessionRoute.configure(new HttpServerOptions())
                .setHost(network.host())
                .setPerFrameWebSocketCompressionSupported(false)
                .setPerMessageWebSocketCompressionSupported(false)
                .setMaxInitialLineLength(4 * HttpServerOptions.DEFAULT_MAX_INITIAL_LINE_LENGTH)
                .setMaxHeaderSize(4 * Entrance.HEADER_BYTES_READ_MAX)
                .setInitialSettings(new Http2Settings()
                        .setMaxConcurrentStreams(STREAMS_PER_CONNECTION_MAX)
                        .setInitialWindowSize(1 << 20))
                .setHttp2ConnectionWindowSize(16 << 20)
                // Every wait that an agent gives up is a reset.
                .setHttp2RstFloodMaxRstFramePerWindow(Integer.MAX_VALUE)
                .setIdleTimeout(network.idleSecondsMax())
                .setTcpKeepAlive(true);
        ClusterTls tls = network.tls();
        if (tls != null) {
            options.setSsl(true)
                    .setUseAlpn(true)
                    .setKeyCertOptions(tls.identity())
                    .setTrustOptions(tls.trust())
                    .setClientAuth(ClientAuth.REQUIRED);
        }
        this.port = Listeners.listen(network.vertx(), options, wanted, server -> server.requestHandler(this::handle));
    }

    public int port() {
        return port;
    }

    public void serve(Handler<HttpServerRequest> agents, Handler<HttpServerRequest> api) {
        handlers = Map.of(Neighbours.Port.AGENTS.name(), agents, Neighbours.Port.API.name(), api);
    }

    private void handle(HttpServerRequest request) {
        String shown = Objects.requireNonNullElse(request.getHeader(Network.SECRET_HEADER), "");
        if (!MessageDigest.isEqual(secret, shown.getBytes(UTF_8))) {
            request.response().setStatusCode(403).end("This port is for the nodes of one Weir cluster.\n");
            return;
        }
        // An endpoint can bind any header to a parameter.
        request.headers().remove(Network.SECRET_HEADER);
        String target = request.getHeader(Network.PORT_HEADER);
        if (target == null) {
            request.body().onSuccess(message -> answer(request.response(), message));
            return;
        }
        Handler<HttpServerRequest> handler = handlers.get(target);
        if (handler != null) {
            showLife(request);
            handler.handle(request);
        } else {
            // It is still starting. The other node words that for its client.
            request.connection().close();
        }
    }

    /** A call may take any time, so interim responses tell the other node that its connection still works. */
    private void showLife(HttpServerRequest request) {
        // After an interim response, Netty's client would expect content in the answer to HEAD.
        if (request.method().equals(HttpMethod.HEAD) || request.headers().contains(HttpHeaders.UPGRADE)) {
            return;
        }
        HttpServerResponse response = request.response();
        Vertx vertx = network.vertx();
        long timer = vertx.setPeriodic(network.probeInterval().toMillis(), id -> {
            if (response.closed() || response.headWritten()) {
                vertx.cancelTimer(id);
            } else {
                response.writeEarlyHints(HttpHeaders.headers());
            }
        });
        response.headersEndHandler(_ -> vertx.cancelTimer(timer));
    }

    private void answer(HttpServerResponse response, Buffer message) {
        Context loop = requireNonNull(Vertx.currentContext());
        CompletableFuture<byte[]> reply = answers.apply(message.getBytes());
        response.closeHandler(_ -> reply.cancel(false));
        Future.fromCompletionStage(reply, loop)
                .onComplete(bytes -> response.end(Buffer.buffer(bytes)), _ -> response.reset());
    }
}
