package dev.weir.api;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The ways to read a stream, which must all see the same items and the same ending. */
enum Mode {
    PULL {
        @Override
        <T> void read(AgentStream<T> stream, List<T> into) {
            try (stream) {
                for (Optional<T> item = stream.pull(); item.isPresent(); item = stream.pull()) {
                    into.add(item.get());
                }
            }
        }
    },
    ITERATE {
        @Override
        <T> void read(AgentStream<T> stream, List<T> into) {
            try (stream) {
                for (T item : stream) {
                    into.add(item);
                }
            }
        }
    },
    PUSH {
        @Override
        <T> void read(AgentStream<T> stream, List<T> into) {
            stream.forEach(into::add);
        }
    },
    PULL_THEN_PUSH {
        @Override
        <T> void read(AgentStream<T> stream, List<T> into) {
            try (stream) {
                stream.pull().ifPresent(into::add);
                stream.forEach(into::add);
            }
        }
    };

    /** Reads the stream to its end and closes it. */
    abstract <T> void read(AgentStream<T> stream, List<T> into);

    <T> List<T> read(AgentStream<T> stream) {
        List<T> items = new ArrayList<>();
        read(stream, items);
        return items;
    }
}
