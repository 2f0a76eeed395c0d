package dev.weir.engine.operation;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.journal.Entry;

/**
 * What an outside caller's fork may not do. The other calls that were running at the cut go on in the origin too, so here they
 * may only wait, whatever the forked endpoint allows.
 *
 * @param session the number of the forked session's call
 * @param lastInherited the highest number of a call that had started at the cut
 * @param allowsEffects whether the session, and the calls that it makes to its own agent, may reach outside
 */
public record Confinement(long session, long lastInherited, boolean allowsEffects) {
    public static void write(Out out, Confinement confinement) {
        out.number(confinement.session).number(confinement.lastInherited).flag(confinement.allowsEffects);
    }

    public static Confinement read(In in) {
        return new Confinement(in.number(), in.number(), in.flag());
    }

    /** The constructor's call is 0, and it serves the session. */
    boolean bars(Operation operation, long call) {
        if (call != 0 && call != session && call <= lastInherited) {
            return operation.kind != Entry.Kind.TIMER;
        }
        return !allowsEffects && operation.reachesOutside();
    }
}
