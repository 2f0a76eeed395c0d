package dev.weir.engine.journal;

import dev.weir.engine.core.Alarms;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Table;

/**
 * Asks that the items of a call's deleted streams leave the store. It is made as an alarm, and is stored under the same key for
 * as long as it waits for a checkpoint.
 *
 * @param whole whether all the call's streams count as deleted, once they have ended
 */
public record ErasureRequest(Owner owner, long call, boolean whole) {
    /** Asks for all that format 1 has left deleted or expired in an agent. */
    public static ErasureRequest ofFormat1(Owner owner) {
        return new ErasureRequest(owner, 0, false);
    }

    public static ErasureRequest of(Key key) {
        In in = new In(key.bytes(), Table.PREFIX_BYTES);
        return new ErasureRequest(Owner.read(in), in.fixed(), in.flag());
    }

    public Key key() {
        return Table.ERASURES.key(owner).fixed(call).flag(whole).toKey();
    }

    /** Has to be in the commit that gives the cause. */
    public void makeLocked(Alarms alarms) {
        alarms.setNow(key());
    }
}
