package dev.weir.server.http;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.access.StreamAccess;
import dev.weir.engine.access.StreamStatus;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.stream.Append;
import dev.weir.engine.stream.Appended;
import dev.weir.engine.stream.StreamHead;
import dev.weir.protocol.streams.Page;
import dev.weir.protocol.streams.ProducerState;
import dev.weir.protocol.streams.ProducerTuple;
import dev.weir.server.routes.RequestException;
import io.vertx.core.http.HttpServerResponse;
import org.jspecify.annotations.Nullable;

/** The Durable Streams protocol on one stream's URL. */
final class StreamHandler {
    private final StreamAccess streams;
    private final HttpLimits limits;
    private final ReadHandler reads;

    /** What to do about an append to a stream that does not exist. */
    @FunctionalInterface
    interface Creator {
        /** Creates the stream and runs {@code retry}, or throws. */
        void create(Append append, Runnable retry);
    }

    StreamHandler(StreamAccess streams, HttpLimits limits) {
        this.streams = streams;
        this.limits = limits;
        this.reads = new ReadHandler(streams, limits);
    }

    void read(Exchange exchange, StreamTarget target) {
        reads.handle(exchange, target);
    }

    void head(Exchange exchange, StreamTarget target) {
        exchange.then(streams.status(target.address()), status -> {
            StreamHead head = status.head();
            Page whole = head.pageWithoutBody(0, head.tail());
            exchange.response().putHeader(Headers.ETAG, whole.entityTag(status.identity()));
            Headers.position(exchange.response(), whole);
            describe(exchange, status, 200);
        });
    }

    /** Answers a PUT. */
    void ensured(Exchange exchange, StreamStatus status, boolean created, String location) {
        exchange.response().putHeader(Headers.LOCATION, location);
        Headers.position(
                exchange.response(), status.head().tailOffset(), status.head().ending());
        describe(exchange, status, created ? 201 : 200);
    }

    private static void describe(Exchange exchange, StreamStatus status, int httpStatus) {
        Headers.expiry(exchange.response(), status.expiry());
        exchange.response()
                .putHeader(Headers.CONTENT_TYPE, status.contentType())
                .putHeader(Headers.CACHE_CONTROL, Headers.NO_STORE);
        exchange.end(httpStatus);
    }

    void delete(Exchange exchange, StreamTarget target) {
        exchange.then(streams.delete(target.address()), _ -> exchange.end(204));
    }

    void append(Exchange exchange, StreamTarget target, @Nullable Creator creator) {
        ProducerTuple producer = ProducerTuple.parse(
                exchange.oneHeader(Headers.PRODUCER_ID),
                exchange.oneHeader(Headers.PRODUCER_EPOCH),
                exchange.oneHeader(Headers.PRODUCER_SEQ));
        String writerSeq = exchange.oneHeader(Headers.STREAM_SEQ);
        String contentType = exchange.oneHeader(Headers.CONTENT_TYPE);
        boolean close = exchange.asksToClose();

        exchange.readBody(
                limits.bodyBytesMax(target.policy()),
                RequestBody.Kind.ofStream(contentType),
                () -> exchange.digestBody(
                        () -> new Append(
                                Bodies.ofAppend(exchange.body(), contentType, close, target.item()),
                                close,
                                producer,
                                writerSeq,
                                target.policy().appendsPerSecondMax()),
                        append -> submit(exchange, target, append, creator)));
    }

    private void submit(Exchange exchange, StreamTarget target, Append append, @Nullable Creator creator) {
        exchange.then(
                streams.append(target.address(), append), appended -> answer(exchange, append, appended), failure -> {
                    if (creator != null && Errors.is(failure, Refusal.Reason.NOT_FOUND)) {
                        creator.create(append, () -> submit(exchange, target, append, null));
                    } else {
                        exchange.fail(failure);
                    }
                });
    }

    private static void answer(Exchange exchange, Append append, Appended appended) {
        HttpServerResponse response = exchange.response();
        ProducerTuple request = append.producer();
        ProducerState producer = appended.producer();
        switch (appended.outcome()) {
            case STORED, ALREADY_DONE -> {
                Headers.position(response, appended.next(), appended.ending());
                if (producer != null) {
                    response.putHeader(Headers.PRODUCER_EPOCH, Long.toString(producer.epoch()))
                            .putHeader(Headers.PRODUCER_SEQ, Long.toString(producer.seq()));
                }
                boolean newData = appended.outcome() == Appended.Outcome.STORED && append.content() != null;
                exchange.end(producer != null && newData ? 200 : 204);
            }
            case STREAM_ENDED -> {
                Headers.position(response, appended.next(), appended.ending());
                // A writer tells this refusal from other conflicts by the header, however the stream ended.
                response.putHeader(Headers.STREAM_CLOSED, "true");
                throw new RequestException(409, "STREAM_CLOSED", "The stream is closed and takes no more data.");
            }
            case PRODUCER_GAP -> {
                long expected = producer == null ? 0 : producer.seq() + 1;
                response.putHeader(Headers.PRODUCER_EXPECTED_SEQ, Long.toString(expected))
                        .putHeader(
                                Headers.PRODUCER_RECEIVED_SEQ,
                                Long.toString(requireNonNull(request).seq()));
                throw new RequestException(409, "PRODUCER_SEQ_GAP", "Send Producer-Seq " + expected + " first.");
            }
            case PRODUCER_FENCED -> {
                response.putHeader(
                        Headers.PRODUCER_EPOCH,
                        Long.toString(requireNonNull(producer).epoch()));
                throw new RequestException(
                        403, "PRODUCER_FENCED", "A newer epoch of this producer has taken over. Stop this one.");
            }
        }
    }
}
