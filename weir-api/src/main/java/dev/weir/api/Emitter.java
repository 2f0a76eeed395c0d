package dev.weir.api;

/** Takes the items of a stream from its producer. */
@FunctionalInterface
public interface Emitter<T> {
    /**
     * Adds an item to the stream. The agent's other tasks may run before this returns.
     *
     * @throws java.util.concurrent.CancellationException if nobody wants the stream any more; let it pass
     */
    void emit(T item);
}
