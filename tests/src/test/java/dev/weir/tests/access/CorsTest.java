package dev.weir.tests.access;

import static dev.weir.tests.access.RoomServer.header;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class CorsTest {
    private static final String APP = "https://app.example.com";
    private static final String LOCAL = "http://localhost:3000";
    private static final String ALLOW_ORIGIN = "Access-Control-Allow-Origin";
    private static final String SLOT = "/rooms/a/chat/invocations/s/streams/input";

    private static RoomServer server;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        server = new RoomServer(folder, "--stream-cors", "https://other.example.com," + LOCAL);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void aPreflightNeedsNoTokenAndAllowsTheProtocolAndTheRoutesHeaders() throws Exception {
        HttpResponse<String> slot = preflight(SLOT, "PUT", APP);
        assertThat(slot.statusCode()).isEqualTo(204);
        assertThat(header(slot, ALLOW_ORIGIN)).isEqualTo(APP);
        assertThat(header(slot, "Vary")).isEqualTo("Origin");
        assertThat(list(slot, "Access-Control-Allow-Methods")).contains("get", "head", "put", "post", "delete");
        assertThat(list(slot, "Access-Control-Allow-Headers"))
                .contains(
                        "authorization",
                        "content-type",
                        "idempotency-key",
                        "if-none-match",
                        "last-event-id",
                        "producer-epoch",
                        "producer-id",
                        "producer-seq",
                        "stream-closed",
                        "stream-expires-at",
                        "stream-fork-offset",
                        "stream-fork-sub-offset",
                        "stream-forked-from",
                        "stream-seq",
                        "stream-ttl",
                        "traceparent",
                        "tracestate",
                        "baggage")
                .doesNotContain("x-tone");

        HttpResponse<String> call = preflight("/rooms/a/greet", "POST", APP);
        assertThat(list(call, "Access-Control-Allow-Methods")).containsExactly("post");
        assertThat(list(call, "Access-Control-Allow-Headers")).contains("x-tone");
    }

    @Test
    void anEndpointAddsToItsMountsOriginsAndOthersGetNothing() throws Exception {
        assertThat(header(preflight("/rooms/a/greet", "POST", LOCAL), ALLOW_ORIGIN))
                .isEqualTo(LOCAL);
        assertThat(header(preflight("/squares/a/ring", "POST", APP), ALLOW_ORIGIN))
                .isNull();
        for (String origin :
                List.of(LOCAL, "null", "*", APP + ".example.org", APP + ":8443", "http://app.example.com")) {
            assertThat(header(preflight(SLOT, "PUT", origin), ALLOW_ORIGIN)).isNull();
            assertThat(header(server.send("GET", SLOT, null, "", "Origin", origin), ALLOW_ORIGIN))
                    .isNull();
        }
    }

    @Test
    void aPageSeesErrorsAndEveryHeaderOfTheProtocol() throws Exception {
        String jwt = server.jwt("ada");
        List<HttpResponse<String>> responses = List.of(
                server.send("PUT", SLOT, jwt, "", "Origin", APP, "Stream-TTL", "600"),
                server.send(
                        "POST",
                        SLOT,
                        jwt,
                        "[\"a\"]",
                        "Origin",
                        APP,
                        "Producer-Id",
                        "p",
                        "Producer-Epoch",
                        "0",
                        "Producer-Seq",
                        "0"),
                server.send(
                        "POST",
                        SLOT,
                        jwt,
                        "[\"a\"]",
                        "Origin",
                        APP,
                        "Producer-Id",
                        "p",
                        "Producer-Epoch",
                        "0",
                        "Producer-Seq",
                        "5"),
                server.send("GET", SLOT + "?offset=-1&live=long-poll", jwt, "", "Origin", APP),
                server.send("GET", SLOT, null, "", "Origin", APP),
                server.send("GET", SLOT + "x", jwt, "", "Origin", APP),
                server.send("GET", "/rooms/a/chat/invocations/no%20id", jwt, "", "Origin", APP),
                server.send("GET", "/rooms/a/greet", jwt, "", "Origin", APP));
        assertThat(responses)
                .extracting(HttpResponse::statusCode)
                .containsExactly(201, 200, 409, 200, 401, 404, 400, 405);
        for (HttpResponse<String> response : responses) {
            assertThat(header(response, ALLOW_ORIGIN)).isEqualTo(APP);
            assertThat(header(response, "Access-Control-Allow-Credentials")).isEqualTo("true");
            assertThat(header(response, "Vary")).isEqualTo("Origin");
            assertThat(list(response, "Access-Control-Expose-Headers"))
                    .containsAll(response.headers().map().keySet().stream()
                            .map(name -> name.toLowerCase(Locale.ROOT))
                            .filter(name -> name.matches("(stream|producer)-.*|etag|location|allow|www-authenticate"))
                            .toList());
        }
    }

    @Test
    void anyOriginComesWithoutCredentials() throws Exception {
        for (HttpResponse<String> response : List.of(
                preflight("/squares/a/echo", "PUT", APP),
                server.send("PUT", "/squares/a/echo", null, "", "Origin", APP))) {
            assertThat(header(response, ALLOW_ORIGIN)).isEqualTo("*");
            assertThat(header(response, "Access-Control-Allow-Credentials")).isNull();
        }
    }

    @Test
    void plainStreamsListTheirHeadersToAllAndAllowOnlyTheirOrigins() throws Exception {
        HttpResponse<String> foreign = preflight("/v1/stream/a", "GET", "https://example.com");
        assertThat(foreign.statusCode()).isEqualTo(204);
        assertThat(list(foreign, "Access-Control-Allow-Headers")).contains("if-none-match");
        assertThat(header(foreign, ALLOW_ORIGIN)).isNull();
        assertThat(header(preflight("/v1/stream/a", "GET", LOCAL), ALLOW_ORIGIN))
                .isEqualTo(LOCAL);
        assertThat(header(server.send("PUT", "/v1/stream/a", null, "", "Origin", LOCAL), ALLOW_ORIGIN))
                .isEqualTo(LOCAL);
    }

    @Test
    void aForeignPageCannotWriteWithoutAPreflight() throws Exception {
        assertThat(server.status("POST", "/squares/b/ring", null, "", "Origin", APP, "Sec-Fetch-Site", "cross-site"))
                .isEqualTo(403);
        assertThat(server.status("POST", "/v1/stream/b", null, "1", "Origin", APP, "Sec-Fetch-Site", "same-site"))
                .isEqualTo(403);
        assertThat(server.send("POST", "/squares/b/ring", null, "", "Origin", APP, "Sec-Fetch-Site", "same-origin")
                        .body())
                .isEqualTo("1");
        assertThat(server.status(
                        "POST",
                        SLOT.replace("/a/", "/b/"),
                        server.jwt("ada"),
                        "[\"a\"]",
                        "Origin",
                        APP,
                        "Sec-Fetch-Site",
                        "cross-site"))
                .isEqualTo(204);
    }

    @Test
    void storedContentIsNotServedToBeRun() throws Exception {
        assertThat(server.status("PUT", "/v1/stream/page", null, "", "Content-Type", "text/html"))
                .isEqualTo(201);
        HttpResponse<String> page = server.send("GET", "/v1/stream/page", null, "");
        assertThat(header(page, "X-Content-Type-Options")).isEqualTo("nosniff");
        assertThat(header(page, "Cross-Origin-Resource-Policy")).isEqualTo("same-origin");
        assertThat(header(page, "Content-Security-Policy")).isEqualTo("default-src 'none'; sandbox");
        assertThat(server.status("GET", "/v1/stream/page", null, "", "Sec-Fetch-Dest", "script"))
                .isEqualTo(403);
    }

    private static HttpResponse<String> preflight(String path, String method, String origin) throws Exception {
        return server.send("OPTIONS", path, null, "", "Origin", origin, "Access-Control-Request-Method", method);
    }

    private static List<String> list(HttpResponse<String> response, String name) {
        return List.of(header(response, name).toLowerCase(Locale.ROOT).split(", "));
    }
}
