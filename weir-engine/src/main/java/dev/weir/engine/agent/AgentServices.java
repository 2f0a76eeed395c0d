package dev.weir.engine.agent;

import dev.weir.engine.core.Limits;
import dev.weir.engine.core.MemoryBudget;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.WakePermits;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.Catalog;
import dev.weir.engine.operation.Peers;

/**
 * What the agents of a node share.
 */
public record AgentServices(
        Limits limits,
        Catalog catalog,
        PeersFactory peers,
        MemoryBudget memory,
        WakePermits wakes,
        Suspects suspects,
        ProcessorShare processor,
        Format1Migration.Progress migrations,
        Observer observer) {
    /** Gives one run of an agent its way to the others. */
    @FunctionalInterface
    public interface PeersFactory {
        Peers of(Partition partition, AgentType type, AgentRecord agent, Owner owner);
    }
}
