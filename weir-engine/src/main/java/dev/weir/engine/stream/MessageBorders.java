package dev.weir.engine.stream;

import dev.weir.engine.core.Refusal;
import dev.weir.protocol.streams.ForkPoint;
import dev.weir.store.Store;

/** Where the appends to a byte stream ended. */
public final class MessageBorders {
    private MessageBorders() {}

    /** Refuses a sub-offset that leaves the append at its offset, as the protocol requires of bytes. Blocks. */
    public static void requireOneMessage(Store store, StreamId id, StreamHead head, ForkPoint point) {
        for (long at = point.anchor(); at < point.cut(); ) {
            Slice slice = Slice.load(store, id, head, at, 1);
            Chunk chunk = slice.chunkAt(at);
            if (chunk.json()) {
                return;
            }
            for (int i = 0; i < chunk.count() - (chunk.continued() ? 1 : 0); i++) {
                long border = chunk.start() + chunk.ends()[i];
                if (border > at && border < point.cut() && border <= slice.to()) {
                    throw new Refusal(
                            Refusal.Reason.INVALID,
                            "Stream-Fork-Sub-Offset goes past the append that follows the offset. Use a later offset.");
                }
            }
            at = slice.to();
        }
    }
}
