package dev.weir.api;

import static java.util.Objects.requireNonNull;

import dev.weir.api.internal.Source;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The sources behind the operators of {@link AgentStream}. Each pushes when drained, so a producer needs no thread; only
 * a limit pulls, as it must stop its source.
 */
final class Operators {
    static final String LIMIT_COUNTS = "limit holds a count. Count in a field or with fold, and leave the loop";

    private Operators() {}

    static <T> T item(@Nullable T item) {
        return requireNonNull(item, "A stream's items cannot be null; use Optional for a missing value");
    }

    static <T> Source<T> iterating(Iterable<? extends T> items) {
        return new Source<T>() {
            private @Nullable Iterator<? extends T> rest;

            @Override
            public @Nullable T next() {
                if (rest == null) {
                    rest = items.iterator();
                }
                return rest.hasNext() ? item(rest.next()) : null;
            }

            @Override
            public void close() {
                rest = Collections.emptyIterator();
            }
        };
    }

    static <T, R> Source<R> mapping(Source<T> upstream, Function<? super T, ? extends R> function) {
        return new Downstream<R>(upstream, function) {
            @Override
            public @Nullable R next() {
                T next = upstream.next();
                return next == null ? null : item(function.apply(next));
            }

            @Override
            public void drainTo(Emitter<R> out) {
                upstream.drainTo(next -> out.emit(item(function.apply(next))));
            }
        };
    }

    static <T> Source<T> filtering(Source<T> upstream, Predicate<? super T> test) {
        return new Downstream<T>(upstream, test) {
            @Override
            public @Nullable T next() {
                T next = upstream.next();
                while (next != null && !test.test(next)) {
                    next = upstream.next();
                }
                return next;
            }

            @Override
            public void drainTo(Emitter<T> out) {
                upstream.drainTo(next -> {
                    if (test.test(next)) {
                        out.emit(next);
                    }
                });
            }
        };
    }

    static <T, R> Source<R> flattening(Source<T> upstream, Function<T, Source<R>> function) {
        return new Source<R>() {
            private Source<R> inner = iterating(List.of());

            @Override
            public Source<?> upstream(Inspector inspector) {
                inspector.function(function);
                return upstream;
            }

            @Override
            public @Nullable R next() {
                R next = inner.next();
                while (next == null) {
                    inner.close();
                    T outer = upstream.next();
                    if (outer == null) {
                        return null;
                    }
                    inner = function.apply(outer);
                    next = inner.next();
                }
                return next;
            }

            @Override
            public void drainTo(Emitter<R> out) {
                drainInner(out);
                upstream.drainTo(outer -> {
                    inner = function.apply(outer);
                    drainInner(out);
                });
            }

            private void drainInner(Emitter<R> out) {
                inner.drainTo(out);
                inner.close();
            }

            @Override
            public void close() {
                try (upstream) {
                    inner.close();
                }
            }
        };
    }

    static <T> Source<T> limiting(Source<T> upstream, long count) {
        return new Downstream<T>(upstream, null) {
            private long left = count;

            @Override
            public Source<?> upstream(Inspector inspector) {
                inspector.obstacle(LIMIT_COUNTS);
                return upstream;
            }

            @Override
            public @Nullable T next() {
                T next = left == 0 ? null : upstream.next();
                if (next != null) {
                    left--;
                }
                if (left == 0) {
                    upstream.close();
                }
                return next;
            }
        };
    }

    private abstract static class Downstream<T> implements Source<T> {
        private final Source<?> upstream;

        private final @Nullable Object function;

        Downstream(Source<?> upstream, @Nullable Object function) {
            this.upstream = upstream;
            this.function = function;
        }

        @Override
        public Source<?> upstream(Inspector inspector) {
            if (function != null) {
                inspector.function(function);
            }
            return upstream;
        }

        @Override
        public void close() {
            upstream.close();
        }
    }
}
