package dev.weir.api;

import dev.weir.api.internal.Host;
import dev.weir.api.internal.Source;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Feeds two sources from one. Whichever side has nothing to read fetches the next item for both. */
final class Splitter<T> {
    private static final int LEAD_ITEMS_MAX = 64;

    private final Source<T> upstream;
    private final Predicate<? super T> test;
    private final Host.Signal changed = Host.current().newSignal();
    private final Side matching = new Side();
    private final Side others = new Side();
    private @Nullable RuntimeException failure;
    private boolean completed;
    private boolean fetching;

    Splitter(Source<T> upstream, Predicate<? super T> test) {
        this.upstream = upstream;
        this.test = test;
    }

    Source<T> matching() {
        return matching;
    }

    Source<T> others() {
        return others;
    }

    private void fetch() {
        fetching = true;
        try {
            T next = upstream.next();
            if (next == null) {
                completed = true;
            } else {
                (test.test(next) ? matching : others).offer(next);
            }
        } catch (CancellationException e) {
            // Only the side that was fetching is cancelled; the other takes over.
            throw e;
        } catch (RuntimeException e) {
            failure = e;
        } finally {
            fetching = false;
            changed.wakeAll();
        }
    }

    private final class Side implements Source<T> {
        private final Deque<T> items = new ArrayDeque<>();
        private boolean closed;

        @Override
        public Source<?> upstream(Inspector inspector) {
            inspector.function(test);
            inspector.signal(changed);
            return upstream;
        }

        void offer(T item) {
            if (!closed) {
                items.add(item);
            }
        }

        @Override
        public @Nullable T next() {
            while (items.isEmpty() && !completed) {
                if (closed) {
                    throw new CancellationException("The stream was closed while it was being read");
                }
                if (failure != null) {
                    throw failure;
                }
                boolean blocked = fetching || matching.items.size() + others.items.size() >= LEAD_ITEMS_MAX;
                if (!blocked || !changed.await()) {
                    fetch();
                }
            }
            if (items.size() == LEAD_ITEMS_MAX) {
                changed.wakeAll();
            }
            return items.poll();
        }

        @Override
        public void close() {
            closed = true;
            items.clear();
            changed.wakeAll();
            if (matching.closed && others.closed) {
                upstream.close();
            }
        }
    }
}
