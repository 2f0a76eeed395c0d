package dev.weir.engine.agent;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Futures;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Limits;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Records;
import dev.weir.engine.run.AgentType;
import dev.weir.engine.stream.Stream;
import dev.weir.engine.stream.Streams;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The agents of one partition that are in memory. Guarded by the partition's lock. */
public final class Agents {
    private final Streams streams;
    private final Limits limits;
    private final AtomicLong nodeQueuedBytes;
    private final Function<String, @Nullable AgentType> types;
    private final Map<Owner, Agent> resident = new LinkedHashMap<>(16, 0.75f, true);

    public Agents(
            Streams streams, Limits limits, Function<String, @Nullable AgentType> types, AtomicLong nodeQueuedBytes) {
        this.nodeQueuedBytes = nodeQueuedBytes;
        this.streams = streams;
        this.limits = limits;
        this.types = types;
    }

    /** Returns an agent, which starts to load if it is not in memory and is created if it does not exist. */
    public Agent get(AgentId id) {
        Agent agent = resident.get(id.owner());
        return agent != null ? agent : load(id.owner(), id, false);
    }

    /** Tells the agent that one of its streams was changed from outside, now or as soon as it is loaded. */
    public void streamChanged(Stream stream) {
        Owner owner = stream.id().owner();
        Agent agent = resident.get(owner);
        (agent != null ? agent : load(owner, null, false)).markBusy();
        stream.notifyAgent();
    }

    /** Stores a copy, which loads as soon as it is durable. */
    public void adopt(AgentCopy copy) {
        Partition partition = streams.partition();
        copy.storeLocked(partition);
        Agent agent = new Agent(streams, nodeQueuedBytes, copy.owner(), null, false);
        resident.put(copy.owner(), agent);
        agent.markBusy();
        Futures.onOutcome(partition.durableLocked(), (_, failure) -> {
            if (failure == null) {
                agent.load(types);
            }
        });
    }

    /** Returns the record of an agent that exists. Throws {@link NotReady} until it is loaded. */
    public AgentRecord recordOf(Owner owner) {
        AgentRecord record = streams.partition().records().get(AgentRecord.key(owner), AgentRecord.CODEC);
        if (record == null) {
            throw In.damaged("agent " + owner + " has a session but no record");
        }
        return record;
    }

    public AgentType typeOf(AgentRecord record) {
        return requireNonNull(types.apply(record.type()));
    }

    /** Loads an agent that the store marks as busy. */
    public void revive(Owner owner) {
        if (!resident.containsKey(owner)) {
            load(owner, null, true);
        }
    }

    private Agent load(Owner owner, @Nullable AgentId named, boolean markedBusy) {
        return load(new Agent(streams, nodeQueuedBytes, owner, named, markedBusy));
    }

    private Agent load(Agent agent) {
        resident.put(agent.owner(), agent);
        agent.load(types);
        return agent;
    }

    /** Unloads the agents that have been idle for long, and the least recently used while there are too many. */
    public void sweep(long nowMillis) {
        int residentMax = Math.ceilDiv(limits.agentsResidentMax(), Partition.COUNT);
        long idleMillis = limits.agentIdleTimeout().toMillis();
        List<Agent> retries = new ArrayList<>();
        for (Iterator<Agent> oldestFirst = resident.values().iterator(); oldestFirst.hasNext(); ) {
            Agent agent = oldestFirst.next();
            boolean hurry = resident.size() > residentMax || agent.deservesRetry();
            if (agent.sweep(limits, nowMillis, hurry ? Math.min(idleMillis, Records.GRACE_MILLIS) : idleMillis)) {
                if (agent.deservesRetry()) {
                    retries.add(agent.successor());
                }
                agent.unload();
                oldestFirst.remove();
            }
        }
        retries.forEach(this::load);
    }

    public int residentCount() {
        return resident.size();
    }

    public void close() {
        resident.values().forEach(Agent::unload);
        resident.clear();
    }
}
