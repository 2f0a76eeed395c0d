package dev.weir.api;

/**
 * The code that makes a stream's items. Returning completes the stream and throwing fails it.
 *
 * @param <E> an {@link Emitter} or a {@link ByteEmitter}
 */
@FunctionalInterface
public interface Producer<E> {
    void produce(E out) throws Exception;
}
