package dev.weir.server.http;

import dev.weir.server.access.Hosts;
import dev.weir.server.routes.RequestException;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What a client's request has to pass on either port. One that another node brings has passed it there. */
public final class Entrance {
    /** Counts names and values. */
    private static final int HEADER_BYTES_MAX = 64 * 1024;

    /** Headers are read beyond the limit, since the refusal needs the Origin among them. */
    public static final int HEADER_BYTES_READ_MAX = 2 * HEADER_BYTES_MAX;

    /** HTTP/2 has no line whose limit would bound a URL. */
    private static final int URL_CHARS_MAX = 8 * 1024;

    private static final int LINGER_SECONDS = 2;

    /** What is behind a port. Shared by all event loops. */
    public interface Service extends Handler<HttpServerRequest> {
        Exchanges exchanges();

        /** Sets the headers that any refusal of the request needs. */
        default void prepare(HttpServerRequest request) {}

        default RequestException refusalOfHost(HttpServerRequest request) {
            return Hosts.refusal();
        }
    }

    private final Hosts hosts;
    private final HeadMemory heads = new HeadMemory(Runtime.getRuntime().maxMemory() / 4);

    public Entrance(Hosts hosts) {
        this.hosts = hosts;
    }

    /** Has a listener give the requests that pass to {@code next}. */
    public HttpServer lead(HttpServer server, Service service, Handler<HttpServerRequest> next) {
        return server.connectionHandler(connection -> {
                    service.exchanges().connected(connection);
                    heads.watch(connection);
                })
                .invalidRequestHandler(request -> {
                    service.prepare(request);
                    closeAfterAnswer(HeadMemory.channelOf(request.connection()));
                    request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
                    service.exchanges()
                            .refuse(request, unreadable(request.decoderResult().cause()));
                })
                .requestHandler(request -> {
                    // Only a node may say that it has passed a request on.
                    request.headers().remove(Forwarder.FORWARDED);
                    service.prepare(request);
                    RequestException refusal = refusalOf(request, service);
                    if (refusal == null) {
                        next.handle(request);
                    } else {
                        service.exchanges().refuse(request, refusal);
                    }
                });
    }

    private @Nullable RequestException refusalOf(HttpServerRequest request, Service service) {
        long size = HeadMemory.sizeOf(request.headers());
        if (size > HEADER_BYTES_MAX) {
            return headersTooLarge();
        }
        if (request.uri() != null && request.uri().length() > URL_CHARS_MAX) {
            return urlTooLong();
        }
        HostAndPort named = request.authority();
        // No browser leaves the header out, and some health checks do.
        String host = named != null ? named.host() : request.getHeader(HttpHeaders.HOST);
        if (host != null && !hosts.answersTo(host)) {
            return service.refusalOfHost(request);
        }
        return heads.admit(request, size)
                ? null
                : new RequestException(
                        503,
                        "UNAVAILABLE",
                        "The server holds as many large headers as it has memory for. Retry later, or raise WEIR_MEMORY.");
    }

    /** Vert.x would close at once, and a client that is still sending would get a reset in place of the answer. */
    private static void closeAfterAnswer(Channel channel) {
        channel.pipeline().addFirst(new ChannelInboundHandlerAdapter() {
            @Override
            public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
                // This is how Vert.x ends the connection, once the answer is written.
                var _ = ((DuplexChannel) channel).shutdownOutput();
                Runnable close = () -> {
                    var _ = context.close();
                };
                var _ = context.executor().schedule(close, LINGER_SECONDS, TimeUnit.SECONDS);
            }
        });
    }

    private static RequestException unreadable(Throwable cause) {
        return switch (cause) {
            case TooLongHttpHeaderException _ -> headersTooLarge();
            case TooLongHttpLineException _ -> urlTooLong();
            default -> new RequestException(400, "VALIDATION_ERROR", "The request's head is not well-formed HTTP.");
        };
    }

    private static RequestException headersTooLarge() {
        return new RequestException(
                431,
                "REQUEST_HEADERS_TOO_LARGE",
                "The request's headers are larger than " + HEADER_BYTES_MAX / 1024
                        + " KiB together. Send a token with fewer claims, or fewer cookies.");
    }

    private static RequestException urlTooLong() {
        return new RequestException(
                414, "REQUEST_URL_TOO_LONG", "The URL is too long. Keep it under 4,000 characters.");
    }
}
