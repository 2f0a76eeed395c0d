package dev.weir.server.http;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import dev.weir.engine.session.Sessions;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.protocol.streams.ProtocolException;
import dev.weir.server.access.SessionTokens;
import dev.weir.server.access.SessionTokens.Access;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Gives the owner of a session a token for it. */
final class TokenHandler {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();
    private static final int BODY_BYTES_MAX = 1024;
    private static final int TTL_SECONDS_DEFAULT = 300;
    private static final int TTL_SECONDS_MAX = 3600;

    private record Wish(Access access, int ttlSeconds) {}

    private final Sessions sessions;
    private final SessionTokens tokens;

    TokenHandler(Sessions sessions, SessionTokens tokens) {
        this.sessions = sessions;
        this.tokens = tokens;
    }

    void handle(RouteRequest request) {
        Exchange exchange = request.exchange();
        if (!exchange.method().equals("POST")) {
            throw Errors.wrongMethod(exchange, List.of("POST"));
        }
        exchange.readBody(BODY_BYTES_MAX, RequestBody.Kind.BYTES, () -> {
            Wish wish = parse(exchange.body());
            // Only the owner of a session that exists gets a description of it.
            exchange.then(sessions.describe(request.session(), false), _ -> answer(request, wish));
        });
    }

    private void answer(RouteRequest request, Wish wish) {
        Instant expiresAt = Instant.now().truncatedTo(ChronoUnit.MILLIS).plusSeconds(wish.ttlSeconds());
        String token = tokens.mint(
                requireNonNull(request.caller()),
                request.rules().tokenScope(request.match()),
                wish.access(),
                expiresAt);
        JsonObject json = new JsonObject().put("token", token).put("expiresAt", expiresAt.toString());
        request.exchange().response().putHeader(Headers.CONTENT_TYPE, MediaTypes.JSON);
        request.exchange().end(200, json.toBuffer().getBytes());
    }

    private static Wish parse(byte[] body) {
        Access access = null;
        int ttlSeconds = TTL_SECONDS_DEFAULT;
        try (JsonParser parser = JSON.createParser(body)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw malformed();
            }
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                switch (name) {
                    case "access" ->
                        access = switch (parser.nextTextValue()) {
                            case "read" -> Access.READ;
                            case "append" -> Access.APPEND;
                            case null, default -> throw malformed();
                        };
                    case "ttlSeconds" -> ttlSeconds = parser.nextIntValue(0);
                    default -> throw malformed();
                }
            }
            if (access == null || ttlSeconds < 1 || ttlSeconds > TTL_SECONDS_MAX || parser.nextToken() != null) {
                throw malformed();
            }
            return new Wish(access, ttlSeconds);
        } catch (IOException e) {
            throw malformed();
        }
    }

    private static ProtocolException malformed() {
        return ProtocolException.malformed(
                "Send a JSON object with access, which is \"read\" or \"append\", and optionally"
                        + " ttlSeconds, a whole number from 1 to " + TTL_SECONDS_MAX + ".");
    }
}
