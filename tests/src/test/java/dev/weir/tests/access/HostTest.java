package dev.weir.tests.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What either port makes of a request's host, its origin and the size of its head. */
@Timeout(120)
class HostTest {
    private static final String APP = "https://app.example.com";
    private static final String GREET = "POST /rooms/a/greet";
    private static final String TYPES = "GET /v1/agent-types";

    private static RoomServer server;
    private static String admin;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        server = new RoomServer(folder, "--allow-host", "proxy.example");
        admin = "Authorization: Bearer " + server.weir().token();
    }

    @AfterAll
    static void stop() {
        server.close();
        assertThat(server.weir().log()).doesNotContain("Exception");
    }

    private static String agents(String line, String... headers) throws IOException {
        return send(server.weir().origin(), line, headers);
    }

    private static String api(String line, String... headers) throws IOException {
        return send(server.weir().apiOrigin(), line, headers);
    }

    private static String send(URI port, String line, String... headers) throws IOException {
        try (Socket socket = new Socket(port.getHost(), port.getPort())) {
            String head = line + " HTTP/1.1\r\n" + String.join("\r\n", headers) + "\r\nConnection: close\r\n\r\n";
            socket.getOutputStream().write(head.getBytes(ISO_8859_1));
            return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
        }
    }

    @Test
    void bothPortsAnswerOnlyToNamesThatTheyKnow() throws IOException {
        for (String host : List.of("localhost:1", "[::1]:1", "rooms.localhost", "rooms.example", "proxy.example:443")) {
            assertThat(agents("GET /openapi.yaml", "Host: " + host)).as(host).startsWith("HTTP/1.1 200");
            assertThat(api(TYPES, "Host: " + host, admin)).as(host).startsWith("HTTP/1.1 200");
        }
        for (String host : List.of("Host: foreign.test", "Host: 127.0.0.1.foreign.test", "Host: a b")) {
            assertThat(List.of(
                            agents("GET /openapi.yaml", host),
                            agents("PUT /v1/stream/a", host),
                            agents("PUT /v1/stream/a", host, "Weir-Forwarded: http"),
                            api("GET /console/", host),
                            api(TYPES, host, admin)))
                    .allSatisfy(answer ->
                            assertThat(answer).startsWith("HTTP/1.1 403").contains("--allow-host"));
        }
        assertThat(api("GET /healthz", "Accept: */*")).startsWith("HTTP/1.1 200");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            localhost:7   | http://localhost:7    | Accept: */*                     | true
            rooms.example | https://rooms.example | Accept: */*                     | true
            127.0.0.1:7   | https://front.example | Sec-Fetch-Site: same-origin     | true
            127.0.0.1:7   | http://front.example  | X-Forwarded-Host: front.example | true
            localhost:7   | https://foreign.test  | Accept: */*                     | false
            localhost:7   | https://foreign.test  | Sec-Fetch-Site: none            | false
            localhost:7   | http://localhost:8    | Accept: */*                     | false
            rooms.example | http://rooms.example  | Sec-Fetch-Site: cross-site      | false
            localhost:7   | null                  | Accept: */*                     | false
            localhost:7   | null                  | Sec-Fetch-Site: same-origin     | false
            """)
    void onlyTheServersOwnPagesWrite(String host, String origin, String other, boolean own) throws IOException {
        String[] headers = {"Host: " + host, "Origin: " + origin, other, admin};
        assertThat(List.of(
                        agents("POST /squares/a/ring", headers),
                        agents("PUT /v1/stream/own", headers),
                        agents("DELETE /v1/stream/own", headers),
                        api("POST /v1/signing-keys", headers)))
                .allSatisfy(answer -> assertThat(answer).startsWith(own ? "HTTP/1.1 20" : "HTTP/1.1 403"));
        assertThat(agents("GET /openapi.yaml", headers)).startsWith("HTTP/1.1 200");
        // An upgrade that passes is refused only for its missing subprotocol.
        assertThat(api("GET /v1/agents/invoke-agent-session", String.join("\r\n", headers), "Upgrade: websocket"))
                .startsWith(own ? "HTTP/1.1 400" : "HTTP/1.1 403");
    }

    @Test
    void headersMayHave64KiBAndMoreIsRefusedWhereAPageCanSeeIt() throws Exception {
        String host = "Host: localhost";
        String origin = "Origin: " + APP;
        String token = "Authorization: Bearer " + server.paddedJwt("ada", 64_000);
        assertThat(agents("PUT /rooms/a/chat/invocations/large", host, token, origin))
                .startsWith("HTTP/1.1 201");
        assertThat(api(TYPES, host, admin, "Cookie: " + "a".repeat(65_000))).startsWith("HTTP/1.1 200");

        String some = "Cookie: " + "a".repeat(66_000);
        String many = "Cookie: " + "a".repeat(1_000_000);
        for (String answer : List.of(agents(GREET, host, some, origin), agents(GREET, host, origin, token, many))) {
            assertThat(answer)
                    .startsWith("HTTP/1.1 431")
                    .contains("64 KiB")
                    .containsIgnoringCase("Access-Control-Allow-Origin: " + APP);
        }
        assertThat(api(TYPES, host, admin, some)).startsWith("HTTP/1.1 431").contains("64 KiB");
        assertThat(agents("GET /" + "a".repeat(5000), host)).contains(" 414 ", "URL is too long");
    }
}
