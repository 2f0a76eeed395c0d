package dev.weir.engine;

import dev.weir.engine.access.ForkAdmission;
import dev.weir.engine.access.StreamAccess;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Limits;
import dev.weir.engine.core.Platform;
import dev.weir.engine.core.Table;
import dev.weir.engine.node.Residents;
import dev.weir.engine.node.Secrets;
import dev.weir.engine.plain.PlainStreams;
import dev.weir.engine.run.AgentType;
import dev.weir.engine.session.Calls;
import dev.weir.engine.session.Forks;
import dev.weir.engine.session.Sessions;
import dev.weir.store.Store;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * The durable runtime, without any transport. Every operation returns a future that completes, on any thread, only
 * once all that it depends on is durable.
 */
public final class Engine implements AutoCloseable {
    private final Residents residents;
    private final Calls calls;
    private final Sessions sessions;
    private final Forks forks;
    private final PlainStreams plainStreams;
    private final StreamAccess streams;
    private final Secrets secrets;

    private Engine(Residents residents, Limits limits) {
        ForkAdmission admission = new ForkAdmission(limits);
        this.residents = residents;
        this.calls = new Calls(residents);
        this.sessions = new Sessions(residents);
        this.forks = new Forks(residents, admission);
        this.plainStreams = new PlainStreams(residents, admission);
        this.streams = new StreamAccess(residents);
        this.secrets = new Secrets(residents);
    }

    /** Starts the engine, and with it the work that was unfinished when the store was last used. */
    public static Engine start(Store store, Platform platform, Limits limits, List<AgentType> types) {
        Map<String, AgentType> byName =
                types.stream().collect(Collectors.toUnmodifiableMap(AgentType::qualifiedName, type -> type));
        Engine engine = new Engine(new Residents(store, platform, limits, byName::get), limits);
        engine.residents.start(engine::ring);
        return engine;
    }

    private CompletableFuture<Boolean> ring(Key record) {
        return switch (Table.of(record)) {
            case SESSIONS -> sessions.expire(record);
            case PLAIN_STREAMS -> plainStreams.expire(record.owner());
            case HOLD_DEBTS -> plainStreams.releaseHold(record.owner());
            default -> throw In.damaged("an alarm is set for a record that has none");
        };
    }

    public Calls calls() {
        return calls;
    }

    public Sessions sessions() {
        return sessions;
    }

    public Forks forks() {
        return forks;
    }

    public PlainStreams plainStreams() {
        return plainStreams;
    }

    public StreamAccess streams() {
        return streams;
    }

    public Secrets secrets() {
        return secrets;
    }

    public int agentsInMemory() {
        return residents.agentsInMemory();
    }

    /** Unwinds every agent and refuses all that is not yet durable. The store and the platform stay open. */
    @Override
    public void close() {
        residents.close();
    }
}
