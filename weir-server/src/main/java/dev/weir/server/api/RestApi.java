package dev.weir.server.api;

import dev.weir.engine.Engine;
import dev.weir.protocol.session.SessionException;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.server.http.Exchange;
import dev.weir.server.http.Exchanges;
import dev.weir.server.http.HttpLimits;
import io.vertx.core.http.HttpServerRequest;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sends the REST requests to their handlers, once their token has passed. */
public final class RestApi implements ApiRoute {
    private static final Pattern INVOCATION =
            Pattern.compile("/v1/components/([^/]+)/workers/([^/]+)/invocations/([^/]+)");

    private final Targets targets;
    private final ApiAccess access;
    private final Exchanges exchanges;
    private final AgentHandler agents;
    private final CancelHandler cancels;

    private record Resource(String method, BiConsumer<Exchange, ApiCaller> handler) {}

    public RestApi(Engine engine, Targets targets, ApiAccess access, Exchanges exchanges, HttpLimits limits) {
        this.targets = targets;
        this.access = access;
        this.exchanges = exchanges;
        this.agents = new AgentHandler(engine, targets, limits);
        this.cancels = new CancelHandler(engine.schedule(), engine.interventions(), targets);
    }

    @Override
    public boolean handle(HttpServerRequest request) {
        Resource resource = resourceAt(String.valueOf(request.path()));
        if (resource == null) {
            return false;
        }
        Exchange exchange = exchanges.begin(request);
        exchange.guard(() -> {
            ApiCaller caller = access.authenticate(request);
            if (caller == null) {
                throw ApiAccess.unauthorized(request);
            }
            exchange.requireMethod(resource.method());
            try {
                resource.handler().accept(exchange, caller);
            } catch (SessionException e) {
                throw RestErrors.of(e, RestErrors.INVALID);
            }
        });
        return true;
    }

    private @Nullable Resource resourceAt(String path) {
        return switch (path) {
            case "/v1/agents/create-agent" -> new Resource("POST", agents::create);
            case "/v1/agents/invoke-agent" -> new Resource("POST", agents::invoke);
            case "/v1/agent-types" -> new Resource("GET", this::listTypes);
            default -> {
                Matcher parts = INVOCATION.matcher(path);
                yield parts.matches()
                        ? new Resource(
                                "DELETE",
                                (exchange, caller) -> cancels.cancel(
                                        exchange, caller, parts.group(1), parts.group(2), parts.group(3)))
                        : null;
            }
        };
    }

    private void listTypes(Exchange exchange, ApiCaller caller) {
        exchange.offLoop(
                () -> Answers.types(targets.types(caller)), json -> exchange.answer(200, MediaTypes.JSON, json));
    }
}
