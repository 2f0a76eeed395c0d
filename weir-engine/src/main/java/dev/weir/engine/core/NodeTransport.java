package dev.weir.engine.core;

import java.util.concurrent.CompletableFuture;

/** Carries the engine's messages to other nodes. It may lose, delay or repeat one. Thread-safe. */
@FunctionalInterface
public interface NodeTransport {
    /** Has the owner of a partition answer a message. Cancelling the future gives up on the answer there too. */
    CompletableFuture<byte[]> send(int partition, byte[] message);
}
