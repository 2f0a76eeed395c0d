package dev.weir.server.http;

import dev.weir.engine.session.StreamAccess;
import dev.weir.engine.stream.StreamReader;
import dev.weir.protocol.streams.Page;
import io.vertx.core.http.HttpServerResponse;
import java.util.concurrent.CompletableFuture;

/** GET on a stream: catch-up and long-poll reads, and the start of SSE. */
final class ReadHandler {
    private static final int PAGE_BYTES = 1 << 20;

    private final StreamAccess streams;
    private final HttpLimits limits;

    ReadHandler(StreamAccess streams, HttpLimits limits) {
        this.streams = streams;
        this.limits = limits;
    }

    void handle(Exchange exchange, StreamTarget target) {
        ReadQuery query = ReadQuery.of(exchange);
        CompletableFuture<StreamReader> opened = query.mode() == ReadQuery.Mode.CATCH_UP
                ? streams.open(target.address())
                : streams.openLive(target.address(), limits.readersMax(target.policy()));
        exchange.then(opened, reader -> {
            exchange.whenOver(reader::close);
            long from = query.from() == null ? reader.openedAt() : query.from();
            switch (query.mode()) {
                case CATCH_UP -> catchUp(exchange, query, reader, from);
                case LONG_POLL -> longPoll(exchange, query, reader, from);
                case SSE -> new SseResponse(exchange, reader, query).start(from);
            }
        });
    }

    private static void catchUp(Exchange exchange, ReadQuery query, StreamReader reader, long from) {
        CompletableFuture<Page> page = query.from() == null
                ? CompletableFuture.completedFuture(reader.atTail())
                : reader.read(from, PAGE_BYTES);
        exchange.then(page, found -> answer(exchange, query, reader, found));
    }

    private void longPoll(Exchange exchange, ReadQuery query, StreamReader reader, long from) {
        CompletableFuture<Page> page = reader.await(from, PAGE_BYTES);
        if (reader.head().tail() == from) {
            exchange.after(
                    limits.longPollTimeout(), () -> page.complete(new Page(from, from, new byte[0], true, null)));
        }
        exchange.then(page, found -> answer(exchange, query, reader, found));
    }

    private static void answer(Exchange exchange, ReadQuery query, StreamReader reader, Page page) {
        if (exchange.isOver()) {
            return;
        }
        HttpServerResponse response = exchange.response();
        Headers.position(response, page.to(), page.ending());
        if (page.upToDate()) {
            response.putHeader(Headers.STREAM_UP_TO_DATE, "true");
        }
        boolean live = query.mode() == ReadQuery.Mode.LONG_POLL;
        if (live && page.ending() == null) {
            response.putHeader(Headers.STREAM_CURSOR, Long.toString(query.nextCursor()));
        }
        // A page that can still grow is not worth keeping. Any other is checked each time, as its stream can be
        // deleted.
        boolean settled = query.from() != null && !live && (page.ending() != null || !page.upToDate());
        response.putHeader(Headers.CACHE_CONTROL, settled ? "private, no-cache" : Headers.NO_STORE);
        if (live && page.isEmpty()) {
            exchange.end(204);
            return;
        }
        if (query.from() != null) {
            String tag = page.entityTag(reader.identity());
            response.putHeader(Headers.ETAG, tag);
            if (exchange.header("If-None-Match").stream().anyMatch(tags -> tags.contains(tag))) {
                exchange.end(304);
                return;
            }
        }
        response.putHeader(Headers.CONTENT_TYPE, reader.contentType());
        exchange.end(200, page.body());
    }
}
