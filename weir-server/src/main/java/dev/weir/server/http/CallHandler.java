package dev.weir.server.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.weir.api.Binary;
import dev.weir.engine.agent.AgentId;
import dev.weir.engine.session.Calls;
import dev.weir.protocol.streams.Ending;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.schema.Binding;
import dev.weir.schema.PlainJson;
import dev.weir.schema.SchemaGraph;
import dev.weir.schema.SchemaType;
import dev.weir.schema.agent.MethodSchema;
import dev.weir.server.routes.RequestException;
import dev.weir.server.routes.Route;
import java.util.Arrays;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Endpoints of methods without streams. */
final class CallHandler {
    private static final byte[] NONE = "null".getBytes(US_ASCII);
    private static final byte[] SOME = "{\"$some\":".getBytes(US_ASCII);
    private static final byte[] OK = "{\"ok\":".getBytes(US_ASCII);
    private static final byte[] ERR = "{\"err\":".getBytes(US_ASCII);
    private static final Binding BINARY = Binding.of(Binary.class);

    private final Calls calls;
    private final HttpLimits limits;

    CallHandler(Calls calls, HttpLimits limits) {
        this.calls = calls;
        this.limits = limits;
    }

    void handle(RouteRequest request) {
        Exchange exchange = request.exchange();
        MethodSchema method = request.route().method();
        String key = exchange.oneHeader(Headers.IDEMPOTENCY_KEY);
        request.readArguments(limits, arguments -> {
            AgentId agent = key == null && request.agent().type().isEphemeral()
                    ? request.agent()
                            .forInvocation(exchange.draw(() -> UUID.randomUUID().toString()))
                    : request.agent();
            CompletableFuture<Calls.Outcome> call =
                    calls.call(agent, method, arguments, key, request.principal(), exchange.traceparent());
            exchange.whenOver(() -> call.cancel(false));
            exchange.then(call, outcome -> answer(exchange, request.route(), outcome));
        });
    }

    private static void answer(Exchange exchange, Route route, Calls.Outcome outcome) {
        Ending ending = outcome.ending();
        if (ending.isRefusal()) {
            throw RequestException.ofAgent(ending);
        }
        if (ending.isAbrupt()) {
            throw new RequestException(
                    500,
                    "INTERNAL_AGENT_EXECUTION_FAILED",
                    ending.isFailure()
                            ? ending.describe(false)
                            : "The method failed: a stream that it read was cancelled");
        }
        Binding result = route.method().result();
        exchange.response().putHeader(Headers.CACHE_CONTROL, Headers.NO_STORE);
        if (result == null || outcome.value() == null) {
            exchange.end(204);
        } else {
            answer(exchange, route, result.type(), outcome.value());
        }
    }

    /** The engine wrote the JSON, compactly, so the wrappers of options and results are known to the byte. */
    private static void answer(Exchange exchange, Route route, @Nullable SchemaType type, byte[] json) {
        SchemaGraph graph = requireNonNull(route.method().result()).graph();
        switch (type == null ? null : graph.resolve(type)) {
            case null -> exchange.end(204);
            case SchemaType.OptionType _ when Arrays.equals(json, NONE) -> exchange.end(404);
            case SchemaType.OptionType option
            when graph.resolve(option.inner()) instanceof SchemaType.OptionType && startsWith(json, SOME) ->
                answer(exchange, route, option.inner(), inside(json, SOME));
            case SchemaType.OptionType option -> answer(exchange, route, option.inner(), json);
            case SchemaType.ResultType result
            when startsWith(json, OK) -> answer(exchange, route, result.ok(), inside(json, OK));
            case SchemaType.ResultType _
            when startsWith(json, ERR) -> send(exchange, route.errors().errStatus(), inside(json, ERR));
            case SchemaType.BinaryType binary -> sendBytes(exchange, binary, json);
            default -> send(exchange, 200, json);
        }
    }

    private static boolean startsWith(byte[] json, byte[] prefix) {
        return Arrays.mismatch(json, prefix) == prefix.length;
    }

    private static byte[] inside(byte[] json, byte[] prefix) {
        return Arrays.copyOfRange(json, prefix.length, json.length - 1);
    }

    /** Any MIME type may have come from a caller, so a browser runs only those that the method's author has listed. */
    private static void sendBytes(Exchange exchange, SchemaType.BinaryType type, byte[] json) {
        if (type.mimeTypes().isEmpty()) {
            exchange.response().putHeader(Headers.CONTENT_SECURITY_POLICY, Headers.INERT);
            ReadHandler.refuseUseAsCode(
                    exchange, "This result is not served as code. Name its type with @Restrict.MimeTypes.");
        }
        exchange.offLoop(() -> (Binary) PlainJson.decode(BINARY, json, 0, json.length), value -> {
            exchange.response().putHeader(Headers.CONTENT_TYPE, value.mimeType().orElse(MediaTypes.BYTES));
            exchange.end(200, value.bytes());
        });
    }

    private static void send(Exchange exchange, int status, byte[] json) {
        exchange.response().putHeader(Headers.CONTENT_TYPE, MediaTypes.JSON);
        exchange.end(status, json);
    }
}
