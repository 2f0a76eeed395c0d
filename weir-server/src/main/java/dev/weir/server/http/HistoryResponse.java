package dev.weir.server.http;

import dev.weir.engine.core.Futures;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.stream.Excerpt;
import dev.weir.engine.stream.StreamReader;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpVersion;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends the items up to a position as one body, however many they are. It holds the part that the socket is taking, and reads
 * the next meanwhile if it was granted the memory. Confined to the connection's event loop.
 */
final class HistoryResponse {
    private static final byte[] OPEN = {'['};
    private static final byte[] CLOSE = {']'};
    private static final Duration ROOM_POLL = Duration.ofMillis(250);

    private final Exchange exchange;
    private final StreamReader reader;
    private final PageMemory memory;
    private final int partBytes;
    private final long from;
    private final long to;
    private @Nullable Gzip gzip;
    private long admittedBytes;

    HistoryResponse(Exchange exchange, StreamReader reader, PageMemory memory, int partBytes, long from, long to) {
        this.exchange = exchange;
        this.reader = reader;
        this.memory = memory;
        this.partBytes = partBytes;
        this.from = from;
        this.to = to;
    }

    /** {@code describe} sets the protocol's headers, which a refusal must not have, and returns whether a body is due. */
    void start(Excerpt first, BooleanSupplier describe) {
        exchange.whenReleased(this::giveBack);
        admit(first);
        if (!describe.getAsBoolean()) {
            return;
        }
        // In HTTP/1.0 only a length shows that a body is whole, and clients let a gzip that is cut off pass.
        boolean needsLength = first.to() < to && exchange.request().version() == HttpVersion.HTTP_1_0;
        if (isLean() || needsLength || !Gzip.suits(exchange, reader.contentType(), first.sizeBytes())) {
            startPlain(first);
            return;
        }
        Gzip tried = new Gzip();
        CompletableFuture<byte[]> compressed = compress(tried, first);
        exchange.then(compressed, part -> {
            if (exchange.isOver()) {
                return;
            }
            if (!Gzip.pays(first.sizeBytes(), part.length)) {
                startPlain(first);
                return;
            }
            gzip = tried;
            var headers = exchange.response().headers();
            headers.set(HttpHeaders.CONTENT_ENCODING, "gzip").set(Headers.ETAG, "W/" + headers.get(Headers.ETAG));
            if (first.to() < to) {
                exchange.out().beginUnsized();
            }
            send(first, Unpooled.wrappedBuffer(part));
        });
        exchange.whenReleased(tried::close);
    }

    private boolean isLean() {
        return partBytes == PageMemory.LEAN_BYTES;
    }

    private void startPlain(Excerpt first) {
        if (!first.json()) {
            exchange.response().putHeader(HttpHeaders.CONTENT_LENGTH, Long.toString(to - from));
        } else if (first.to() < to) {
            exchange.out().beginUnsized();
        }
        encode(first);
    }

    private void encode(Excerpt part) {
        if (gzip == null) {
            send(part, Unpooled.wrappedBuffer(contentOf(part).toArray(ByteBuffer[]::new)));
        } else {
            exchange.then(compress(gzip, part), bytes -> send(part, Unpooled.wrappedBuffer(bytes)));
        }
    }

    private CompletableFuture<byte[]> compress(Gzip with, Excerpt part) {
        return exchange.offLoop(() -> with.next(contentOf(part), part.to() == to));
    }

    private List<ByteBuffer> contentOf(Excerpt part) {
        List<ByteBuffer> pieces = part.pieces();
        if (part.json() && part.from() == from) {
            pieces.addFirst(ByteBuffer.wrap(OPEN));
        }
        if (part.json() && part.to() == to) {
            // The last item's comma gives way to the bracket.
            pieces.getLast().limit(pieces.getLast().limit() - 1);
            pieces.addLast(ByteBuffer.wrap(CLOSE));
        }
        return pieces;
    }

    private void send(Excerpt part, ByteBuf content) {
        long next = part.to();
        if (next == to) {
            exchange.end(200, content);
            return;
        }
        CompletableFuture<Excerpt> early = isLean() || admittedBytes > 0 ? null : readAhead(next);
        exchange.out().write(content, () -> {
            giveBack();
            if (early == null) {
                read(next);
            } else {
                exchange.then(early, this::goOn, _ -> read(next));
            }
        });
    }

    /** It fails for a part with a large item, which must not wait in memory without being counted. */
    private CompletableFuture<Excerpt> readAhead(long position) {
        return Futures.map(reader.excerpt(position, to, partBytes), (part, _) -> {
            if (part == null || PageMemory.isOversized(part.sizeBytes(), partBytes)) {
                throw new CancellationException();
            }
            return part;
        });
    }

    private void read(long position) {
        if (!exchange.isOver()) {
            exchange.then(reader.excerpt(position, to, partBytes), this::goOn);
        }
    }

    private void goOn(Excerpt part) {
        if (exchange.isOver()) {
            return;
        }
        try {
            admit(part);
        } catch (Refusal _) {
            readOnceThereIsRoom(part.from(), part.sizeBytes());
            return;
        }
        encode(part);
    }

    /** It is too late for a status, and a client whose connection breaks has to start again. */
    private void readOnceThereIsRoom(long position, int bytes) {
        exchange.after(ROOM_POLL, () -> {
            if (memory.hasRoomForLarge(bytes)) {
                read(position);
            } else {
                readOnceThereIsRoom(position, bytes);
            }
        });
    }

    private void admit(Excerpt part) {
        admittedBytes = memory.admit(part.sizeBytes(), partBytes);
    }

    private void giveBack() {
        memory.giveBack(admittedBytes);
        admittedBytes = 0;
    }
}
