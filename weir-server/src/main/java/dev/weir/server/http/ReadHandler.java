package dev.weir.server.http;

import dev.weir.engine.access.StreamAccess;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.stream.StreamReader;
import dev.weir.protocol.streams.Ending;
import dev.weir.protocol.streams.Page;
import dev.weir.server.routes.RequestException;
import dev.weir.server.routes.StreamPolicy;
import io.vertx.core.http.HttpServerResponse;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** GET on a stream: catch-up and long-poll reads, and the start of SSE. */
final class ReadHandler {

    /** What a browser says it wants a response for when it would run or apply it. */
    private static final Set<String> ACTIVE_DESTINATIONS = Set.of(
            "script",
            "style",
            "worker",
            "sharedworker",
            "serviceworker",
            "audioworklet",
            "paintworklet",
            "object",
            "embed",
            "xslt");

    private static final Pattern PAGED = Pattern.compile("(?i)(?:^|,)\\s*paged\\s*(?:,|$)");

    private final PageMemory memory = new PageMemory();
    private final Broadcasts broadcasts = new Broadcasts();
    private final Budget liveReaders;
    private final StreamAccess streams;
    private final HttpLimits limits;

    ReadHandler(StreamAccess streams, HttpLimits limits) {
        this.streams = streams;
        this.limits = limits;
        this.liveReaders = new Budget(limits.readersMax());
    }

    static void refuseUseAsCode(Exchange exchange, String why) {
        if (exchange.header("Sec-Fetch-Dest").stream().anyMatch(ACTIVE_DESTINATIONS::contains)) {
            throw new Refusal(Refusal.Reason.FORBIDDEN, why);
        }
    }

    /** Refuses a read at the tail of a failed stream. The status is a 4xx, since clients retry a 5xx for ever. */
    static void refuseAtFailure(Exchange exchange, Page page) {
        Ending ending = page.ending();
        if (page.isEmpty() && ending != null && ending.isFailure()) {
            Headers.position(exchange.response(), page);
            throw ending.isRefusal()
                    ? RequestException.ofAgentUnretried(ending, 424)
                    : new RequestException(
                            424, "STREAM_FAILED", "The stream ends here, incomplete. " + ending.describe(false));
        }
    }

    void handle(Exchange exchange, StreamTarget target) {
        ReadQuery query = ReadQuery.of(exchange, target.plain());
        refuseUseAsCode(exchange, "A stream is data and is not served as code. Read it with fetch.");
        exchange.response().putHeader(Headers.CONTENT_SECURITY_POLICY, Headers.INERT);
        CompletableFuture<StreamReader> opened =
                query.mode() == ReadQuery.Mode.CATCH_UP ? streams.open(target.address()) : openLive(exchange, target);
        exchange.then(opened, reader -> {
            exchange.whenOver(reader::close);
            long from = query.from() == null ? reader.openedAt() : reader.positionOf(query.from());
            switch (query.mode()) {
                case CATCH_UP -> catchUp(exchange, query, reader, from, target.policy());
                case LONG_POLL -> longPoll(exchange, query, reader, from);
                case SSE ->
                    new SseResponse(exchange, reader, query, memory, broadcasts, target.plain())
                            .start(from, limits.keepAlive());
            }
        });
    }

    private CompletableFuture<StreamReader> openLive(Exchange exchange, StreamTarget target) {
        if (!liveReaders.tryTake(1)) {
            throw new Refusal(
                    Refusal.Reason.TOO_MANY,
                    "The server has its limit of " + limits.readersMax() + " live readers. Retry later.");
        }
        exchange.traffic().readers(1);
        exchange.whenOver(() -> {
            liveReaders.giveBack(1);
            exchange.traffic().readers(-1);
        });
        return streams.openLive(target.address(), limits.readersPerStreamMax(target.policy()));
    }

    private void catchUp(Exchange exchange, ReadQuery query, StreamReader reader, long from, StreamPolicy policy) {
        if (query.from() == null) {
            answer(exchange, query, reader, reader.atTail());
        } else {
            read(exchange, query, reader, from, asksForPages(exchange), policy.cacheSeconds());
        }
    }

    private static boolean asksForPages(Exchange exchange) {
        return exchange.header(Headers.PREFER).stream().anyMatch(PAGED.asPredicate());
    }

    private void read(
            Exchange exchange, ReadQuery query, StreamReader reader, long from, boolean paged, int cacheSeconds) {
        int granted = memory.reserve(exchange);
        // Two parts of a long history are in memory at a time.
        int bytes = paged || granted == PageMemory.LEAN_BYTES ? granted : granted / 2;
        exchange.then(reader.excerpt(from, Long.MAX_VALUE, bytes), first -> {
            if (exchange.isOver()) {
                return;
            }
            long to = paged ? first.to() : first.head().tail();
            Page extent = first.head().pageWithoutBody(from, to);
            BooleanSupplier describe = () -> describe(exchange, query, reader, extent, cacheSeconds);
            if (!extent.isEmpty()) {
                new HistoryResponse(exchange, reader, memory, bytes, from, to).start(first, describe);
            } else if (describe.getAsBoolean()) {
                exchange.end(200, first.toPage().body());
            }
        });
    }

    private void longPoll(Exchange exchange, ReadQuery query, StreamReader reader, long from) {
        StreamHead head = reader.head();
        if (head.tail() != from) {
            read(exchange, query, reader, from, true, 0);
            return;
        }
        CompletableFuture<Page> page = reader.await(from, PageMemory.LEAN_BYTES);
        exchange.after(limits.longPollTimeout(), () -> page.complete(Page.empty(from, head.runs())));
        exchange.then(page, found -> {
            if (found.upToDate() && found.body().length <= PageMemory.LEAN_BYTES) {
                answer(exchange, query, reader, found);
            } else {
                read(exchange, query, reader, from, true, 0);
            }
        });
    }

    private static void answer(Exchange exchange, ReadQuery query, StreamReader reader, Page page) {
        if (!exchange.isOver() && describe(exchange, query, reader, page, 0)) {
            exchange.end(200, page.body());
        }
    }

    /** Sets the headers. Returns false if it has ended the response, which needs no body. */
    private static boolean describe(
            Exchange exchange, ReadQuery query, StreamReader reader, Page page, int cacheSeconds) {
        refuseAtFailure(exchange, page);
        HttpServerResponse response = exchange.response();
        Headers.position(response, page);
        boolean live = query.mode() == ReadQuery.Mode.LONG_POLL;
        if (live && (page.ending() == null || page.endsInFailure())) {
            response.putHeader(Headers.STREAM_CURSOR, Long.toString(query.nextCursor()));
        }
        // A page that can still grow is not worth keeping; any other is revalidated, as streams can be deleted.
        boolean settled = query.from() != null && !live && (page.ending() != null || !page.upToDate());
        if (settled && cacheSeconds > 0 && !page.endsInFailure()) {
            response.putHeader(Headers.CACHE_CONTROL, "public, max-age=" + cacheSeconds)
                    .putHeader(Headers.VARY, "Origin, Accept-Encoding, Prefer, Sec-Fetch-Dest");
        } else if (settled) {
            response.putHeader(Headers.CACHE_CONTROL, "private, no-cache");
        } else {
            response.putHeader(Headers.CACHE_CONTROL, Headers.NO_STORE);
        }
        if (live && page.isEmpty()) {
            exchange.end(204);
            return false;
        }
        if (query.from() != null) {
            String tag = page.entityTag(reader.identity());
            String known = String.join(",", exchange.header("If-None-Match"));
            // The tag of a compressed response is weak.
            response.putHeader(Headers.ETAG, known.contains("W/" + tag) ? "W/" + tag : tag);
            if (known.contains(tag)) {
                exchange.end(304);
                return false;
            }
        }
        response.putHeader(Headers.CONTENT_TYPE, reader.contentType());
        return true;
    }
}
