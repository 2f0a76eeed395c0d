package dev.weir.engine.session;

import dev.weir.engine.access.Lease;
import dev.weir.engine.access.Opening;
import dev.weir.engine.core.Digests;
import dev.weir.engine.core.Out;
import dev.weir.protocol.streams.ForkPoint;
import dev.weir.protocol.streams.Messages;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Asks for a fork of a session, cut on one slot.
 *
 * @param target the slot in the fork
 * @param sourceFork the fork to copy, or null for the session's origin
 * @param sourcePath how the manifest names the source
 * @param confined whether the copy may run no effect and call no other agent
 */
public record ForkRequest(
        SlotAddress target,
        @Nullable String sourceFork,
        String sourcePath,
        ForkPoint point,
        Opening opening,
        boolean confined) {

    SessionName source() {
        return target.session().inFork(sourceFork);
    }

    byte[] digest(@Nullable Messages messages) {
        return Digests.sha256(new Out()
                .optional(sourceFork, Out::text)
                .number(target.slot().index())
                .optional(point.offset(), (out, offset) -> out.number(offset))
                .number(point.subOffset())
                .bytes(messages == null ? new byte[0] : Arrays.copyOf(messages.data(), messages.sizeBytes()))
                .flag(opening.closed())
                .optional(opening.expiry(), Lease::writeExpiry)
                .toArray());
    }
}
