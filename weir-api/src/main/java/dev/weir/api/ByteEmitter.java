package dev.weir.api;

/** Takes the bytes of a {@link ByteStream} from its producer. The array may be reused once a call returns. */
@FunctionalInterface
public interface ByteEmitter {
    /**
     * Adds bytes to the stream. The agent's other tasks may run before this returns.
     *
     * @throws java.util.concurrent.CancellationException if nobody wants the stream any more; let it pass
     */
    void emit(byte[] bytes, int offset, int length);

    /** Adds the whole array to the stream. */
    default void emit(byte[] bytes) {
        emit(bytes, 0, bytes.length);
    }
}
