package dev.weir.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import dev.weir.client.wire.ApiException;
import dev.weir.client.wire.Endpoint;
import dev.weir.client.wire.SessionSocket;
import dev.weir.protocol.session.Frame;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Runs {@code weir serve} with the application {@code support}, and stands in for the issuer of its users' tokens. */
final class SupportServer implements AutoCloseable {
    static final String NAMED = "named-0123456789abcdef";
    static final String UNNAMED = "unnamed-0123456789abcdef";
    static final String OTHER_TYPE = "other-0123456789abcdef";
    static final String ISSUER = "https://id.example.com";
    static final String SECOND_ISSUER = "https://partner.example.com";

    final Weir weir;
    final Shell shell;
    private final ECKey key = new ECKeyGenerator(Curve.P_256).generate();

    SupportServer(Path folder) throws IOException, JOSEException {
        Path keys = Files.writeString(folder.resolve("keys.json"), new JWKSet(key).toString());
        Path tokens = Files.writeString(folder.resolve("tokens"), """
                named %s Kiosk Lounge Inbox Team Customer
                unnamed %s
                other %s Other
                """.formatted(NAMED, UNNAMED, OTHER_TYPE));
        weir = Weir.serving(
                        folder,
                        "--client-tokens",
                        tokens.toString(),
                        "--jwt-issuer",
                        ISSUER,
                        "--jwt-audience",
                        "support",
                        "--jwt-jwks",
                        keys.toString(),
                        "--jwt-issuer",
                        SECOND_ISSUER,
                        "--jwt-audience",
                        "support",
                        "--jwt-jwks",
                        keys.toString())
                .start();
        shell = new Shell(folder, weir);
    }

    SupportServer deploySupport() throws IOException {
        shell.run("./weir deploy " + Weir.app("support") + " --yes").expect(0);
        return this;
    }

    /** Takes further claims as names and values. */
    String jwt(String subject, Object... claims) {
        JWTClaimsSet.Builder all = new JWTClaimsSet.Builder()
                .issuer(ISSUER)
                .audience("support")
                .subject(subject)
                .jwtID(UUID.randomUUID().toString())
                .claim("exp", Instant.now().plusSeconds(3600).getEpochSecond());
        for (int i = 0; i < claims.length; i += 2) {
            all.claim((String) claims[i], claims[i + 1]);
        }
        try {
            SignedJWT jwt = new SignedJWT(new JWSHeader(JWSAlgorithm.ES256), all.build());
            jwt.sign(new ECDSASigner(key));
            return jwt.serialize();
        } catch (JOSEException e) {
            throw new AssertionError(e);
        }
    }

    /** The token may be null. */
    Request request(String token, String method, String path) {
        Request request = weir.request(method, path);
        return token == null ? request : request.header("Authorization", "Bearer " + token);
    }

    /** Returns a request that forks a slot after some items. */
    Request fork(String token, String slot, String name, int items) {
        return request(token, "PUT", slot.replace("/invocations/", "/forks/" + name + "/invocations/"))
                .header("Stream-Forked-From", slot)
                .header("Stream-Fork-Offset", -1)
                .header("Stream-Fork-Sub-Offset", items);
    }

    RestCall rest(String token, String type, String name) {
        return RestCall.account(weir, name)
                .with("appName", "support")
                .with("agentTypeName", type)
                .as(token);
    }

    /** Starts a call over the WebSocket, and returns the messages up to its last. A refused upgrade gives just its status. */
    List<JsonObject> overSocket(String token, String type, String name, String method, Object... arguments)
            throws IOException {
        JsonObject selector = JsonObject.of(
                "application",
                "support",
                "environment",
                "local",
                "agentType",
                type,
                "method",
                method,
                "constructorParameters",
                RestCall.fields(RestCall.tagged("string", name)));
        JsonObject start = JsonObject.of(
                "version",
                1,
                "type",
                "invocationStart",
                "attemptId",
                UUID.randomUUID().toString(),
                "idempotencyKey",
                UUID.randomUUID().toString(),
                "config",
                JsonArray.of(),
                "selector",
                selector,
                "methodParameters",
                RestCall.fields(arguments));
        try (SessionSocket socket =
                SessionSocket.connect(new Endpoint(weir.apiOrigin(), token == null ? "none" : token))) {
            socket.send(new Frame(true, start.toBuffer().getBytes()));
            List<JsonObject> messages = new ArrayList<>();
            do {
                messages.add(new JsonObject(new String(socket.receive().bytes(), UTF_8)));
            } while (!messages.getLast().getString("type").matches("invocationRejected|invocationFinished"));
            return messages;
        } catch (ApiException e) {
            return List.of(JsonObject.of("status", e.status()));
        }
    }

    /** Returns the agents whose names hold a text. */
    JsonArray agents(String text) {
        return weir.api("GET", "/v1/agents?search=" + text)
                .send()
                .expect(200)
                .object()
                .getJsonArray("agents");
    }

    @Override
    public void close() {
        shell.close();
        weir.close();
    }
}
