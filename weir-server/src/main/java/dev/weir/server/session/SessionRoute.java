package dev.weir.server.session;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.Engine;
import dev.weir.protocol.session.ErrorCode;
import dev.weir.protocol.session.SessionLimits;
import dev.weir.protocol.session.Tokens;
import dev.weir.server.api.ApiAccess;
import dev.weir.server.api.ApiCaller;
import dev.weir.server.api.ApiRoute;
import dev.weir.server.api.Targets;
import dev.weir.server.http.Exchanges;
import dev.weir.server.http.Neighbours;
import dev.weir.server.http.Traceparent;
import dev.weir.server.routes.RequestException;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Upgrades the requests for an invocation session, once their token and subprotocol have passed. */
public final class SessionRoute implements ApiRoute {
    private final Engine engine;
    private final Targets targets;
    private final ApiAccess access;
    private final Exchanges exchanges;
    private final SigningKeysRoute keys;
    private final @Nullable Neighbours neighbours;
    private final Duration timeout;
    private final SessionMemory memory = new SessionMemory();

    /** A client has {@code timeout} to send its first message, and to answer a ping. */
    public SessionRoute(
            Engine engine,
            Targets targets,
            ApiAccess access,
            Exchanges exchanges,
            SigningKeysRoute keys,
            @Nullable Neighbours neighbours,
            Duration timeout) {
        this.engine = engine;
        this.targets = targets;
        this.access = access;
        this.exchanges = exchanges;
        this.keys = keys;
        this.neighbours = neighbours;
        this.timeout = timeout;
    }

    /** Sets what the protocol asks of the server that has this route. */
    public static HttpServerOptions configure(HttpServerOptions options) {
        return options.setWebSocketSubProtocols(List.of(SessionLimits.SUBPROTOCOL))

                // A slow client may be far from the end of what was sent. Its socket notices if it is gone.
                .setWebSocketClosingTimeout(Integer.MAX_VALUE)
                .setMaxWebSocketFrameSize(SessionLimits.MESSAGE_BYTES_MAX)
                .setMaxWebSocketMessageSize(SessionLimits.MESSAGE_BYTES_MAX);
    }

    @Override
    public boolean handle(HttpServerRequest request) {
        if (!SessionLimits.PATH.equals(request.path())) {
            return false;
        }
        Supplier<@Nullable ApiCaller> standing = access.follow(request);
        ApiCaller caller = standing.get();
        if (caller == null) {
            exchanges.refuse(
                    request,
                    new RequestException(
                            401,
                            ErrorCode.AUTHENTICATION_FAILED.wireName(),
                            requireNonNull(ApiAccess.unauthorized(request).getMessage())));
        } else if (!offersSubprotocol(request) || !request.canUpgradeToWebSocket()) {
            exchanges.refuse(
                    request,
                    new RequestException(
                            400,
                            ErrorCode.UNSUPPORTED_SUBPROTOCOL.wireName(),
                            "Open a WebSocket over HTTP/1.1 with Sec-WebSocket-Protocol: " + SessionLimits.SUBPROTOCOL
                                    + "."));
        } else {
            Relay.Dialer dialer = Relay.dialerFor(request, neighbours);
            String traceparent = Traceparent.of(request);
            request.toWebSocket().onSuccess(socket -> {
                exchanges.upgraded(request.connection());
                var _ = new Connection(
                        socket,
                        timeout,
                        memory.new Share(),
                        exchanges.traffic(),
                        engine,
                        new Tokens(keys::current),
                        dialer,
                        caller.admin(),
                        type -> {
                            ApiCaller now = standing.get();
                            return now != null && now.continues(caller, type);
                        },
                        attempt -> new Handshake(
                                engine,
                                targets,
                                keys::current,
                                neighbours == null ? () -> {} : keys::refresh,
                                caller,
                                traceparent,
                                attempt));
            });
        }
        return true;
    }

    private static boolean offersSubprotocol(HttpServerRequest request) {
        return request.headers().getAll("Sec-WebSocket-Protocol").stream()
                .flatMap(header -> Arrays.stream(header.split(",", -1)))
                .anyMatch(offer -> offer.strip().equals(SessionLimits.SUBPROTOCOL));
    }
}
