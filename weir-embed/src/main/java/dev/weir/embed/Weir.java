package dev.weir.embed;

import static java.util.Objects.requireNonNull;

import dev.weir.api.AgentRef;
import dev.weir.api.internal.Host;
import dev.weir.engine.caller.Caller;
import dev.weir.engine.caller.LocalRef;
import dev.weir.engine.execution.AgentType;
import dev.weir.server.ServerSettings;
import dev.weir.server.access.TlsFiles;
import dev.weir.server.api.ApiAccess;
import dev.weir.server.vault.StoreKeys;
import io.opentelemetry.api.OpenTelemetry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Weir inside a program: the engine, its ports if any, and typed calls that use no socket. It is thread-safe.
 *
 * {@snippet :
 * try (Weir weir = Weir.builder().application("shop").data(Path.of("data")).agent(TillAgent.class).start()) {
 *     weir.get(Till.class).call().charge(100);
 * }
 * }
 *
 * <p>A reference is only a name. It can be made at any time, and the first call creates its agent. A call's failure is
 * an {@link dev.weir.api.AgentCallException}, and an interrupt a {@link java.util.concurrent.CancellationException}.
 */
public final class Weir implements AutoCloseable {
    private final Map<Class<?>, AgentType> types;
    private final Node.Plan plan;
    private volatile @Nullable Node node;

    Weir(Map<Class<?>, AgentType> types, Node.Plan plan) {
        this.types = types;
        this.plan = plan;
    }

    public static Builder builder() {
        return new Builder();
    }

    /**
     * Opens the data, resumes its unfinished work and listens. This is for one that came from {@link Builder#build}, or
     * has been closed.
     *
     * @throws IllegalStateException if it is running, or the data folder, a port, keys or a certificate cannot be used
     */
    public synchronized Weir start() {
        if (node != null) {
            throw new IllegalStateException("This Weir has been started already");
        }
        Node starting = new Node(plan);
        node = starting;
        try {
            starting.start();
        } catch (RuntimeException | Error e) {
            node = null;
            throw e;
        }
        return this;
    }

    /** Names the agent of a type that has no {@code Id}. */
    public <A> AgentRef<A> get(Class<A> type) {
        return refer(type, null, null);
    }

    /** Names an agent by its {@code Id} record. */
    public <A> AgentRef<A> get(Class<A> type, Record id) {
        return refer(type, requireNonNull(id), null);
    }

    /** Names a phantom: one of any number of separate agents that have the same id. */
    public <A> AgentRef<A> getPhantom(Class<A> type, UUID phantomId) {
        return refer(type, null, requireNonNull(phantomId));
    }

    /** Names a phantom of a type that has an {@code Id}. */
    public <A> AgentRef<A> getPhantom(Class<A> type, UUID phantomId, Record id) {
        return refer(type, requireNonNull(id), requireNonNull(phantomId));
    }

    /** Names a phantom that does not exist yet. */
    public <A> AgentRef<A> newPhantom(Class<A> type) {
        return getPhantom(type, UUID.randomUUID());
    }

    /** Names a new phantom of a type that has an {@code Id}. */
    public <A> AgentRef<A> newPhantom(Class<A> type, Record id) {
        return getPhantom(type, UUID.randomUUID(), id);
    }

    private <A> AgentRef<A> refer(Class<A> definition, @Nullable Record id, @Nullable UUID phantom) {
        AgentType type = types.get(definition);
        if (type == null) {
            throw new IllegalArgumentException(definition.getName() + " is not the interface of one of this Weir's"
                    + " agents, which are: "
                    + String.join(
                            ", ", types.keySet().stream().map(Class::getName).toList()) + ".");
        }
        return new LocalRef<>(this::caller, definition, type, id, phantom);
    }

    private Caller caller() {
        if (Host.isInAgent()) {
            throw new IllegalStateException("An agent cannot call through Weir, since a replay would repeat the call."
                    + " Use Agents.get, or call inside Durable.run.");
        }
        return running().caller();
    }

    /**
     * Returns the port of the agents' endpoints.
     *
     * @throws IllegalStateException if it is off, or Weir is not running
     */
    public int port() {
        return requireOn(running().server().port(), "port");
    }

    /** Returns the port of the REST and WebSocket API, or throws like {@link #port}. */
    public int apiPort() {
        return requireOn(running().server().apiPort(), "API port");
    }

    private static int requireOn(int port, String name) {
        if (port == ServerSettings.OFF) {
            throw new IllegalStateException("The " + name + " is off. Give it a number, or 0 for a free one.");
        }
        return port;
    }

    public Health health() {
        Node now = node;
        return now == null ? new Health(Health.Status.STOPPED, List.of()) : now.health();
    }

    /**
     * Tells why Weir does not work, if one of its threads is stuck or the heap is exhausted. Unless that passes, Weir stops
     * by itself, and the reason stays until it is closed.
     */
    public Optional<String> problem() {
        return Optional.ofNullable(node).map(Node::problem);
    }

    /** Tells whether the data is held, as after a restore. No effect, timer or call between agents starts until it is released. */
    public boolean isHeld() {
        return running().server().engine().storeRelease().isHeld();
    }

    /**
     * Releases data that is held, for good, and returns whether it was. Call it on an operator's word and not at every start, or a
     * copy of the data will repeat the effects of its original.
     */
    public boolean release() {
        if (Host.isInAgent()) {
            throw new IllegalStateException("An agent cannot release the Weir that runs it");
        }
        try {
            return running().server().engine().storeRelease().release().join();
        } catch (CompletionException e) {
            throw new IllegalStateException(
                    "Weir cannot be released: " + requireNonNull(e.getCause()).getMessage(), e);
        }
    }

    private Node running() {
        Node now = node;
        if (now == null) {
            throw new IllegalStateException("Weir is not running: it has not been started yet, or has been closed");
        }
        return now;
    }

    /**
     * Waits for running effects, up to the drain timeout, and starts no more. It then cancels the open streams of
     * in-process calls, and closes the ports and the data. All other work goes on at the next start.
     */
    @Override
    public void close() {
        if (Host.isInAgent()) {
            throw new IllegalStateException("An agent cannot close the Weir that runs it");
        }
        synchronized (this) {
            Node stopping = node;
            if (stopping != null) {
                try {
                    stopping.close();
                } finally {
                    node = null;
                }
            }
        }
    }

    /** What to run and how. It needs an application's name, a place for the data and at least one agent. */
    public static final class Builder {
        private static final Pattern NAME = Pattern.compile("[A-Za-z0-9._-]{1,128}");

        private final Setup setup = new Setup();

        private Builder() {}

        /** Names the application. The name is part of every agent's identity, so another name starts new agents. */
        public Builder application(String name) {
            setup.application = requireName(name, "application");
            return this;
        }

        /** Names the environment, which is part of that identity too. The default is {@code local}. */
        public Builder environment(String name) {
            setup.environment = requireName(name, "environment");
            return this;
        }

        private static String requireName(String name, String of) {
            if (!NAME.matcher(name).matches()) {
                throw new IllegalArgumentException("The " + of + "'s name '" + name
                        + "' must be 1 to 128 ASCII letters, digits, '.', '_' and '-'.");
            }
            return name;
        }

        /** Adds an implementation whose constructor takes nothing, or only the {@code Id}. */
        public Builder agent(Class<?> implementation) {
            setup.agents.listings.add(new AgentTypes.Listing(requireNonNull(implementation), null, null));
            return this;
        }

        /**
         * Adds an implementation with a factory, which has to return a new object of that very class. It is called
         * whenever an agent is loaded, as part of that agent's replayed code.
         */
        public <A> Builder agent(Class<A> implementation, Supplier<A> factory) {
            requireNonNull(factory);
            return add(implementation, null, _ -> factory.get());
        }

        /** Like {@link #agent(Class, Supplier)}, with a factory that is given the agent's {@code Id}. */
        public <A, I extends Record> Builder agent(Class<A> implementation, Class<I> idType, Function<I, A> factory) {
            requireNonNull(factory);
            return add(implementation, requireNonNull(idType), id -> factory.apply(idType.cast(requireNonNull(id))));
        }

        private Builder add(Class<?> implementation, @Nullable Class<?> idType, Function<@Nullable Object, ?> factory) {
            setup.agents.listings.add(new AgentTypes.Listing(
                    requireNonNull(implementation), idType, new CheckedFactory(implementation, factory)));
            return this;
        }

        /** Gives an agent type its {@code Config} record. Make the secrets in it with {@link dev.weir.api.Secret#of}. */
        public Builder config(Record config) {
            setup.agents.configs.put(config.getClass(), config);
            return this;
        }

        /**
         * Has the replay check follow the classes in and below these packages, rather than those in the agents' own
         * folders or jars. This is for a jar that also holds libraries.
         */
        public Builder checkedPackages(String... names) {
            setup.agents.checkedPackages = List.of(names);
            return this;
        }

        /** Keeps the data in a folder, which is made if need be. One Weir uses it at a time. */
        public Builder data(Path folder) {
            setup.data = requireNonNull(folder);
            setup.inMemory = false;
            return this;
        }

        /** Keeps the data in the heap, so it ends with the program. */
        public Builder inMemory() {
            setup.data = null;
            setup.inMemory = true;
            return this;
        }

        /**
         * Sets the key that seals the signing keys in the data folder, as 64 hex digits. The default is {@code
         * WEIR_STORE_KEY}, the file {@code WEIR_STORE_KEY_FILE}, or a file in the user's state folder that is made on first use.
         */
        public Builder storeKey(String key) {
            setup.storeKeys = StoreKeys.of("storeKey", requireNonNull(key));
            return this;
        }

        /** Like {@link #storeKey}, with the key in a file. */
        public Builder storeKeyFile(Path file) {
            setup.storeKeys = StoreKeys.in(requireNonNull(file));
            return this;
        }

        /** Goes on without the signing keys that the store key of this id has sealed. The refusal to start names the id. */
        public Builder lostStoreKey(String id) {
            setup.lostStoreKey = requireNonNull(id);
            return this;
        }

        /** Sets the address of both ports. The default is {@code 127.0.0.1}. */
        public Builder host(String address) {
            setup.host = requireNonNull(address);
            return this;
        }

        /**
         * Sets the names that ports on loopback answer to beside localhost, such as one that a proxy passes on. {@code
         * *.example.com} stands for all names below it.
         */
        public Builder allowedHosts(String... names) {
            setup.allowedHosts = List.of(names);
            return this;
        }

        /** Serves the endpoints and streams of all agents on a port; 0 picks a free one. It is off otherwise. */
        public Builder port(int number) {
            setup.port = requirePort(number);
            return this;
        }

        /** Serves the REST and WebSocket API, which needs a {@link #token}; 0 picks a free port. It is off otherwise. */
        public Builder apiPort(int number) {
            setup.apiPort = requirePort(number);
            return this;
        }

        private static int requirePort(int number) {
            if (number < 0 || number > 65_535) {
                throw new IllegalArgumentException("A port is a number from 0 to 65535, not " + number + ".");
            }
            return number;
        }

        /** Sets the token that may do everything on the API port. */
        public Builder token(String value) {
            String flaw = ApiAccess.problemWith(value);
            if (flaw != null) {
                throw new IllegalArgumentException("The token " + flaw + ".");
            }
            setup.token = value;
            return this;
        }

        /** Sets the file of services' tokens for the API port, in lines of {@code NAME TOKEN [AgentType ...]}. */
        public Builder clientTokens(Path file) {
            setup.clientTokens = requireNonNull(file);
            return this;
        }

        /** Sets which JWTs the endpoints with {@code auth} accept. They cannot be served without it. */
        public Builder jwt(Jwt accepted) {
            setup.jwt = requireNonNull(accepted);
            return this;
        }

        /** Serves both ports over TLS only, with a PEM certificate chain and its PEM key, not encrypted. */
        public Builder tls(Path certificate, Path key) {
            setup.tls = new TlsFiles(requireNonNull(certificate), requireNonNull(key));
            return this;
        }

        /** Sets how long {@link Weir#close} waits for running effects. The default is 20 seconds. */
        public Builder drainTimeout(Duration time) {
            if (time.isNegative()) {
                throw new IllegalArgumentException("The drain timeout cannot be negative, but it is " + time + ".");
            }
            setup.drainTimeout = time;
            return this;
        }

        /** Sets how long an agent's code may run without a step before the agent is paused. The default is 30 seconds. */
        public Builder stepTimeout(Duration time) {
            if (!time.isPositive()) {
                throw new IllegalArgumentException("The step timeout has to be positive, but it is " + time + ".");
            }
            setup.stepTimeout = time;
            return this;
        }

        /** Removes finished sessions, and journal behind a checkpoint, once they are this old. Without it they are kept for ever. */
        public Builder retention(Duration age) {
            if (!age.isPositive()) {
                throw new IllegalArgumentException("The retention has to be positive, but it is " + age + ".");
            }
            setup.retention = age;
            return this;
        }

        /**
         * Lets the agents in data of format 1 go on although the code would not give their latest results again. Set it only
         * if their code is that of the last release which ran on that data.
         */
        public Builder acceptFormat1Changes(boolean accept) {
            setup.acceptFormat1Changes = accept;
            return this;
        }

        /** Makes a span for each invocation and effect. */
        public Builder openTelemetry(OpenTelemetry telemetry) {
            setup.openTelemetry = requireNonNull(telemetry);
            return this;
        }

        /** Does {@link #build} and then {@link Weir#start}. */
        public Weir start() {
            return build().start();
        }

        /**
         * Checks everything, and returns a Weir that has opened nothing yet.
         *
         * @throws IllegalArgumentException if a setting, an agent's definition or its {@code Config} is missing or wrong
         * @throws dev.weir.checker.ReplayCheckException if an agent's code could go differently on replay
         */
        public Weir build() {
            return setup.build();
        }
    }
}
