package dev.weir.server.http;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Futures;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamReader;
import dev.weir.protocol.streams.Page;
import dev.weir.protocol.streams.SseEvents;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Lets the SSE responses of one event loop that wait at the same place in a stream share one read, one hop to their thread
 * and one encoding. Thread-safe; each group is confined to its loop.
 */
final class Broadcasts {
    private final Map<Place, Group> waiting = new ConcurrentHashMap<>();

    private record Place(Thread loop, StreamId stream, long position) {}

    /** A response that is told the next page. */
    interface Member {
        void deliver(Delivery delivery);

        void fail(Throwable failure);
    }

    /** A page with the events that it has been written as. */
    static final class Delivery implements AutoCloseable {
        final Page page;
        private @Nullable SharedChunk events;
        private boolean eventsInBase64;
        private long eventsCursor;

        Delivery(Page page) {
            this.page = page;
        }

        /** Members seldom differ in either, so only the last form is kept. */
        SharedChunk events(boolean base64, long cursor) {
            if (events == null || base64 != eventsInBase64 || cursor != eventsCursor) {
                close();
                events = new SharedChunk(SseEvents.encode(page, base64, cursor));
                eventsInBase64 = base64;
                eventsCursor = cursor;
            }
            return events;
        }

        @Override
        public void close() {
            if (events != null) {
                events.close();
            }
        }
    }

    /** Has the member told, once, of what follows a position. */
    Group join(StreamReader reader, long position, Member member) {
        Place place = new Place(Thread.currentThread(), reader.id(), position);
        Group group = waiting.get(place);
        if (group == null) {
            // The group outlives the member that began it, so it needs a reader of its own.
            group = new Group(place, reader.another());
            group.start();
            waiting.put(place, group);
        }
        group.members.add(member);
        return group;
    }

    final class Group {
        private final Place place;
        private final StreamReader reader;
        private final Set<Member> members = new LinkedHashSet<>();
        private boolean over;

        private Group(Place place, StreamReader reader) {
            this.place = place;
            this.reader = reader;
        }

        private void start() {
            Context loop = requireNonNull(Vertx.currentContext());
            Futures.onOutcome(reader.await(place.position(), PageMemory.LEAN_BYTES), (page, failure) -> {
                try {
                    loop.runOnContext(_ -> tell(page, failure));
                } catch (RejectedExecutionException _) {
                    // The server has stopped, and closed the connections.
                }
            });
        }

        private void tell(@Nullable Page page, @Nullable Throwable failure) {
            if (over) {
                return;
            }
            end();
            if (page == null) {
                members.forEach(member -> member.fail(requireNonNull(failure)));
            } else {
                try (Delivery delivery = new Delivery(page)) {
                    members.forEach(member -> member.deliver(delivery));
                }
            }
            members.clear();
        }

        void leave(Member member) {
            if (!over && members.remove(member) && members.isEmpty()) {
                end();
            }
        }

        private void end() {
            over = true;
            waiting.remove(place);
            reader.close();
        }
    }
}
