package dev.weir.engine.caller;

import static java.util.Objects.requireNonNull;

import dev.weir.api.AgentRef;
import dev.weir.api.Pending;
import dev.weir.api.internal.NotedCall;
import dev.weir.engine.agent.AgentId;
import dev.weir.engine.core.Futures;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.port.OutputPort;
import dev.weir.engine.session.Call;
import dev.weir.engine.session.Calls;
import dev.weir.schema.InvalidValueException;
import dev.weir.schema.agent.AgentIds;
import dev.weir.schema.agent.AgentSchema;
import dev.weir.schema.agent.MethodSchema;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An agent as a caller in the same JVM names it. It is only a name, so it outlasts any one engine. */
public final class LocalRef<A> implements AgentRef<A> {
    /** Later times need not fit a count of milliseconds, and never come. */
    private static final Instant NEVER = Instant.parse("9999-12-31T00:00:00Z");

    private final Supplier<Caller> current;
    private final Class<A> definition;
    private final AgentSchema schema;
    private final AgentId id;
    private final @Nullable UUID phantom;
    private final String name;

    /** @param current is asked at every call, and throws if none can be made */
    public LocalRef(
            Supplier<Caller> current,
            Class<A> definition,
            AgentType type,
            @Nullable Record id,
            @Nullable UUID phantom) {
        this.current = current;
        this.definition = definition;
        this.schema = type.schema();
        Object[] values = AgentIds.valuesOf(schema, id);
        this.id = new AgentId(type, values, phantom);
        this.phantom = phantom;
        this.name = AgentIds.withPhantom(schema.displayId(values), phantom);
    }

    @Override
    public A call() {
        return NotedCall.proxy(definition, name, noted -> start(noted).await());
    }

    @Override
    public <T> Pending<T> start(Function<A, T> call) {
        return start(NotedCall.of(definition, standIn -> {
            if (!NotedCall.isStandIn(call.apply(standIn))) {
                throw new IllegalArgumentException("The lambda has to return the method's result as it is");
            }
        }));
    }

    private <T> Pending<T> start(NotedCall noted) {
        CallStreams streams = streamsOf(noted);
        Call call = callOf(noted, streams);
        Caller caller = streams.caller;
        // All in the caller's jobs, so that in a test their order does not depend on how fast this thread is.
        CompletableFuture<Pending<T>> started = CompletableFuture.completedFuture(call)
                .thenComposeAsync(
                        _ -> send(caller, call).<Pending<T>>thenApply(accepted -> {
                            streams.accepted(accepted);
                            return new LocalCall<>(streams, call, accepted);
                        }),
                        caller::execute);
        try {
            return caller.await(started, streams + " to be accepted");
        } catch (RuntimeException e) {
            // After an interrupt, the call may still be accepted.
            Futures.onOutcome(started, (pending, _) -> {
                if (pending instanceof LocalCall<T> unwanted) {
                    unwanted.giveUp();
                } else {
                    streams.closeUnstarted();
                }
            });
            throw e;
        }
    }

    @Override
    public void trigger(Consumer<A> call) {
        NotedCall noted = withoutStreams(call);
        CallStreams streams = streamsOf(noted);
        accept(callOf(noted, streams), streams);
    }

    @Override
    public void schedule(Instant time, Consumer<A> call) {
        NotedCall noted = withoutStreams(call);
        CallStreams streams = streamsOf(noted);
        Call scheduled = callOf(noted, streams);
        Caller caller = streams.caller;
        if (!time.isAfter(Instant.ofEpochMilli(caller.nowMillis()))) {
            accept(scheduled, streams);
            return;
        }
        long startMillis = time.isAfter(NEVER)
                ? Long.MAX_VALUE - 1
                : time.plusNanos(999_999).toEpochMilli();
        caller.await(
                caller.request(engine -> engine.schedule().add(scheduled, startMillis)), streams + " to be scheduled");
    }

    private static void accept(Call call, CallStreams streams) {
        streams.caller.await(send(streams.caller, call), streams + " to be accepted");
    }

    private static CompletableFuture<Calls.Accepted> send(Caller caller, Call call) {
        return caller.request(engine -> engine.calls().accept(call));
    }

    private NotedCall withoutStreams(Consumer<A> call) {
        NotedCall noted = NotedCall.of(definition, call);
        if (methodOf(noted).hasStreams()) {
            throw new IllegalArgumentException(
                    nameOf(noted) + " has streams, which need a caller that stays. Use call() or start.");
        }
        return noted;
    }

    private CallStreams streamsOf(NotedCall noted) {
        return new CallStreams(current.get(), "the call to " + nameOf(noted));
    }

    private Call callOf(NotedCall noted, CallStreams streams) {
        for (Object argument : noted.arguments()) {
            requireNonNull(argument, "An argument cannot be null; use Optional for a missing value");
        }
        MethodSchema method = methodOf(noted);
        byte[] arguments;
        try {
            arguments = method.parameters().encode(noted.arguments(), streams);
        } catch (InvalidValueException e) {
            streams.closeUnstarted();
            throw new IllegalArgumentException(
                    "The arguments of " + nameOf(noted) + " do not fit: " + e.getMessage(), e);
        }
        OutputPort.requireSize(arguments);
        return new Call(id.inCurrentStore(), method, arguments, new Call.Once(streams.caller.newKey(), null, true));
    }

    private MethodSchema methodOf(NotedCall noted) {
        return schema.method(noted.method().getName())
                .orElseThrow(() -> new IllegalArgumentException(nameOf(noted) + " is not a method that can be called"));
    }

    private String nameOf(NotedCall noted) {
        return name + "." + noted.method().getName();
    }

    @Override
    public Optional<UUID> phantomId() {
        return Optional.ofNullable(phantom);
    }

    @Override
    public String toString() {
        return name;
    }
}
