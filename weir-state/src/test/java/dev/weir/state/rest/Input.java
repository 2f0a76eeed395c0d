package dev.weir.state.rest;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** An empty input that notes the frames of the loop over it, as the engine does. */
public final class Input implements Iterable<String>, AutoCloseable {
    List<StackWalker.StackFrame> frames = List.of();

    @Override
    public Iterator<String> iterator() {
        note();
        return Collections.emptyIterator();
    }

    @Override
    public void forEach(Consumer<? super String> action) {
        note();
    }

    public <S> S fold(S initial, BiFunction<S, String, S> step) {
        note();
        return initial;
    }

    /** Stands for an operator, whose result the producer did not capture. */
    public Input mapped() {
        return this;
    }

    @Override
    public void close() {}

    private void note() {
        frames = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(all -> all.dropWhile(frame -> frame.getDeclaringClass() == Input.class)
                        .takeWhile(frame -> frame.getDeclaringClass() != LoopsTest.class)
                        .filter(frame -> !frame.getClassName().startsWith("dev.weir.api."))
                        .toList());
    }
}
