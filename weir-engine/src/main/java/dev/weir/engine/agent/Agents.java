package dev.weir.engine.agent;

import dev.weir.engine.core.Alarms;
import dev.weir.engine.core.Futures;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Limits;
import dev.weir.engine.core.NotReady;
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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The agents of one partition that are in memory. Guarded by the partition's lock. */
public final class Agents {

    private final Streams streams;
    private final Alarms alarms;
    private final AgentServices services;
    private final Map<Owner, Agent> inMemory = new LinkedHashMap<>(16, 0.75f, true);

    /** Those that have paused since the partition was opened, in memory or not. */
    private final Set<Owner> paused = new LinkedHashSet<>();

    private final WakeQueue wakeQueue;
    private final Format1Migration migration;
    private long catalogVersion;

    public Agents(Streams streams, Alarms alarms, AgentServices services) {
        this.streams = streams;
        this.alarms = alarms;
        this.services = services;
        this.wakeQueue = new WakeQueue(streams.partition(), services.memory(), this::loadQueued);
        this.migration = new Format1Migration(streams.partition(), services.migrations(), this::enqueue, paused::size);
        this.catalogVersion = services.catalog().version();
    }

    /** Finds out whether the partition has agents of format 1, before it takes any request. Blocks, and takes the lock itself. */
    public void prepare() {
        migration.recover();
    }

    /** Sets the work going that was unfinished when the partition was last in memory. Blocks, and takes the lock itself. */
    public void recover() {
        wakeQueue.recover();
    }

    /** Returns an agent, which starts to load if it is not in memory and is created if it does not exist. */
    public Agent get(AgentId id) {
        Agent agent = inMemory(id.owner());
        if (agent != null) {
            return agent;
        }
        migration.beforeCreation();
        return load(newAgent(id.owner(), id), false);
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
        Agent agent = inMemory(owner);
        return agent != null ? agent : load(newAgent(owner, null), false);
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
            var _ = get(id).live();
        }
    }

    /** Answers the alarm of an agent that had a timer, and may be gone since if it is ephemeral. */
    public void wake(Owner owner) {
        if (exists(owner)) {
            streams.partition().requireWritable();
            if (inMemory(owner) != null || services.memory().hasRoom()) {
                get(owner).giveWork();
            } else {
                enqueue(owner);
            }
        }
    }

    private void enqueue(Owner owner) {
        Agent agent = inMemory(owner);
        if (agent != null) {
            agent.giveWork();
        } else if (!streams.partition().fences().isAround(owner)) {
            new LifecycleRecord(streams.partition(), alarms, owner).setRunnable();
            wakeQueue.schedulePass(false);
            wakeQueue.advance();
        }
    }

    private void loadQueued(Owner owner) {
        if (inMemory(owner) == null && !streams.partition().fences().isAround(owner)) {
            load(newAgent(owner, null), false);
        }
    }

    /** Tells the agent that one of its streams was changed from outside, now or as soon as it is loaded. */
    public void streamChanged(Stream stream) {
        get(stream.id().owner()).giveWork();
        stream.notifyAgent();
    }

    /** Stores a copy, which loads as soon as it is durable. */
    public void adopt(AgentCopy copy) {
        Partition partition = streams.partition();
        copy.storeLocked(partition);
        Agent agent = newAgent(copy.owner(), null);
        inMemory.put(copy.owner(), agent);
        agent.giveWork();
        Futures.onOutcome(partition.durableLocked(), (_, failure) -> {
            if (failure == null) {
                partition.platform().runInBackground(() -> {
                    synchronized (partition) {
                        if (!agent.isUnloaded()) {
                            agent.load(false);
                        }
                    }
                });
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
        Agent agent = inMemory.get(owner);
        return agent == null || agent.isUnloaded() ? null : agent;
    }

    public Catalog catalog() {
        return services.catalog();
    }

    public boolean haveEffectAtWork() {
        return inMemory.values().stream().anyMatch(Agent::hasEffectAtWork);
    }

    /** Readies every agent for an orderly stop, and returns whether nothing is left to do for that. */
    public boolean suspend() {
        boolean done = true;
        for (Agent agent : List.copyOf(inMemory.values())) {
            done &= agent.suspend();
        }
        return done;
    }

    private Agent newAgent(Owner owner, @Nullable AgentId named) {
        Partition partition = streams.partition();
        return new Agent(
                partition,
                services,
                new AgentLifecycle(
                        streams, services, owner, named, new LifecycleRecord(partition, alarms, owner), paused));
    }

    private Agent load(Agent agent, boolean accept) {
        streams.partition().fences().pass(agent.owner());
        inMemory.put(agent.owner(), agent);
        agent.load(accept);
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

                agent.unload();
                oldestFirst.remove();
            }
        }
        retries.forEach(agent -> load(agent, false));
        if (catalogVersion != services.catalog().version()) {
            catalogVersion = services.catalog().version();
            if (!paused.isEmpty() || !wakeQueue.isEmpty()) {
                wakeQueue.schedulePass(true);
            }
        }
        wakeQueue.advance();
        migration.sweep(() -> wakeQueue.isEmpty() && inMemory.values().stream().allMatch(Agent::isSettled));
    }

    public AgentStatus status(Owner owner) {
        Agent agent = inMemory(owner);
        return agent != null ? agent.status() : AgentStatus.STORED;
    }

    public List<Owner> paused() {
        return List.copyOf(paused);
    }

    /** Has a paused agent load afresh. {@code accept} is as for {@link Agent#load}. */
    public void retry(Owner owner, boolean accept) {
        Agent agent = inMemory(owner);
        if (agent == null) {
            if (exists(owner)) {
                load(newAgent(owner, null), accept);
            }
        } else if (agent.isPaused()) {
            agent.requireDurable();
            agent.unload();
            load(agent.successor(), accept);
        }
    }

    /** Unloads an agent whatever it is doing, and returns whether it was in memory. Its owner has to be fenced off. */
    public boolean evict(Owner owner) {
        paused.remove(owner);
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
        migration.close();
    }
}
