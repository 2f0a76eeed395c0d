package dev.weir.server.api;

import dev.weir.engine.Engine;
import dev.weir.engine.agent.AgentId;
import dev.weir.engine.session.Call;
import dev.weir.engine.session.Calls;
import dev.weir.engine.session.Schedule;
import dev.weir.protocol.session.ConfigEntry;
import dev.weir.protocol.session.SessionException;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.schema.InvalidValueException;
import dev.weir.schema.agent.MethodSchema;
import dev.weir.schema.agent.Parameters;
import dev.weir.schema.tagged.Tagged;
import dev.weir.schema.tagged.TaggedException;
import dev.weir.server.http.Exchange;
import dev.weir.server.http.HttpLimits;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Creates agents, and awaits, triggers or schedules their methods. */
final class AgentHandler {
    private final Calls calls;
    private final Schedule schedule;
    private final Targets targets;
    private final HttpLimits limits;

    /** An agent, with a configuration that is not checked yet. */
    private record Named(ApiCaller caller, AgentId agent, List<ConfigEntry> config) {}

    private record Order(
            Named named,
            MethodSchema method,
            byte[] arguments,
            Call.Once key,
            boolean awaits,
            @Nullable Long startMillis) {}

    AgentHandler(Engine engine, Targets targets, HttpLimits limits) {
        this.calls = engine.calls();
        this.schedule = engine.schedule();
        this.targets = targets;
        this.limits = limits;
    }

    void create(Exchange exchange, ApiCaller caller) {
        read(
                exchange,
                () -> named(caller, AgentRequest.toCreate(exchange.body())),
                named -> configure(
                        exchange,
                        named,
                        agent -> exchange.then(calls.create(agent), _ -> ok(exchange, Answers.created(agent)))));
    }

    void invoke(Exchange exchange, ApiCaller caller) {
        String headerKey = exchange.oneHeader("Idempotency-Key");
        Supplier<String> otherKey = () -> headerKey != null
                ? headerKey
                : exchange.draw(() -> UUID.randomUUID().toString());
        read(
                exchange,
                () -> order(caller, AgentRequest.toInvoke(exchange.body()), otherKey),
                order -> configure(exchange, order.named(), agent -> start(exchange, caller, order, agent)));
    }

    private <T> void read(Exchange exchange, Supplier<T> reading, Consumer<T> next) {
        Supplier<T> inRestTerms = () -> {
            try {
                return reading.get();
            } catch (SessionException e) {
                throw RestErrors.of(e, RestErrors.ILL_TYPED);
            }
        };
        exchange.readBody(limits.bodyBytesMax(), () -> exchange.digestBody(inRestTerms, next));
    }

    private Named named(ApiCaller caller, AgentRequest request) {
        AgentId agent = targets.agent(
                caller,
                request.application(),
                request.environment(),
                request.agentType(),
                request.constructorParameters(),
                request.phantom(),
                List.of());
        List<ConfigEntry> config = request.config();
        caller.requireMaySet(agent.type(), config);
        return new Named(caller, agent, config);
    }

    private Order order(ApiCaller caller, AgentRequest request, Supplier<String> otherKey) {
        Named named = named(caller, request);
        MethodSchema method = targets.method(caller, named.agent().type(), request.method());
        if (method.hasStreams()) {
            throw RestErrors.illTyped(method.name() + " has streams, which a REST call cannot carry. Invoke it over the"
                    + " WebSocket at /v1/agents/invoke-agent-session.");
        }
        String key = Objects.requireNonNullElseGet(request.idempotencyKey(), otherKey);
        return new Order(
                named,
                method,
                arguments(method, request.methodParameters()),
                new Call.Once(key, caller.principal(), true),
                request.awaits(),
                request.startMillis());
    }

    /** Equal values give equal bytes, which a retry under the same key is compared by. */
    private static byte[] arguments(MethodSchema method, byte[] tagged) {
        Parameters parameters = method.parameters();
        try {
            return parameters.encode(parameters.decode(Tagged.toPlain(parameters.graph(), tagged, null)));
        } catch (TaggedException | InvalidValueException e) {
            throw RestErrors.illTyped("The parameters do not fit " + method.name() + ": " + e.getMessage());
        }
    }

    /** The check waits for the application's own code, so it leaves the event loop. */
    private static void configure(Exchange exchange, Named named, Consumer<AgentId> next) {
        if (named.config().isEmpty()) {
            next.accept(named.agent());
            return;
        }
        exchange.offLoop(
                () -> {
                    try {
                        return Targets.configured(named.caller(), named.agent(), named.config());
                    } catch (SessionException e) {
                        throw RestErrors.of(e, RestErrors.INVALID);
                    }
                },
                next);
    }

    private void start(Exchange exchange, ApiCaller caller, Order order, AgentId agent) {
        Call call = new Call(agent, order.method(), order.arguments(), order.key(), exchange.traceparent());
        Consumer<Throwable> refuse = failure -> exchange.fail(RestErrors.ofEngine(failure));
        Consumer<Object> acknowledge = _ -> ok(exchange, Answers.accepted(call));
        Long startMillis = order.startMillis();
        if (order.awaits()) {
            CompletableFuture<Calls.Outcome> outcome = calls.call(
                    call.agent(),
                    call.method(),
                    call.arguments(),
                    order.key().text(),
                    order.key().principal(),
                    call.traceparent());
            exchange.whenOver(() -> outcome.cancel(false));
            exchange.then(outcome, ended -> answer(exchange, caller, call, ended), refuse);
        } else if (startMillis == null) {
            exchange.then(calls.accept(call), acknowledge::accept, refuse);
        } else {
            // The agent is created now, or an earlier call would create it without this request's configuration.
            exchange.then(
                    calls.create(agent),
                    _ -> exchange.then(schedule.add(call, startMillis), acknowledge::accept, refuse));
        }
    }

    private static void answer(Exchange exchange, ApiCaller caller, Call call, Calls.Outcome outcome) {
        byte[] value = outcome.value();
        if (outcome.ending().isRefusal()) {
            throw RestErrors.ofRefusal(outcome.ending());
        } else if (outcome.ending().isAbrupt()) {
            exchange.answer(500, MediaTypes.JSON, Answers.failed(outcome.ending(), caller.admin()));
        } else {
            exchange.digest(
                    value == null ? 0 : value.length, () -> Answers.completed(call, value), json -> ok(exchange, json));
        }
    }

    private static void ok(Exchange exchange, byte[] json) {
        exchange.answer(200, MediaTypes.JSON, json);
    }
}
