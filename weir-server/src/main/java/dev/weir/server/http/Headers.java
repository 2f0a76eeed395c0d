package dev.weir.server.http;

import dev.weir.protocol.streams.Ending;
import dev.weir.protocol.streams.Expiry;
import dev.weir.protocol.streams.Offset;
import dev.weir.protocol.streams.Page;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The names of headers, in the form that Netty writes fastest. */
final class Headers {
    static final CharSequence ALLOW = name("Allow");
    static final CharSequence CACHE_CONTROL = name("Cache-Control");
    static final CharSequence CONTENT_SECURITY_POLICY = name("Content-Security-Policy");
    static final CharSequence CONTENT_TYPE = name("Content-Type");
    static final CharSequence CONTENT_TYPE_OPTIONS = name("X-Content-Type-Options");
    static final CharSequence CROSS_ORIGIN_RESOURCE_POLICY = name("Cross-Origin-Resource-Policy");
    static final CharSequence ETAG = name("ETag");
    static final CharSequence IDEMPOTENCY_KEY = name("Idempotency-Key");
    static final CharSequence LAST_EVENT_ID = name("Last-Event-ID");
    static final CharSequence LOCATION = name("Location");
    static final CharSequence REFERRER_POLICY = name("Referrer-Policy");
    static final CharSequence RETRY_AFTER = name("Retry-After");
    static final CharSequence VARY = name("Vary");
    static final CharSequence WWW_AUTHENTICATE = name("WWW-Authenticate");

    static final CharSequence PRODUCER_EPOCH = name("Producer-Epoch");
    static final CharSequence PRODUCER_EXPECTED_SEQ = name("Producer-Expected-Seq");
    static final CharSequence PRODUCER_ID = name("Producer-Id");
    static final CharSequence PRODUCER_RECEIVED_SEQ = name("Producer-Received-Seq");
    static final CharSequence PRODUCER_SEQ = name("Producer-Seq");

    static final CharSequence STREAM_CANCELLED = name("Stream-Cancelled");
    static final CharSequence STREAM_CLOSED = name("Stream-Closed");
    static final CharSequence STREAM_CURSOR = name("Stream-Cursor");
    static final CharSequence STREAM_ERROR = name("Stream-Error");
    static final CharSequence STREAM_EXPIRES_AT = name("Stream-Expires-At");
    static final CharSequence STREAM_FORKED_FROM = name("Stream-Forked-From");
    static final CharSequence STREAM_FORK_OFFSET = name("Stream-Fork-Offset");
    static final CharSequence STREAM_FORK_SUB_OFFSET = name("Stream-Fork-Sub-Offset");
    static final CharSequence STREAM_NEXT_OFFSET = name("Stream-Next-Offset");
    static final CharSequence STREAM_SEQ = name("Stream-Seq");
    static final CharSequence STREAM_SSE_DATA_ENCODING = name("Stream-SSE-Data-Encoding");
    static final CharSequence STREAM_TTL = name("Stream-TTL");
    static final CharSequence STREAM_UP_TO_DATE = name("Stream-Up-To-Date");

    static final String PREFER = "Prefer";
    static final String NO_STORE = "no-store";

    /** The policy under which content that is opened as a page has no script and no origin. */
    static final String INERT = "default-src 'none'; sandbox";

    private Headers() {}

    private static CharSequence name(String name) {
        return HttpHeaders.createOptimized(name);
    }

    /** Says where a stream goes on, and how it ended if it ends there. To the base protocol, closed means complete. */
    static void position(HttpServerResponse response, Offset next, @Nullable Ending ending) {
        response.putHeader(STREAM_NEXT_OFFSET, next.text());
        if (ending != null) {
            if (ending.isAbrupt()) {
                response.putHeader(STREAM_CANCELLED, "true");
            }
            if (ending.isFailure()) {
                response.putHeader(STREAM_ERROR, ending.code());
            } else {
                response.putHeader(STREAM_CLOSED, "true");
            }
        }
    }

    /** The same for the end of a page, and whether its reader has caught up. */
    static void position(HttpServerResponse response, Page page) {
        position(response, page.next(), page.ending());
        if (page.upToDate() && !page.endsInFailure()) {
            response.putHeader(STREAM_UP_TO_DATE, "true");
        }
    }

    static void expiry(HttpServerResponse response, @Nullable Expiry expiry) {
        switch (expiry) {
            case null -> {}
            case Expiry.Idle(long seconds) -> response.putHeader(STREAM_TTL, Long.toString(seconds));
            case Expiry.At(Instant moment) -> response.putHeader(STREAM_EXPIRES_AT, moment.toString());
        }
    }
}
