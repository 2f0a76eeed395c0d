package dev.weir.server.http;

import dev.weir.engine.core.Futures;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamReader;
import dev.weir.protocol.streams.Page;
import dev.weir.protocol.streams.Runs;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Reads the page that a client who is catching up will ask for next, while it takes the one that it has. Thread-safe. */
final class ReadAhead {
    /** A client that takes longer to ask is not held up by the store. */
    private static final long KEPT_MILLIS = 1000;

    private static final int PAGES_MAX = 8;

    private final Map<Place, CompletableFuture<Page>> pending = new ConcurrentHashMap<>();

    private record Place(StreamId stream, long position) {}

    /** Reads a full page, and starts on the next. */
    CompletableFuture<Page> read(StreamReader reader, long from) {
        CompletableFuture<Page> early = pending.remove(new Place(reader.id(), from));
        // What was the tail a moment ago may not be now.
        CompletableFuture<Page> page = early == null
                ? reader.read(from, PageMemory.FULL_BYTES)
                : early.thenCompose(found -> found.upToDate()
                        ? reader.read(from, PageMemory.FULL_BYTES)
                        : CompletableFuture.completedFuture(found));
        return page.thenApply(found -> {
            if (!found.upToDate() && !isOversized(found) && pending.size() < PAGES_MAX) {
                start(reader, found.to());
            }
            return found;
        });
    }

    private void start(StreamReader reader, long from) {
        Place place = new Place(reader.id(), from);
        CompletableFuture<Page> next = new CompletableFuture<>();
        if (pending.putIfAbsent(place, next) != null) {
            return;
        }
        Futures.onOutcome(
                reader.read(from, PageMemory.FULL_BYTES),
                (page, _) -> next.complete(page == null || isOversized(page) ? unusable(from) : page));
        CompletableFuture.delayedExecutor(KEPT_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
                .execute(() -> pending.remove(place));
    }

    /** A page with a large item has to be accounted for, which only its own request can do. */
    private static boolean isOversized(Page page) {
        return page.body().length > 2 * PageMemory.FULL_BYTES;
    }

    private static Page unusable(long from) {
        return Page.empty(from, Runs.NONE);
    }
}
