package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.agent.Observer;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Limits;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.Catalog;
import dev.weir.engine.journal.StoredJournal;
import dev.weir.schema.agent.AgentConfig;
import dev.weir.schema.agent.AgentSchema;
import dev.weir.store.MemoryStore;
import dev.weir.store.Store;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The real engine on a simulated platform and disk. */
final class World implements AutoCloseable {
    private static final long PATIENCE_MILLIS = 600_000;

    final SimulatedPlatform platform;
    final EnginePlatform steps;
    final MemoryStore disk = new MemoryStore();
    /** Most tests crash the engine again and again at one place, which is what makes a suspect guilty. */
    final Limits limits = new Limits().suspectDelay(null).effectDeliveriesPerSecond(16_000);

    final Map<Integer, SimulatedStore.Mishap> mishaps = new HashMap<>();

    /** What happens between the next read of a key and its answer. */
    final Map<Key, Runnable> afterNextRead = new HashMap<>();

    int commits;
    int scanEntriesMax = Integer.MAX_VALUE;
    boolean diskFull;
    boolean readsFail;
    boolean scansFail;
    Engine engine;
    AgentType type;
    AgentConfig config;
    Observer observer = _ -> {};
    final List<AgentType> otherTypes = new ArrayList<>();

    /** The versions of the type, if the node keeps them. */
    final List<AgentType> revisions = new ArrayList<>();

    /** Set before the first deploy, it runs in place of a single engine. */
    SimulatedCluster cluster;

    private SimulatedStore store;
    private long deploys;

    /** Whether errors strike while time passes, as they do from the first workload until {@link #calm}. */
    private boolean exposed;

    World(long seed) {
        this.platform = new SimulatedPlatform(seed);
        this.steps = new EnginePlatform(platform);
    }

    World withoutCheckpoints() {
        limits.checkpointing(Limits.Checkpointing.NEVER);
        return this;
    }

    /** Kills the engine, if one is running, and starts one with this code. */
    World deploy(Class<?> definition, Class<?> implementation) {
        type = new AgentType("app", "test", AgentSchema.of(definition), implementation);
        type = config == null ? type : type.withConfig(config);
        restart();
        return this;
    }

    /** Makes this code the current revision, under a running engine if there is one. */
    void revise(Class<?> definition, Class<?> implementation) {
        int number = revisions.size() + 1;
        revisions.add(
                new AgentType("app", "test", AgentSchema.of(definition), implementation).withRevision(() -> number));
        rollBackTo(number);
        if (engine == null) {
            restart();
        }
    }

    void rollBackTo(int revision) {
        type = revisions.get(revision - 1);
        deploys++;
    }

    private Catalog keptRevisions() {
        return new Catalog() {
            @Override
            public long version() {
                return deploys;
            }

            @Override
            public AgentType current(String qualifiedName) {
                return type;
            }

            @Override
            public AgentType at(String qualifiedName, long revision) {
                return revisions.get((int) revision - 1);
            }
        };
    }

    void restart() {
        List<AgentType> types = new ArrayList<>(otherTypes);
        types.add(type);
        Catalog catalog = revisions.isEmpty() ? Catalog.of(types) : keptRevisions();
        stop();
        store = new SimulatedStore(this);
        boolean counting = steps.counting;
        steps.counting = false;
        engine = cluster != null ? cluster.restart(catalog) : Engine.start(store, steps, limits, catalog, observer);
        steps.counting = counting;
    }

    /** Kills the engine, changes what it has stored, and starts another. */
    void restartOn(Consumer<MemoryStore> change) {
        stop();
        change.accept(disk);
        restart();
    }

    private void stop() {
        if (cluster != null) {
            cluster.close();
        } else if (engine != null) {
            store.kill();
            engine.close();
        }
    }

    /** Stops the engine in good order, as a deploy of the only code does before it starts. */
    void stopInGoodOrder() {
        assertThat(await(engine.suspend()))
                .as("every agent has stored its state")
                .isTrue();
    }

    /** Returns what a load of an agent would read. */
    StoredJournal journalOf(Client agent) {
        settle();
        return StoredJournal.load(disk, agent.owner());
    }

    /** Lets an error strike meanwhile. What that has spoiled is loaded afresh before this returns. */
    void expose(Runnable running) {
        int before = steps.steps;
        exposed = true;
        steps.counting = true;
        running.run();
        steps.counting = false;
        if (before < steps.failingStep && steps.failingStep <= steps.steps) {
            passTime(Duration.ofSeconds(3));
        }
    }

    /** Lets nothing more go wrong. */
    void calm() {
        mishaps.clear();
        exposed = false;
        steps.readMillis = 0;
        if (cluster != null) {
            cluster.calm();
        } else {
            runUntil(() -> engine.isWritable());
        }
    }

    /** Whoever limits the entries goes on page by page, and short pages put borders everywhere. */
    List<Store.Entry> scan(byte[] from, byte[] to, int entriesMax, long bytesMax) {
        return disk.scan(
                from,
                to,
                entriesMax == Integer.MAX_VALUE ? entriesMax : Math.min(entriesMax, scanEntriesMax),
                bytesMax);
    }

    Client agent(String name) {
        return new Client(this, name);
    }

    void runUntil(BooleanSupplier condition) {
        long deadline = platform.nowMillis() + PATIENCE_MILLIS;
        while (!condition.getAsBoolean()) {
            if (!platform.step()) {
                assertThat(platform.nowMillis()).as("the engine is stuck").isLessThan(deadline);
                platform.advance(deadline);
            }
        }
    }

    /** Runs until nothing is left to do without time passing. */
    void settle() {
        do {
            runUntil(() -> !steps.isBusy());
        } while (platform.step());
    }

    void pass(Duration time) {
        if (exposed) {
            expose(() -> passTime(time));
        } else {
            passTime(time);
        }
    }

    private void passTime(Duration time) {
        long end = platform.nowMillis() + time.toMillis();
        while (platform.nowMillis() < end) {
            settle();
            platform.advance(end);
        }
        settle();
    }

    /** Moves the clock at once, as if the server had been down. */
    void skip(Duration time) {
        platform.skip(time.toMillis());
    }

    <T> T await(CompletableFuture<T> future) {
        runUntil(future::isDone);
        if (future.isCompletedExceptionally()) {
            throw (RuntimeException) future.exceptionNow();
        }
        return future.resultNow();
    }

    /** Returns everything on the disk, as one text. */
    String stored() {
        StringBuilder all = new StringBuilder();
        for (Store.Entry entry : disk.scan(new byte[0], new byte[] {-1, -1}, Integer.MAX_VALUE, Long.MAX_VALUE)) {
            all.append(HexFormat.of().formatHex(entry.key())).append('=');
            all.append(new String(entry.value(), StandardCharsets.ISO_8859_1)).append('\n');
        }
        return all.toString();
    }

    @Override
    public void close() {
        stop();
        platform.commitsHeld = false;
        runUntil(() -> !steps.isBusy());
        settle();
        assertThat(platform.escaped).as("what has ended a thread").isNull();
        assertThat(platform.agentThreadsAlive).as("threads left behind").isZero();
    }

    /** Returns the letters of the tables that hold anything, apart from the mark that every used partition has. */
    String tables() {
        return disk.scan(new byte[0], new byte[] {-1, -1}, Integer.MAX_VALUE, Long.MAX_VALUE).stream()
                .map(entry -> Character.toString(entry.key()[1]))
                .filter(letter -> !letter.equals("M"))
                .distinct()
                .sorted()
                .collect(Collectors.joining());
    }
}
