package dev.weir.external;

import dev.weir.api.Binary;
import dev.weir.api.DurableStreamException.Kind;
import dev.weir.api.DurableStreamReadOptions.Live;
import dev.weir.api.Effect;
import dev.weir.api.internal.ExternalStreams.Reading;
import dev.weir.external.Position.Mode;
import dev.weir.protocol.streams.MediaTypes;
import java.net.http.HttpRequest;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The effect that reads on from a position until there is news: data, an ending, a failure, or having caught up. Empty
 * answers of a live stream stay in here, so an idle reader journals nothing.
 */
final class Fetch implements Effect.Action<Fetch.Outcome, InterruptedException> {
    private static final Binary NO_DATA = Binary.of(new byte[0]);

    private final Origin origin;
    private final Position from;
    private final @Nullable ParkedConnection parked;

    record Origin(StreamUrl url, boolean json, Reading options) {}

    sealed interface Outcome permits Batch, Failed {}

    /** {@code afterIdling} says that the server had answered well since the last outcome, which ends a row of failures. */
    record Failed(Failure failure, boolean afterIdling) implements Outcome {}

    /** {@code parked} is where an SSE connection is kept from one effect to the next. */
    Fetch(Origin origin, Position from, @Nullable ParkedConnection parked) {
        this.origin = origin;
        this.from = from;
        this.parked = parked;
    }

    @Override
    public Outcome run(Effect.Context context) throws InterruptedException {
        if (parked != null) {
            context.onCancel(parked);
        }
        Position at = from;
        boolean idled = false;
        try {
            while (true) {
                Batch batch = at.mode() == Mode.SSE ? listen(at) : request(at);
                if (batch.ended() && batch.isEmpty() && at.mode() != Mode.CATCH_UP) {
                    // The reference server tells a waiting reader of an append-and-close without giving it the data.
                    Batch rest = request(at.in(Mode.CATCH_UP));
                    return rest.isEmpty() ? batch : rest;
                }
                if (!batch.isEmpty() || batch.ended() || batch.next().mode() != at.mode() || isNow(at)) {
                    return batch;
                }
                at = batch.next();
                idled = true;
                Thread.sleep(origin.options().idleDelay());
            }
        } catch (Failure.Thrown thrown) {
            return new Failed(thrown.failure, idled);
        }
    }

    /** What {@code now} stood for has to be journaled before anything is read from there. */
    private static boolean isNow(Position at) {
        return at.offset().equals("now");
    }

    private Batch request(Position at) throws Failure.Thrown, InterruptedException {
        try (Response response = get(at, at.mode() == Mode.LONG_POLL ? "long-poll" : null)) {
            if (response.status() != 200 && response.status() != 204) {
                throw new Failure.Thrown(response.refusal());
            }
            Position next = at.advance(response.header("Stream-Next-Offset"), response.header("Stream-Cursor"));
            String contentType = response.header("Content-Type").orElse(MediaTypes.BYTES);
            if (response.status() == 200) {
                requireReadable(contentType, response);
            }
            Binary data = dataOf(response.bytes(), at, next);
            Optional<Failure> abort = Batch.abortOf(response.flag("Stream-Cancelled"), response.header("Stream-Error"));
            boolean closed = response.flag("Stream-Closed") || abort.isPresent();
            boolean upToDate = response.flag("Stream-Up-To-Date");
            if (closed && !upToDate && next.offset().equals(at.offset())) {
                throw new Failure.Thrown(abort.orElse(new Failure(
                        Kind.PROTOCOL, "the stream is closed, but the server gives neither its rest nor its end")));
            }
            boolean ended = closed && upToDate;
            return new Batch(
                    data,
                    upToDate && at.mode() == Mode.CATCH_UP ? next.in(liveMode(contentType)) : next,
                    ended,
                    abort.filter(_ -> ended));
        }
    }

    private void requireReadable(String contentType, Response response) throws Failure.Thrown {
        if (JsonItems.isJson(contentType) != origin.json()) {
            throw new Failure.Thrown(
                    Kind.DECODING,
                    origin.json()
                            ? "the stream is not JSON. Read it with DurableStreams.bytes"
                            : "the stream is JSON. Read it with DurableStreams.json");
        }
        if (!response.header("Content-Encoding").orElse("identity").equalsIgnoreCase("identity")) {
            throw new Failure.Thrown(Kind.PROTOCOL, "the answer is compressed, which the request did not allow");
        }
    }

    /** SSE carries text as lines, which loses the difference between CR, LF and CRLF. */
    private Mode liveMode(String contentType) {
        boolean lossless = origin.json() || !MediaTypes.isText(contentType);
        return origin.options().live() == Live.SSE && lossless ? Mode.SSE : Mode.LONG_POLL;
    }

    /** Waits for data or the ending. An empty batch that ends nothing says that the connection is over. */
    private Batch listen(Position from) throws Failure.Thrown, InterruptedException {
        SseConnection connection = parked == null ? null : parked.take(from.offset());
        if (connection == null) {
            connection = new SseConnection(get(from, "sse"));
        }
        boolean kept = false;
        try {
            connection.requireAccepted(origin.json());
            Position at = from;
            while (true) {
                SseBatches.Events events =
                        connection.next(origin.options().requests().timeout());
                if (events == null) {
                    return new Batch(NO_DATA, at, false, Optional.empty());
                }
                Position next = at.advance(events.nextOffset(), events.cursor());
                Batch batch = new Batch(dataOf(events.data(), at, next), next, events.ended(), events.abort());
                if (!batch.isEmpty() && !batch.ended() && parked != null) {
                    parked.put(next.offset(), connection);
                    kept = true;
                }
                if (!batch.isEmpty() || batch.ended()) {
                    return batch;
                }
                at = next;
            }
        } finally {
            if (!kept) {
                connection.close();
            }
        }
    }

    private Response get(Position at, @Nullable String live) throws Failure.Thrown, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(origin.url().reading(at.offset(), live, at.cursor()))
                .header("Accept-Encoding", "identity")
                // A Weir would otherwise answer with the whole history.
                .header("Prefer", "paged");
        return Http.send(origin.url(), request, origin.options().requests());
    }

    private Binary dataOf(byte[] body, Position at, Position next) throws Failure.Thrown {
        if ((origin.json() ? JsonItems.count(body) : body.length) == 0) {
            return NO_DATA;
        }
        if (next.offset().equals(at.offset()) || isNow(at)) {
            throw new Failure.Thrown(Kind.PROTOCOL, "the answer has data that does not lie after the offset asked for");
        }
        return Binary.of(body);
    }
}
