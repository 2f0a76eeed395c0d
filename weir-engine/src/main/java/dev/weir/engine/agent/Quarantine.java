package dev.weir.engine.agent;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Limits;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Table;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.task.Fault;
import dev.weir.store.Store;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Why an agent's code is not run again as it is, not even after a restart: it would take the machine from the others.
 *
 * @param call the one whose cancelling may mend that, or 0 if that is not known
 * @param conditions a digest of the code and the limits under which it holds
 * @param triedRevision the other code that has been tried since, or 0
 * @param presumedBy the process that wrote it ahead of a trial, in case it would not survive that, or 0
 */
public record Quarantine(String reason, long call, int conditions, long triedRevision, long presumedBy) {
    static final Codec<Quarantine> CODEC = new Codec<>(
            (out, q) -> out.text(q.reason)
                    .number(q.call)
                    .digest(q.conditions)
                    .number(q.triedRevision)
                    .fixed(q.presumedBy),
            in -> new Quarantine(in.text(), in.number(), in.digest(), in.number(), in.fixed()));

    static Key key(Owner owner) {
        return Table.QUARANTINES.key(owner).toKey();
    }

    /** Blocks. */
    public static @Nullable Quarantine load(Store store, Owner owner) {
        byte[] stored = store.get(key(owner).bytes());
        return stored == null ? null : CODEC.decode(stored);
    }

    /** Blocks. */
    static int conditionsOf(AgentType type, Limits limits) {
        return Objects.hash(
                type.revision(),
                type.code().digest(),
                limits.agentSizeMax(),
                limits.stepTimeout().toMillis());
    }

    Quarantine tried(long revision) {
        return new Quarantine(reason, call, conditions, revision, presumedBy);
    }

    Fault toFault() {
        return new Fault(
                reason + ". Deploy a fix, or "
                        + (call > 0
                                ? "cancel call " + call + " with 'weir agent cancel'"
                                : "cancel its call or resume it"),
                null);
    }
}
