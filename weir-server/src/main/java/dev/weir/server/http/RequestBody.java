package dev.weir.server.http;

import dev.weir.engine.core.Futures;
import dev.weir.engine.core.NotReady;
import dev.weir.protocol.streams.JsonBatch;
import dev.weir.protocol.streams.JsonScanner;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.protocol.streams.ProtocolException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.internal.buffer.BufferInternal;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects a request's body within its limits, or discards it. Confined to the connection's event loop. */
final class RequestBody {
    /** Many clients read no response until they have sent everything, so a refused body is read up to this size. */
    private static final long DISCARD_BYTES_MAX = 64L << 20;

    /** A body that may be longer than this is large. */
    private static final int SMALL_BYTES_MAX = 1 << 20;

    /** So much of a large body has to arrive before it gets its room, so that a length that is only claimed costs nothing. */
    private static final int PROOF_BYTES = 128 * 1024;

    /** How long a large body is held back for room before it is refused. */
    private static final Duration WAIT_MAX = Duration.ofSeconds(8);

    private static final byte[] EMPTY = new byte[0];

    private final Exchange exchange;
    private final BodyMemory memory;
    private final JsonScanner nesting = new JsonScanner();
    private byte[] bytes = EMPTY;
    private int size;
    private int countedBytes;
    private BodyMemory.@Nullable Reservation reservation;
    private boolean isStreamed;
    private Kind kind = Kind.BYTES;
    private long receivedBytes;
    private long deadlineMillis = Long.MAX_VALUE;
    private boolean asked;
    private boolean invited;
    private boolean discarding;

    /** What a body holds, which decides how it is watched while it arrives. */
    enum Kind {
        BYTES,
        JSON_ARGUMENTS,
        JSON_ITEMS;

        static Kind ofStream(@Nullable String contentType) {
            return contentType != null && MediaTypes.isJson(contentType) ? JSON_ITEMS : BYTES;
        }
    }

    RequestBody(Exchange exchange, BodyMemory memory) {
        this.exchange = exchange;
        this.memory = memory;
    }

    byte[] bytes() {
        return bytes;
    }

    /** Whether there may be a body that nobody has asked for yet. */
    boolean isUnread() {
        return !asked && !exchange.request().isEnded();
    }

    /** Items keep their room until they are stored. Arguments cannot, since the agent needs it to read them. */
    <T> void digestLarge(int workBytes, Supplier<T> job, Consumer<T> next) {
        try {
            memory.work.beginWork(workBytes);
        } catch (NotReady wait) {
            exchange.then(wait.until(), _ -> digestLarge(workBytes, job, next));
            return;
        }
        CompletableFuture<T> done = exchange.offLoop(job);
        exchange.then(done, next);
        if (isOfItems()) {
            exchange.whenReleased(() -> memory.work.endWork(workBytes));
        } else {
            Futures.onOutcome(done, (_, _) -> memory.work.endWork(workBytes));
        }
    }

    /** Whether it goes to a stream, with no agent's code to wait for. */
    private boolean isOfItems() {
        return kind == Kind.JSON_ITEMS;
    }

    void read(int bytesMax, Kind expected, Runnable next) {
        asked = true;
        kind = expected;
        HttpServerRequest request = exchange.request();
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        long declared = length == null ? 0 : Long.parseLong(length);
        if (declared > bytesMax) {
            throw tooLarge(bytesMax);
        }
        if (awaitsInvitation()) {
            invited = true;
            request.response().writeContinue();
        }
        deadlineMillis = Connections.nowMillis() + exchange.stallMillis();
        int capacityMax = length == null ? bytesMax : (int) declared;

        isStreamed = length == null;
        exchange.whenReleased(() -> memory.small.giveBack(countedBytes));
        request.handler(part -> exchange.guard(() -> add(part, capacityMax)));
        request.endHandler(_ -> {
            deadlineMillis = Long.MAX_VALUE;
            if (!discarding && !exchange.isOver()) {
                bytes = size == bytes.length ? bytes : Arrays.copyOf(bytes, size);
                settleReservation();
                if (kind == Kind.JSON_ARGUMENTS && JsonBatch.textStart(bytes) > 0) {
                    bytes = Arrays.copyOfRange(bytes, JsonBatch.textStart(bytes), size);
                }
                next.run();
            }
        });
    }

    private void add(Buffer part, int bytesMax) {
        receivedBytes += part.length();
        // Each byte buys a millisecond, so a trickle below a kilobyte a second runs out like a standstill.
        deadlineMillis = Math.min(deadlineMillis + part.length(), Connections.nowMillis() + exchange.stallMillis());
        if (receivedBytes > bytesMax) {
            throw tooLarge(bytesMax);
        }
        if (exchange.isOver() || (reservation == null && !memory.small.tryTake(part.length()))) {
            throw BodyMemory.refusal();
        }
        countedBytes += reservation == null ? part.length() : 0;
        int from = size;
        size += part.length();
        if (size > bytes.length) {
            bytes = Arrays.copyOf(
                    bytes,
                    reservation != null && !isStreamed
                            ? bytesMax
                            : (int) Math.min(bytesMax, Math.max(size, 2L * bytes.length)));
        }
        ((BufferInternal) part).getByteBuf().getBytes(0, bytes, from, part.length());
        try {
            // Splitting the items looks at their nesting too, which is soon enough for a short body.
            boolean isWatched = kind == Kind.JSON_ARGUMENTS || (kind == Kind.JSON_ITEMS && bytesMax > PROOF_BYTES);
            nesting.feed(bytes, from, isWatched ? size : from);
        } catch (ProtocolException e) {
            throw kind == Kind.JSON_ITEMS ? Bodies.asItemProblem(e) : e;
        }
        if (reservation == null && bytesMax > SMALL_BYTES_MAX && size >= (isStreamed ? SMALL_BYTES_MAX : PROOF_BYTES)) {
            reserve(bytesMax);
        }
    }

    private void reserve(int bytesMax) {
        BodyMemory.Reservation room = memory.reserve(bytesMax);
        reservation = room;
        exchange.whenReleased(room::release);
        if (room.granted.isDone()) {
            return;
        }
        Runnable giveUp = () -> {
            if (!room.granted.isDone()) {
                room.release();
            }
        };
        if (exchange.isMultiplexed()) {
            // To hold it back would stop the other requests of its connection, among which may be the one that has the
            // room.
            giveUp.run();
        }
        deadlineMillis = Long.MAX_VALUE;
        exchange.after(WAIT_MAX, giveUp);
        exchange.whenOver(giveUp);
        exchange.thenHoldingBody(room.granted, granted -> {
            if (!granted) {
                throw BodyMemory.refusal();
            }
            deadlineMillis = Connections.nowMillis() + exchange.stallMillis();
        });
    }

    /** A call may take hours, and must not keep every other large body out for that long. */
    private void settleReservation() {
        if (reservation == null) {
            return;
        }
        if (!isOfItems() && memory.small.tryTake(size - countedBytes)) {
            countedBytes = size;
            reservation.release();
        } else {
            reservation.shrinkTo(size);
        }
    }

    boolean isOverdue(long nowMillis) {
        return nowMillis >= deadlineMillis;
    }

    private static ProtocolException tooLarge(int bytesMax) {
        return ProtocolException.tooLarge(
                "The body is larger than " + bytesMax + " bytes. Send it in smaller requests.");
    }

    private boolean awaitsInvitation() {
        return !invited && exchange.request().headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true);
    }

    /** Drops what is still to come. Called before the response is written. */
    void discardRest() {
        HttpServerRequest request = exchange.request();
        if (discarding || request.isEnded()) {
            return;
        }
        discarding = true;
        bytes = EMPTY;

        if (awaitsInvitation() && !exchange.isMultiplexed()) {
            // The client will not send its body now, so the connection cannot carry another request.
            request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
        }
        request.handler(part -> {
            receivedBytes += part.length();
            if (receivedBytes > DISCARD_BYTES_MAX) {
                exchange.abort();
            }
        });
    }
}
