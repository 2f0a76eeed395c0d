package dev.weir.engine.agent;

import dev.weir.engine.core.Alarms;
import dev.weir.engine.core.Hold;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Limits;
import dev.weir.engine.core.MemoryBudget;
import dev.weir.engine.core.NotReady;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Records;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.Catalog;
import dev.weir.engine.journal.ErasureRequest;
import dev.weir.engine.journal.ErasureWatch;
import dev.weir.engine.stream.Stream;
import dev.weir.engine.stream.Streams;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The agents of one partition that are in memory. Guarded by the partition's lock. */
public final class Agents {

    /** How long an idle agent stays while others wait for its memory. */
    private static final long PRESSED_MILLIS = 50;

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
        this.wakeQueue = new WakeQueue(streams.partition(), services.wakes(), this::loadQueued);
        this.migration = new Format1Migration(streams.partition(), services.migrations(), this::migrate, paused::size);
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
        if (id.type().isEphemeral() && services.wakes().hold().isOn() && !exists(id.owner())) {
            // Each retry of a call that has to wait would leave another agent to run after the release.
            throw Hold.turnedAway();
        }
        migration.beforeCreation();
        return load(newAgent(id.owner(), id), LoadMode.AS_STORED);
    }

    /** Has work from outside wait a moment for room to load its agent, and refuses it if none comes. */
    public void admit(Owner owner, boolean opensSession) {
        Agent agent = inMemory(owner);
        if (agent == null) {
            services.memory().admit(MemoryBudget.Need.CALLER);
        } else if (opensSession && agent.hasOpenCalls()) {
            services.memory().requireRoom();
        }
        if (opensSession) {
            admitItems(owner);
        }
    }

    /** While the store is held, refuses work for the streams of an agent that has ever begun an effect, a timer or a call. */
    public void admitItems(Owner owner) {
        // Their readers would wait without a word.
        if (services.wakes().hold().isOn() && exists(owner) && get(owner).hasBegunOperations()) {
            throw Hold.turnedAway();
        }
    }

    /** Passes on what an erasure needs of an agent. One that is not in memory reads that when it is loaded. */
    public void tell(Owner owner, ErasureWatch.Wishes wishes) {
        Agent agent = inMemory.get(owner);
        if (agent != null) {
            agent.tell(wishes);
        }
    }

    /** Has another agent's call wait for room to load its agent. */
    public void admitSent(Owner owner) {
        if (inMemory(owner) == null) {
            services.memory().admit(MemoryBudget.Need.AGENT);
        }
    }

    /**
     * Returns an agent that nobody is waiting for, which starts to load once there is room. Throws {@link NotReady} until then.
     *
     * @param named if given, the agent is created unless it exists
     */
    public Agent admitWoken(Owner owner, @Nullable AgentId named) {
        Agent agent = inMemory(owner);
        if (agent != null) {
            return agent;
        }
        if (named != null) {
            migration.beforeCreation();
        }
        services.memory().admit(MemoryBudget.Need.WAKE);
        return load(newAgent(owner, named), LoadMode.AS_STORED, MemoryBudget.Need.WAKE);
    }

    /** Returns an agent that exists, which starts to load if it is not in memory. */
    public Agent get(Owner owner) {
        Agent agent = inMemory(owner);
        return agent != null ? agent : load(newAgent(owner, null), LoadMode.AS_STORED);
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
            admitWoken(owner, null).giveWork();
        }
    }

    private void migrate(Owner owner) {
        ErasureRequest.ofFormat1(owner).makeLocked(alarms);
        Agent agent = inMemory(owner);
        if (agent != null) {
            agent.giveWork();
        } else if (!streams.partition().fences().isAround(owner)) {
            new LifecycleRecord(streams.partition(), alarms, owner).setRunnable();
            wakeQueue.schedulePass(false);
            wakeQueue.advance();
        }
    }

    private CompletableFuture<Boolean> loadQueued(Owner owner) {
        return streams.partition().fences().isAround(owner)
                ? CompletableFuture.completedFuture(true)
                : admitWoken(owner, null).loaded();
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
        partition.onOutcome(partition.durableLocked(), (_, failure) -> {
            if (failure == null) {
                partition.runInBackground(() -> {
                    partition.locked(() -> {
                        if (!agent.isUnloaded()) {
                            agent.load(LoadMode.NEW_COPY, MemoryBudget.Need.AGENT);
                        }
                    });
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
                        streams,
                        services,
                        owner,
                        named,
                        new LifecycleRecord(partition, alarms, owner),
                        new ErasureWatch(partition, alarms, owner),
                        paused));
    }

    private Agent load(Agent agent, LoadMode mode) {
        return load(agent, mode, MemoryBudget.Need.AGENT);
    }

    private Agent load(Agent agent, LoadMode mode, MemoryBudget.Need need) {
        streams.partition().fences().pass(agent.owner());
        inMemory.put(agent.owner(), agent);
        agent.load(mode, need);
        return agent;
    }

    /** Unloads the agents that have been idle for long, and the least recently used while there are too many. */
    public void evictIdle(long nowMillis) {
        Limits limits = services.limits();
        int residentMax = Math.ceilDiv(limits.agentsResidentMax(), Partition.COUNT);
        long idleMillis = limits.agentIdleTimeout().toMillis();
        List<Agent> retries = new ArrayList<>();
        for (Iterator<Agent> oldestFirst = inMemory.values().iterator(); oldestFirst.hasNext(); ) {
            Agent agent = oldestFirst.next();
            boolean retry = agent.deservesRetry();
            long mostMillis = idleMillis;
            if (!retry && services.memory().isPressed()) {
                mostMillis = PRESSED_MILLIS;
            } else if (retry
                    || inMemory.size() > residentMax
                    || services.memory().isTight()) {
                mostMillis = Records.GRACE_MILLIS;
            }
            if (agent.mayLeave(nowMillis, Math.min(idleMillis, mostMillis))) {
                if (retry) {
                    retries.add(agent.successor());
                }
                agent.unload();
                oldestFirst.remove();
            }
        }
        retries.forEach(agent -> load(agent, LoadMode.AS_STORED));
    }

    public Optional<HeapSuspect> likeliestHeapSuspect(long runningSinceMillis) {
        return inMemory.values().stream()
                .map(agent -> agent.asHeapSuspect(runningSinceMillis))
                .filter(Objects::nonNull)
                .max(HeapSuspect.LIKELIEST_LAST);
    }

    /** Does what is due with time and with deploys. */
    public void sweep(long nowMillis) {
        inMemory.values().forEach(agent -> agent.watch(nowMillis));
        evictIdle(nowMillis);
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

    /** Has an agent load afresh that is paused or not in memory. */
    public void retry(Owner owner, LoadMode mode) {
        Agent agent = inMemory(owner);
        if (agent == null) {
            if (exists(owner)) {
                services.suspects().forget(owner);
                load(newAgent(owner, null), mode);
            }
        } else if (agent.isPaused()) {
            agent.requireDurable();
            agent.unload();
            services.suspects().forget(owner);
            load(agent.successor(), mode);
        }
    }

    /** Unloads an agent whatever it is doing, and returns whether it was in memory. Its owner has to be fenced off. */
    public boolean evict(Owner owner) {
        paused.remove(owner);
        services.suspects().forget(owner);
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
