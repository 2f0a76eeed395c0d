package dev.weir.tests.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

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
import dev.weir.tests.Weir;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Serves the application {@code rooms}, and stands in for the issuer of its users' tokens. */
final class RoomServer implements AutoCloseable {
    static final String ISSUER = "https://id.example.com";
    private static final String AUDIENCE = "rooms";

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ECKey key = new ECKeyGenerator(Curve.P_256).generate();
    private final Weir weir;

    RoomServer(Path folder, String... options) throws IOException, JOSEException {
        Path keys = Files.writeString(folder.resolve("keys.json"), new JWKSet(key).toString());
        List<String> all = new ArrayList<>(
                List.of("--jwt-issuer", ISSUER, "--jwt-audience", AUDIENCE, "--jwt-jwks", keys.toString()));
        all.addAll(List.of(options));
        weir = new Weir(folder, Weir.app("rooms"), all.toArray(String[]::new)).start();
    }

    Weir weir() {
        return weir;
    }

    int port() {
        return weir.origin().getPort();
    }

    /** Each call gives a token that the server has not seen. */
    String jwt(String subject) throws JOSEException {
        return jwt(subject, Instant.now().plusSeconds(3600));
    }

    String jwt(String subject, Instant expiry) throws JOSEException {
        return jwt(subject, expiry, AUDIENCE);
    }

    String jwt(String subject, Instant expiry, String audience) throws JOSEException {
        return jwt(subject, expiry, audience, "");
    }

    /** Returns a token of at least so many characters. */
    String paddedJwt(String subject, int length) throws JOSEException {
        return jwt(subject, Instant.now().plusSeconds(3600), AUDIENCE, "g".repeat(length * 3 / 4));
    }

    private String jwt(String subject, Instant expiry, String audience, String groups) throws JOSEException {
        SignedJWT jwt = new SignedJWT(
                new JWSHeader(JWSAlgorithm.ES256),
                new JWTClaimsSet.Builder()
                        .issuer(ISSUER)
                        .audience(audience)
                        .subject(subject)
                        .claim("groups", groups)
                        .claim("exp", expiry.getEpochSecond())
                        .build());
        jwt.sign(new ECDSASigner(key));
        return jwt.serialize();
    }

    /** Sends a JSON body unless it is empty, a bearer token unless it is null, and headers as names and values. */
    HttpResponse<String> send(String method, String target, String token, String body, String... headers)
            throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(weir.origin() + target))
                .method(method, BodyPublishers.ofString(body));
        if (token != null) {
            request.header("Authorization", "Bearer " + token);
        }
        if (!body.isEmpty()) {
            request.header("Content-Type", "application/json");
        }
        if (headers.length > 0) {
            request.headers(headers);
        }
        return client.send(request.build(), BodyHandlers.ofString());
    }

    int status(String method, String target, String token, String body, String... headers)
            throws IOException, InterruptedException {
        return send(method, target, token, body, headers).statusCode();
    }

    String mint(String session, String jwt, String access, int ttlSeconds) throws IOException, InterruptedException {
        HttpResponse<String> response = send(
                "POST", session + "/tokens", jwt, "{\"access\":\"" + access + "\",\"ttlSeconds\":" + ttlSeconds + "}");
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return new JsonObject(response.body()).getString("token");
    }

    /** Sends a request's head as it is, which a client library would refuse to do, and returns the whole response. */
    String sendRaw(String methodAndTarget, String headerLines) throws IOException {
        try (Socket socket = new Socket(InetAddress.ofLiteral("127.0.0.1"), port())) {
            String head =
                    methodAndTarget + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n" + headerLines + "\r\n";
            socket.getOutputStream().write(head.getBytes(ISO_8859_1));
            return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
        }
    }

    static String header(HttpResponse<?> response, String name) {
        return response.headers().firstValue(name).orElse(null);
    }

    @Override
    public void close() {
        client.shutdownNow();
        weir.close();
    }
}
