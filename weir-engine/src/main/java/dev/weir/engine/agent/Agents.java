package dev.weir.engine.agent;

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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The agents of one partition that are in memory. Guarded by the partition's lock. */
public final class Agents {
    private final Streams streams;
    private final Limits limits;
    private final Function<String, @Nullable AgentType> types;
    private final Map<Owner, Agent> resident = new LinkedHashMap<>(16, 0.75f, true);

    public Agents(Streams streams, Limits limits, Function<String, @Nullable AgentType> types) {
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

    /** Loads an agent that the store marks as busy. */
    public void revive(Owner owner) {
        if (!resident.containsKey(owner)) {
            load(owner, null, true);
        }
    }

    private Agent load(Owner owner, @Nullable AgentId named, boolean markedBusy) {
        Agent agent = new Agent(streams, owner, markedBusy);
        resident.put(owner, agent);
        agent.load(types, named);
        return agent;
    }

    /** Unloads the agents that have been idle for long, and the least recently used while there are too many. */
    public void sweep(long nowMillis) {
        int residentMax = Math.ceilDiv(limits.agentsResidentMax(), Partition.COUNT);
        long idleMillis = limits.agentIdleTimeout().toMillis();
        List<Owner> retries = new ArrayList<>();
        for (Iterator<Map.Entry<Owner, Agent>> oldestFirst = resident.entrySet().iterator(); oldestFirst.hasNext(); ) {
            Map.Entry<Owner, Agent> entry = oldestFirst.next();
            Agent agent = entry.getValue();
            boolean hurry = resident.size() > residentMax || agent.deservesRetry();
            if (agent.sweep(limits, nowMillis, hurry ? Math.min(idleMillis, Records.GRACE_MILLIS) : idleMillis)) {
                if (agent.deservesRetry()) {
                    retries.add(entry.getKey());
                }
                agent.unload();
                oldestFirst.remove();
            }
        }
        retries.forEach(this::revive);
    }

    public int residentCount() {
        return resident.size();
    }

    public void close() {
        resident.values().forEach(Agent::unload);
        resident.clear();
    }
}
