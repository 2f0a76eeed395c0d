package dev.weir.engine;

import dev.weir.engine.core.Limits;
import dev.weir.engine.core.Platform;
import dev.weir.engine.node.Residents;
import dev.weir.engine.run.AgentType;
import dev.weir.engine.session.Calls;
import dev.weir.engine.session.Sessions;
import dev.weir.engine.session.StreamAccess;
import dev.weir.store.Store;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The durable runtime, without any transport. Every operation returns a future that completes, on any thread, only
 * once all that it depends on is durable.
 */
public final class Engine implements AutoCloseable {
    private final Residents residents;
    private final Calls calls;
    private final Sessions sessions;
    private final StreamAccess streams;

    private Engine(Residents residents) {
        this.residents = residents;
        this.calls = new Calls(residents);
        this.sessions = new Sessions(residents);
        this.streams = new StreamAccess(residents);
    }

    /** Starts the engine, and with it the work that was unfinished when the store was last used. */
    public static Engine start(Store store, Platform platform, Limits limits, List<AgentType> types) {
        Map<String, AgentType> byName =
                types.stream().collect(Collectors.toUnmodifiableMap(AgentType::qualifiedName, type -> type));
        Residents residents = new Residents(store, platform, limits, byName::get);
        residents.start();
        return new Engine(residents);
    }

    public Calls calls() {
        return calls;
    }

    public Sessions sessions() {
        return sessions;
    }

    public StreamAccess streams() {
        return streams;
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
