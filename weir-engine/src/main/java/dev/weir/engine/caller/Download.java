package dev.weir.engine.caller;

import static java.util.Objects.requireNonNull;

import dev.weir.api.AgentCallException;
import dev.weir.api.AgentStream;
import dev.weir.api.StreamCancelledException;
import dev.weir.api.StreamFailedException;
import dev.weir.api.internal.ByteSource;
import dev.weir.api.internal.Source;
import dev.weir.api.internal.Sources;
import dev.weir.engine.core.Futures;
import dev.weir.protocol.streams.Ending;
import dev.weir.protocol.streams.JsonBatch;
import dev.weir.protocol.streams.Messages;
import dev.weir.protocol.streams.Page;
import dev.weir.schema.Binding;
import dev.weir.schema.PlainJson;
import dev.weir.schema.StreamRefs;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A stream of an agent's as the caller reads it, by position. It has one reader. */
final class Download {
    private static final int PAGE_BYTES = 256 * 1024;

    private final CallStreams call;
    private final int number;
    private final Binding element;
    private final Runnable closed;
    private long position;

    /** Another thread than the reader may close the stream. */
    private volatile @Nullable Ending ending;

    Download(CallStreams call, int number, Binding element) {
        this.call = call;
        this.number = number;
        this.element = element;
        this.closed = call.caller.opened(call::abandon);
    }

    /** Returns the body of the next page that has something, or null at completion. */
    private byte @Nullable [] nextPage() {
        if (ending == null) {
            Page page = awaitPage();
            position = page.to();
            ending = page.ending();
            if (page.ending() != null) {
                closed.run();
            }
            if (!page.isEmpty() || page.ending() == null) {
                return page.body();
            }
        }
        Ending end = requireNonNull(ending);
        return switch (end.kind()) {
            case COMPLETED -> null;
            case CANCELLED -> throw new StreamCancelledException("A stream of " + call + " was cancelled");
            case FAILED ->
                throw call.explained(
                        new StreamFailedException("A stream of " + call + " failed: " + end.message()), end);
        };
    }

    private Page awaitPage() {
        long from = position;
        try {
            return call.caller.await(
                    call.read(number, element, reader -> reader.await(from, PAGE_BYTES)),
                    "more of a stream of " + call + " at position " + from);
        } catch (CancellationException e) {
            var _ = stop();
            throw e;
        } catch (AgentCallException e) {
            throw new StreamFailedException("A stream of " + call + " cannot be read: " + e.getMessage(), e);
        }
    }

    private CompletableFuture<?> stop() {
        ending = Ending.CANCELLED;
        closed.run();
        return call.end(number, Ending.CANCELLED);
    }

    private void cancel() {
        if (ending == null) {
            var _ = stop();
            call.caller.settle();
        }
    }

    /** Cancels the stream and those in its items from a position on, whose producers would otherwise run for ever. */
    private void discard(long from) {
        CompletableFuture<?> stopped = stop();
        if (element.hasStreams()) {
            Futures.onOutcome(stopped, (_, _) -> discardItems(from));
        }
    }

    private void discardItems(long from) {
        Futures.onOutcome(call.read(number, element, reader -> reader.read(from, PAGE_BYTES)), (page, _) -> {
            if (page != null && !page.isEmpty()) {
                Messages items = JsonBatch.splitPage(page.body());
                for (int item = 0; item < items.count(); item++) {
                    var _ = PlainJson.decode(
                            element, items.data(), items.start(item), items.length(item), new Discard());
                }
                discardItems(page.to());
            }
        });
    }

    private final class Discard implements StreamRefs {
        @Override
        public int export(AgentStream<?> stream, Binding type) {
            throw new IllegalStateException("Discarded items are only decoded");
        }

        @Override
        public AgentStream<?> open(int nested, Binding type) {
            Download download = new Download(call, nested, type);
            download.discard(0);
            return download.stream();
        }
    }

    AgentStream<?> stream() {
        return Sources.stream(element.isByte() ? bytes() : items());
    }

    private Source<Object> items() {
        return new Source<>() {
            private Messages page = Messages.ofBytes(new byte[0]);
            private int taken;

            @Override
            public @Nullable Object next() {
                if (taken == page.count()) {
                    byte[] body = nextPage();
                    if (body == null) {
                        return null;
                    }
                    page = JsonBatch.splitPage(body);
                    taken = 0;
                }
                int item = taken++;
                call.caller.sawValue(
                        call.idOf(number),
                        () -> "a stream of " + call,
                        page.data(),
                        page.start(item),
                        page.length(item));
                return PlainJson.decode(element, page.data(), page.start(item), page.length(item), call);
            }

            @Override
            public void close() {
                int unread = page.count() - taken;
                if (element.hasStreams() && (ending == null || unread > 0)) {
                    discard(position - unread);
                    call.caller.settle();
                } else {
                    cancel();
                }
            }
        };
    }

    private ByteSource bytes() {
        return new ByteSource() {
            private byte[] page = new byte[0];
            private int taken;

            @Override
            public int read(byte[] buffer, int offset, int length) {
                if (taken == page.length) {
                    byte[] body = nextPage();
                    if (body == null) {
                        return -1;
                    }
                    page = body;
                    taken = 0;
                }
                int count = Math.min(length, page.length - taken);
                System.arraycopy(page, taken, buffer, offset, count);
                call.caller.saw(call.idOf(number), () -> "a stream of " + call, page, taken, count);
                taken += count;
                return count;
            }

            @Override
            public void close() {
                cancel();
            }
        };
    }
}
