package dev.weir.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.core.Owner;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.retention.Interventions;
import dev.weir.engine.session.Call;
import dev.weir.engine.session.Schedule;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.server.access.Denials;
import dev.weir.server.http.Exchange;
import dev.weir.server.routes.RequestException;
import java.net.URLDecoder;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Cancels a call that has not started, which is named by what the answer to its request held. */
final class CancelHandler {
    private final Schedule schedule;
    private final Interventions interventions;
    private final Targets targets;

    CancelHandler(Schedule schedule, Interventions interventions, Targets targets) {
        this.interventions = interventions;
        this.schedule = schedule;
        this.targets = targets;
    }

    /** Takes the segments of the path as they were sent. */
    void cancel(Exchange exchange, ApiCaller caller, String component, String agent, String key) {
        if (caller.equals(ApiCaller.DEVELOPMENT)) {
            throw Denials.forbidden("The development token cannot cancel. Schedule and cancel with another token.");
        }
        AgentType neighbour = targets.types(caller).stream()
                .filter(type -> Answers.componentId(type).equalsIgnoreCase(component))
                .findFirst()
                .orElseThrow(() -> new RequestException(
                        404,
                        "COMPONENT_NOT_FOUND",
                        "No component has this id. Use the agentId that the call was answered with."));
        String name = decode(agent);
        AgentType type = targets.type(caller, neighbour.qualify(name.split("\\(", 2)[0]));
        Owner owner = Owner.named(Objects.requireNonNullElse(AgentNames.stored(type, name), type.qualify(name)));
        Call.Once once = new Call.Once(decode(key), caller.principal(), true);
        exchange.then(
                schedule.cancel(owner, once)
                        .thenCompose(dropped -> dropped
                                ? CompletableFuture.completedFuture(true)
                                : interventions.withdraw(owner, once)),
                cancelled -> exchange.answer(200, MediaTypes.JSON, Answers.cancelled(cancelled)));
    }

    private static String decode(String segment) {
        try {
            return URLDecoder.decode(segment.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException _) {
            throw RestErrors.invalid("The path has a malformed escape. Write % as %25.");
        }
    }
}
