package dev.weir.engine.node;

import dev.weir.engine.agent.Agents;
import dev.weir.engine.core.Alarms;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.core.Scans;
import dev.weir.engine.core.Table;
import dev.weir.engine.stream.Streams;
import java.util.concurrent.CompletableFuture;

/** What is in memory of one partition. */
public record LoadedPartition(Partition partition, Streams streams, Agents agents, Alarms alarms) {
    public long nowMillis() {
        return partition.platform().nowMillis();
    }

    /** Has an agent look for work, unless it is gone. */
    public CompletableFuture<Boolean> wake(Owner agent) {
        return partition.submit(() -> {
            agents.wake(agent);
            return true;
        });
    }

    /** Loads the agents that had work to do when the partition was last in memory. Blocks. */
    void recover() {
        Scans.forEach(
                partition.store(), Table.BUSY_AGENTS.key(partition.number()).toKey(), entry -> {
                    synchronized (partition) {
                        if (partition.isWritable()) {
                            agents.revive(new Key(entry.key()).owner());
                        }
                    }
                });
    }

    void sweep(long nowMillis, Alarms.Bell bell) {
        synchronized (partition) {
            alarms.sweep(nowMillis, bell);
            agents.sweep(nowMillis);
            streams.sweep(nowMillis);
            partition.records().sweep(nowMillis);
        }
    }

    void close(Refusal reason) {
        partition.close(reason, callbacks -> {
            agents.close();
            streams.close(callbacks);
        });
    }
}
