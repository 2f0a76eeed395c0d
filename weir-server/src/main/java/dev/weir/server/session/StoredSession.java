package dev.weir.server.session;

import dev.weir.engine.Engine;
import dev.weir.engine.attachment.Attachment;
import dev.weir.engine.core.Futures;
import dev.weir.engine.session.Calls;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.stream.StreamReader;
import dev.weir.protocol.session.ErrorCode;
import dev.weir.protocol.session.SessionException;
import dev.weir.protocol.session.SessionLink;
import dev.weir.protocol.session.SessionStream;
import dev.weir.protocol.session.Tokens;
import dev.weir.protocol.streams.Ending;
import dev.weir.protocol.streams.Messages;
import dev.weir.protocol.streams.Page;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One attachment's use of the engine. It is confined to its connection's event loop; its futures are not. */
final class StoredSession {
    /** Tagged JSON can be many times the size of what is stored. */
    private static final int PAGE_JSON_BYTES = 64 * 1024;

    private static final int PAGE_BYTES = 512 * 1024;

    private static final int OUTCOME = 0;

    private final Engine engine;
    private final Attachment attachment;
    private final Map<Integer, CompletableFuture<StreamReader>> readers = new HashMap<>();
    private @Nullable CompletableFuture<Calls.Outcome> outcome;

    /** Done when every cancellation so far has been made or has failed. */
    private CompletableFuture<?> cancellations = CompletableFuture.completedFuture(true);

    StoredSession(Engine engine, Attachment attachment) {
        this.engine = engine;
        this.attachment = attachment;
    }

    static SessionLink.Extent extentOf(StreamHead head) {
        return new SessionLink.Extent(head.tail(), head.ending());
    }

    /** Refuses cursors that their outputs, whose heads are given in the same order, cannot have sent. */
    static void requireReached(List<Tokens.Cursor> cursors, List<StreamHead> outputs) {
        for (int i = 0; i < cursors.size(); i++) {
            Tokens.Cursor cursor = cursors.get(i);
            StreamHead output = outputs.get(i);
            if (!output.has(cursor.offset()) || (cursor.terminal() && output.ending() == null)) {
                throw new SessionException(
                        ErrorCode.INVALID_CURSOR,
                        "A cursor is past items that its output does not have, as it is after data has been restored."
                                + " Resume without it, or start a new call.");
            }
        }
    }

    Attachment attachment() {
        return attachment;
    }

    CompletableFuture<Calls.Outcome> outcome() {
        outcome = engine.calls().outcome(attachment.call());
        return outcome;
    }

    CompletableFuture<SessionLink.Extent> outcomeSoFar() {
        return reader(OUTCOME, false).thenApply(reader -> extentOf(reader.head()));
    }

    CompletableFuture<SessionLink.Extent> awaitBeyond(int stream, boolean bytes, long position) {
        return reader(stream, bytes)
                .thenCompose(reader -> reader.awaitBeyond(position))
                .thenApply(StoredSession::extentOf);
    }

    CompletableFuture<Page> read(int stream, boolean bytes, long from) {
        return reader(stream, bytes).thenCompose(reader -> reader.read(from, bytes ? PAGE_BYTES : PAGE_JSON_BYTES));
    }

    CompletableFuture<SessionLink.Extent> write(
            int stream, List<Messages> items, List<SessionStream> nested, @Nullable Ending ending) {
        CompletableFuture<StreamHead> written = attachment.write(stream, items, nested, ending);
        if (ending != null && ending.isAbrupt()) {
            cancellations = CompletableFuture.allOf(cancellations, written);
        }
        return written.thenApply(StoredSession::extentOf);
    }

    CompletableFuture<Boolean> abandon(List<Integer> inputs) {
        CompletableFuture<Boolean> abandoned = attachment.abandon(inputs);
        cancellations = CompletableFuture.allOf(cancellations, abandoned);
        return abandoned;
    }

    private CompletableFuture<StreamReader> reader(int stream, boolean bytes) {
        return readers.computeIfAbsent(
                stream, number -> engine.channels().open(attachment.call().stream(number), bytes));
    }

    void release(int stream) {
        CompletableFuture<StreamReader> reader = readers.remove(stream);
        if (reader != null) {
            var _ = reader.thenAccept(StreamReader::close);
        }
    }

    /** A client may close its socket right after a cancellation, which must not be fenced off by the detaching. */
    void detach() {
        List.copyOf(readers.keySet()).forEach(this::release);
        if (outcome != null) {
            outcome.cancel(false);
        }
        Futures.onOutcome(cancellations, (_, _) -> attachment.detach());
    }
}
