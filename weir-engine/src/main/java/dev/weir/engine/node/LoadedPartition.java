package dev.weir.engine.node;

import dev.weir.engine.agent.Agents;
import dev.weir.engine.core.Alarms;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.stream.Streams;
import java.util.concurrent.CompletableFuture;

/** What is in memory of one partition. */
public record LoadedPartition(Partition partition, Streams streams, Agents agents, Alarms alarms) {
    public long nowMillis() {
        return partition.platform().nowMillis();
    }

    /** Has an agent look for work, unless it is gone. */
    public CompletableFuture<Boolean> wake(Owner agent) {
        return partition.peek(() -> {
            agents.wake(agent);
            return true;
        });
    }

    void sweep(long nowMillis, Alarms.Bell bell) {
        if (partition.remindIfSpoiled()) {
            return;
        }
        partition.locked(() -> {
            alarms.sweep(nowMillis, bell);
            agents.sweep(nowMillis);
            streams.sweep(nowMillis);
            partition.records().sweep(nowMillis);
        });
    }

    /** Has the agents that are idle leave, since others wait for their memory. */
    void evict() {
        partition.locked(() -> {
            if (partition.isOpen()) {
                agents.evictIdle(nowMillis());
            }
        });
    }

    void close(Refusal reason) {
        partition.close(reason, callbacks -> {
            agents.close();
            streams.close(callbacks);
        });
    }
}
