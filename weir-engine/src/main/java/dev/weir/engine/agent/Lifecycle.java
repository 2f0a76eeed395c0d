package dev.weir.engine.agent;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Table;
import dev.weir.store.Store;
import org.jspecify.annotations.Nullable;

/** What the store says of an agent's need to run. An agent with nothing to do, now or later, has no such record. */
public sealed interface Lifecycle {
    Lifecycle RUNNABLE = new Ready();

    /** An empty value is runnable, as it was in format 1. */
    Codec<Lifecycle> CODEC = new Codec<>(
            (out, lifecycle) -> {
                switch (lifecycle) {
                    case Ready _ -> {}
                    case Asleep asleep -> out.flag(false).number(asleep.untilMillis);
                    case Paused paused -> out.flag(true).text(paused.reason).number(paused.revision);
                }
            },
            in -> !in.hasMore() ? RUNNABLE : in.flag() ? new Paused(in.text(), in.number()) : new Asleep(in.number()));

    /** It is runnable: it may have work to go on with, so a restart loads it. */
    record Ready() implements Lifecycle {}

    /** An alarm wakes it shortly before its next timer. */
    record Asleep(long untilMillis) implements Lifecycle {}

    /** The code of that revision cannot run it. A restart or a deploy gives it another try. */
    record Paused(String reason, long revision) implements Lifecycle {}

    static Key key(Owner owner) {
        return Table.LIFECYCLES.key(owner).toKey();
    }

    /** Blocks. */
    static @Nullable Lifecycle load(Store store, Owner owner) {
        byte[] stored = store.get(key(owner).bytes());
        return stored == null ? null : CODEC.decode(stored);
    }
}
