package dev.weir.engine.session;

import dev.weir.engine.access.Lease;
import dev.weir.engine.access.Opening;
import dev.weir.engine.core.Digests;
import dev.weir.engine.core.Out;
import dev.weir.engine.fork.Cut;
import dev.weir.engine.operation.Confinement;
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
 * @param reach what in the copy may run effects and call other agents
 */
public record ForkRequest(
        SlotAddress target,
        @Nullable String sourceFork,
        String sourcePath,
        ForkPoint point,
        Opening opening,
        Reach reach) {

    public enum Reach {
        NOTHING,
        SESSION,
        ALL_CALLS
    }

    @Nullable
    Confinement confinement(Cut cut) {
        return reach == Reach.ALL_CALLS
                ? null
                : new Confinement(cut.stream().invocation(), cut.lastInvocation(), reach == Reach.SESSION);
    }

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
