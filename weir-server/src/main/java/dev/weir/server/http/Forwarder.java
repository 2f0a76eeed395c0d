package dev.weir.server.http;

import dev.weir.engine.core.Elsewhere;
import dev.weir.engine.core.Refusal;
import io.netty.buffer.Unpooled;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.internal.buffer.BufferInternal;
import io.vertx.core.net.HostAndPort;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/**
 * Passes a request on to the owner of its partition, and the answer back. The owner checks the caller's token itself, and
 * passes nothing on that was passed to it.
 */
public final class Forwarder {
    /** Marks a request that came through another node, and gives the scheme that the client used. */
    public static final String FORWARDED = "weir-forwarded";

    /** See {@link Exchange#draw}. */
    static final String DRAWN = "weir-drawn";

    private static final int BUFFERED_BYTES_MAX = 16 * 1024;

    /** What a request holds while it waits for the owner, with its two connections. Its body is counted as it is read. */
    private static final int REQUEST_BYTES = 20 * 1024;

    /** What piles up of an answer before the owner is held back. */
    private static final int BACKLOG_BYTES = 256 * 1024;

    private static final Set<String> HOP_BY_HOP = Set.of(
            "connection",
            "keep-alive",
            "proxy-connection",
            "transfer-encoding",
            "te",
            "trailer",
            "upgrade",
            "expect",
            "host",
            "http2-settings");

    private final Budget requests;
    private final Budget backlogs;
    private final Neighbours neighbours;
    private final Neighbours.Port port;
    private final int bodyBytesMax;

    public Forwarder(Neighbours neighbours, Neighbours.Port port, HttpLimits limits) {
        this(neighbours, port, limits, Runtime.getRuntime().maxMemory());
    }

    Forwarder(Neighbours neighbours, Neighbours.Port port, HttpLimits limits, long heapBytes) {
        this.requests = new Budget(heapBytes / 4);
        this.backlogs = new Budget(heapBytes / 8);
        this.neighbours = neighbours;
        this.port = port;
        this.bodyBytesMax = limits.bodyBytesMax();
    }

    public static boolean wasForwarded(HttpServerRequest request) {
        return request.headers().contains(FORWARDED);
    }

    /** Returns the scheme of the URL that the client used. */
    public static String schemeOf(HttpServerRequest request) {
        return Objects.requireNonNullElse(request.getHeader(FORWARDED), request.isSSL() ? "https" : "http");
    }

    void forward(Exchange exchange, int partition) {
        HttpServerRequest request = exchange.request();
        long bytes = REQUEST_BYTES + HeadMemory.costOf(HeadMemory.sizeOf(request.headers()));
        if (!requests.tryTake(bytes)) {
            throw new Refusal(
                    Refusal.Reason.UNAVAILABLE,
                    "The node is passing on as many requests as it has memory for. Retry later, or raise WEIR_MEMORY.");
        }
        exchange.whenReleased(() -> requests.giveBack(bytes));
        Runnable send = () -> neighbours
                .request(partition, port, request.method(), request.uri())
                .compose(upstream -> prepare(exchange, upstream)
                        .send(BufferInternal.buffer(Unpooled.wrappedBuffer(exchange.body()))))
                .onComplete(response -> exchange.guard(() -> relay(exchange, response)), _ -> lost(exchange));
        if (exchange.hasUnreadBody()) {
            exchange.readBody(bodyBytesMax, send);
        } else {
            send.run();
        }
    }

    private static HttpClientRequest prepare(Exchange exchange, HttpClientRequest upstream) {
        HttpServerRequest request = exchange.request();
        copy(request.headers(), upstream.headers());
        upstream.headers().remove(HttpHeaders.CONTENT_LENGTH).remove(DRAWN).set(FORWARDED, schemeOf(request));
        String drawn = exchange.drawn();
        if (drawn != null) {
            upstream.putHeader(DRAWN, drawn);
        }
        HostAndPort authority = request.authority();
        if (authority != null) {
            upstream.authority(authority);
        }
        // The response's future tells of every failure.
        upstream.exceptionHandler(_ -> {});
        // A response that has ended is left alone, and its connection used again.
        exchange.whenOver(() -> {
            if (!exchange.response().ended()
                    || !upstream.response().succeeded()
                    || !upstream.response().result().end().isComplete()) {
                upstream.reset();
            }
        });
        return upstream;
    }

    private static void copy(MultiMap from, MultiMap to) {
        from.forEach((name, value) -> {
            if (!name.startsWith(":") && !HOP_BY_HOP.contains(name.toLowerCase(Locale.ROOT))) {
                to.add(name, value);
            }
        });
    }

    private void relay(Exchange exchange, HttpClientResponse answer) {
        if (exchange.isOver()) {
            return;
        }
        String length = answer.getHeader(HttpHeaders.CONTENT_LENGTH);
        boolean chunked = answer.headers().contains(HttpHeaders.TRANSFER_ENCODING);
        if (!chunked && (length == null || Long.parseLong(length) <= BUFFERED_BYTES_MAX)) {
            answer.body()
                    .onComplete(
                            body -> exchange.guard(() -> {
                                begin(exchange, answer);
                                exchange.end(answer.statusCode(), body.getBytes());
                            }),
                            _ -> lost(exchange));
            return;
        }
        begin(exchange, answer);
        exchange.response().setStatusCode(answer.statusCode()).setChunked(chunked);
        Parts parts = new Parts(exchange, answer);
        exchange.whenReleased(parts::release);
        answer.pause()
                .handler(parts::pass)
                .exceptionHandler(_ -> lost(exchange))
                .endHandler(_ -> exchange.end(answer.statusCode()))
                .fetch(1);
    }

    /** Takes the next part of an answer only when the client's socket has taken the last. Confined to the event loop. */
    private final class Parts {
        private final Exchange exchange;
        private final HttpClientResponse answer;
        private long passed;
        private long taken;
        private boolean backlogged;

        Parts(Exchange exchange, HttpClientResponse answer) {
            this.exchange = exchange;
            this.answer = answer;
        }

        void pass(Buffer part) {
            long number = ++passed;
            exchange.out().write(part.getBytes(), () -> {
                taken = number;
                release();
                answer.fetch(1);
            });
            if (taken < number) {
                exchange.later(() -> admitBacklog(number));
            }
        }

        /** Only a client that does not keep up costs this memory, so only such a one is cut off when it runs out. */
        private void admitBacklog(long number) {
            if (taken < number && !exchange.isOver()) {
                backlogged = backlogs.tryTake(BACKLOG_BYTES);
                if (!backlogged) {
                    exchange.abort();
                }
            }
        }

        void release() {
            if (backlogged) {
                backlogged = false;
                backlogs.giveBack(BACKLOG_BYTES);
            }
        }
    }

    private static void begin(Exchange exchange, HttpClientResponse answer) {
        if (!exchange.isOver()) {
            copy(answer.headers(), exchange.response().headers().clear());
        }
    }

    /** A response that is cut short must not look whole. */
    private static void lost(Exchange exchange) {
        if (exchange.isOver()) {
            return;
        }
        if (exchange.response().headWritten()) {
            exchange.abort();
        } else {
            // The head may be that of the owner's answer.
            exchange.response()
                    .headers()
                    .remove(HttpHeaders.CONTENT_LENGTH)
                    .remove(HttpHeaders.CONTENT_ENCODING)
                    .remove(Headers.STREAM_NEXT_OFFSET)
                    .remove(Headers.STREAM_UP_TO_DATE)
                    .remove(Headers.STREAM_CLOSED);
            exchange.fail(Elsewhere.moving());
        }
    }
}
