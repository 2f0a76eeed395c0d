package dev.weir.engine.operation;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Table;
import dev.weir.store.Store;
import java.util.UUID;

/**
 * Names a call between agents. Its sender stores a mark for it before it first leaves, and removes that in the commit that
 * finishes the last call with that mark, or erases the sender. So once the store lacks the mark, the call is never sent again.
 */
public record SentCall(Owner sender, UUID key) {
    public static void write(Out out, SentCall call) {
        Owner.write(out.uuid(call.key), call.sender);
    }

    public static SentCall read(In in) {
        UUID key = in.uuid();
        return new SentCall(Owner.read(in), key);
    }

    /** Reads what is durable, on whichever node the sender is and without waking it. Blocks. */
    public boolean isUnfinished(Store store) {
        return store.get(markKey()) != null;
    }

    long group() {
        return key.getMostSignificantBits();
    }

    byte[] markKey() {
        return Table.SENT_CALLS.key(sender).fixed(group()).toArray();
    }
}
