package dev.weir.engine.operation;

import dev.weir.api.AgentRef;
import dev.weir.api.Pending;
import dev.weir.api.internal.NotedCall;
import dev.weir.engine.core.StackHeadroom;
import dev.weir.engine.task.Task;
import dev.weir.schema.agent.AgentIds;
import dev.weir.schema.agent.AgentSchema;
import dev.weir.schema.agent.MethodSchema;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An agent as another one names it. Its methods run as tasks of that other one. */
final class Reference<A> implements AgentRef<A> {
    private static final ClassValue<AgentSchema> SCHEMAS = new ClassValue<>() {
        @Override
        protected AgentSchema computeValue(Class<?> type) {
            return AgentSchema.of(type);
        }
    };

    private final Operations operations;
    private final Class<A> type;
    private final AgentSchema schema;
    private final Peers.@Nullable Address address;
    private final String name;
    private final Supplier<Optional<UUID>> phantomId;

    private Reference(
            Operations operations,
            Class<A> type,
            Peers.@Nullable Address address,
            String name,
            Supplier<Optional<UUID>> phantomId) {
        this.operations = operations;
        this.type = type;
        this.schema = SCHEMAS.get(type);
        this.address = address;
        this.name = name;
        this.phantomId = phantomId;
    }

    static <A> Reference<A> toSelf(Operations operations, Class<A> type, Supplier<Optional<UUID>> phantomId) {
        return new Reference<>(operations, type, null, "self", phantomId);
    }

    static <A> Reference<A> to(Operations operations, Class<A> type, @Nullable Record id, @Nullable UUID phantom) {
        AgentSchema schema = SCHEMAS.get(type);
        Object[] values = AgentIds.valuesOf(schema, id);
        Peers.Address address = new Peers.Address(schema.name(), schema.id().encode(values), phantom);
        return new Reference<>(
                operations,
                type,
                address,
                AgentIds.withPhantom(schema.displayId(values), phantom),
                () -> Optional.ofNullable(phantom));
    }

    @Override
    public A call() {
        return NotedCall.proxy(type, name, call -> start(call).await());
    }

    @Override
    public <T> Pending<T> start(Function<A, T> call) {
        return start(NotedCall.of(type, standIn -> {
            if (!NotedCall.isStandIn(call.apply(standIn))) {
                throw new IllegalArgumentException("The lambda has to return the method's result as it is");
            }
        }));
    }

    private <T> Pending<T> start(NotedCall noted) {
        Request request = requestOf(noted);
        AgentCall<T> call = new AgentCall<>(operations, request, operations.turns.call(Task::scope));
        operations.begin(call);
        return call.promise;
    }

    @Override
    public void trigger(Consumer<A> call) {
        operations.begin(new Trigger(operations, requestOf(NotedCall.of(type, call)), 0));
    }

    @Override
    public void schedule(Instant time, Consumer<A> call) {
        long startMillis = Timers.after(0, Duration.between(Instant.EPOCH, time));
        operations.begin(new Trigger(operations, requestOf(NotedCall.of(type, call)), startMillis));
    }

    private Request requestOf(NotedCall call) {
        StackHeadroom.require();
        MethodSchema method = schema.method(call.method().getName()).orElseThrow();
        return new Request(address, name + "." + method.name(), method, call.arguments());
    }

    @Override
    public Optional<UUID> phantomId() {
        return phantomId.get();
    }

    @Override
    public String toString() {
        return name;
    }
}
