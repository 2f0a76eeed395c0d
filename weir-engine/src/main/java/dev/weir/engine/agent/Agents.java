package dev.weir.engine.agent;

import dev.weir.engine.core.Alarms;
import dev.weir.engine.core.Futures;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Limits;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Records;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.Catalog;
import dev.weir.engine.stream.Stream;
import dev.weir.engine.stream.Streams;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** The agents of one partition that are in memory. Guarded by the partition's lock. */
public final class Agents {
    private static final int PAUSES_KEPT = 64;

    private final Streams streams;
    private final Alarms alarms;
    private final AgentServices services;
    private final Map<Owner, Agent> inMemory = new LinkedHashMap<>(16, 0.75f, true);

    /** Why the agents that last left memory while paused were so. */
    private final SequencedMap<Owner, String> pauses = new LinkedHashMap<>();

    public Agents(Streams streams, Alarms alarms, AgentServices services) {
        this.streams = streams;
        this.alarms = alarms;
        this.services = services;
    }

    /** Returns an agent, which starts to load if it is not in memory and is created if it does not exist. */
    public Agent get(AgentId id) {
        Agent agent = inMemory.get(id.owner());
        return agent != null ? agent : load(id.owner(), id, false);
    }

    /**
     * Refuses work from outside that would load an agent or open a session, while there is no room for that. What agents and
     * alarms ask is never refused, since those who wait for it could not leave memory.
     */
    public void admit(Owner owner, boolean opensSession) {
        if (opensSession || !inMemory.containsKey(owner)) {
            services.memory().requireRoom();
        }
    }

    /** Returns an agent that exists, which starts to load if it is not in memory. */
    public Agent get(Owner owner) {
        Agent agent = inMemory.get(owner);
        return agent != null ? agent : load(owner, null, false);
    }

    /** Throws {@link NotReady} until that is known. */
    public boolean exists(Owner owner) {
        return streams.partition().records().get(AgentRecord.key(owner), AgentRecord.CODEC) != null;
    }

    /** Stores an agent unless it exists. It is loaded for that, so that a first call cannot store another record. */
    public void create(AgentId id) {
        if (!exists(id.owner())) {
            streams.partition().requireRoomLocked();
            admit(id.owner(), false);
            get(id).requireLive();
        }
    }

    /** Answers the alarm of an agent that had a timer, and may be gone since if it is ephemeral. */
    public void wake(Owner owner) {
        if (exists(owner)) {
            streams.partition().requireWritable();
            get(owner).markBusy();
        }
    }

    /** Tells the agent that one of its streams was changed from outside, now or as soon as it is loaded. */
    public void streamChanged(Stream stream) {
        get(stream.id().owner()).markBusy();
        stream.notifyAgent();
    }

    /** Stores a copy, which loads as soon as it is durable. */
    public void adopt(AgentCopy copy) {
        Partition partition = streams.partition();
        copy.storeLocked(partition);
        Agent agent = newAgent(copy.owner(), null, false);
        inMemory.put(copy.owner(), agent);
        agent.markBusy();
        Futures.onOutcome(partition.durableLocked(), (_, failure) -> {
            if (failure == null) {
                agent.load();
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

    public @Nullable Agent inMemory(Owner owner) {
        return inMemory.get(owner);
    }

    public Catalog catalog() {
        return services.catalog();
    }

    public boolean haveEffectAtWork() {
        return inMemory.values().stream().anyMatch(Agent::hasEffectAtWork);
    }

    /** Loads an agent that the store marks as busy. */
    public void revive(Owner owner) {
        if (!inMemory.containsKey(owner)) {
            load(owner, null, true);
        }
    }

    private Agent load(Owner owner, @Nullable AgentId named, boolean markedBusy) {
        return load(newAgent(owner, named, markedBusy));
    }

    private Agent newAgent(Owner owner, @Nullable AgentId named, boolean markedBusy) {
        return new Agent(streams, services, owner, named, new BusyMark(streams.partition(), alarms, owner, markedBusy));
    }

    private Agent load(Agent agent) {
        streams.partition().fences().pass(agent.owner());
        pauses.remove(agent.owner());
        inMemory.put(agent.owner(), agent);
        agent.load();
        return agent;
    }

    /** Unloads the agents that have been idle for long, and the least recently used while there are too many. */
    public void sweep(long nowMillis) {
        Limits limits = services.limits();
        int residentMax = Math.ceilDiv(limits.agentsResidentMax(), Partition.COUNT);
        long idleMillis = limits.agentIdleTimeout().toMillis();
        List<Agent> retries = new ArrayList<>();
        for (Iterator<Agent> oldestFirst = inMemory.values().iterator(); oldestFirst.hasNext(); ) {
            Agent agent = oldestFirst.next();
            boolean hurry = inMemory.size() > residentMax || services.memory().isTight() || agent.deservesRetry();
            if (agent.sweep(nowMillis, hurry ? Math.min(idleMillis, Records.GRACE_MILLIS) : idleMillis)) {
                if (agent.deservesRetry()) {
                    retries.add(agent.successor());
                }
                rememberPause(agent);
                agent.unload();
                oldestFirst.remove();
            }
        }
        retries.forEach(this::load);
    }

    private void rememberPause(Agent agent) {
        String pause = agent.pause();
        if (pause != null) {
            pauses.put(agent.owner(), pause);
            if (pauses.size() > PAUSES_KEPT) {
                pauses.pollFirstEntry();
            }
        }
    }

    public AgentStatus presence(Owner owner) {
        Agent agent = inMemory.get(owner);
        return agent != null ? agent.presence() : new AgentStatus(false, pauses.get(owner), null, Long.MAX_VALUE);
    }

    public List<Owner> paused() {
        List<Owner> paused = new ArrayList<>(pauses.keySet());
        inMemory.values().stream()
                .filter(agent -> agent.pause() != null)
                .map(Agent::owner)
                .forEach(paused::add);
        return paused;
    }

    /** Has an agent that is paused in memory load afresh. */
    public void retry(Owner owner) {
        Agent agent = inMemory.get(owner);
        if (agent != null && agent.pause() != null) {
            agent.requireDurable();
            agent.unload();
            load(agent.successor());
        }
    }

    /** Unloads an agent whatever it is doing, and returns whether it was in memory. Its owner has to be fenced off. */
    public boolean evict(Owner owner) {
        pauses.remove(owner);
        Agent agent = inMemory.remove(owner);
        if (agent != null) {
            agent.unload();
        }
        return agent != null;
    }

    public long nextDueMillis() {
        return inMemory.values().stream().mapToLong(Agent::nextDueMillis).min().orElse(Long.MAX_VALUE);
    }

    public int loadedCount() {
        return inMemory.size();
    }

    public void close() {
        inMemory.values().forEach(Agent::unload);
        inMemory.clear();
    }
}
