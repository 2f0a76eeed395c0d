package dev.weir.tests;

import static dev.weir.tests.Refusals.envelope;
import static dev.weir.tests.RestCall.fields;
import static dev.weir.tests.RestCall.tagged;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.client.wire.Endpoint;
import dev.weir.client.wire.SessionSocket;
import dev.weir.client.wire.SocketClosedException;
import dev.weir.protocol.session.ClientMessage;
import dev.weir.protocol.session.ConfigEntry;
import dev.weir.protocol.session.ErrorCode;
import dev.weir.protocol.session.Selector;
import dev.weir.protocol.session.ServerMessage;
import dev.weir.protocol.session.SessionCodec;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApiTokenTest {
    private static final String DEVELOPMENT = "5c832d93-ff85-4a8f-9803-513950fdfdb1";
    private static final String BILLING = "billing-0123456789abcdef";
    private static final String ROTATED = "rotated-0123456789abcdef";
    private static final String QUOTES = "quotes-0123456789abcdef";
    private static final String TYPES = "/v1/agent-types";

    /** As an editor on Windows saves it. A service may be named admin without being that. */
    private static final String LINES = "\uFEFF# Services\r\n\r\nbilling\t" + BILLING + "\r\nbilling " + ROTATED
            + "  # from May\r\n  admin " + QUOTES + " Quote\r\n";

    private static Path tokens;
    private static Weir weir;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        tokens = Files.writeString(folder.resolve("tokens"), LINES);
        weir = new Weir(folder, Weir.app("bank"), "--dev-token", "--client-tokens", tokens.toString()).start();
    }

    @AfterAll
    static void stop() {
        weir.close();
        assertThat(weir.log()).doesNotContain(weir.token(), BILLING, ROTATED, QUOTES);
    }

    private static RestCall account(String name) {
        return RestCall.account(weir, name);
    }

    private static Reply list(Weir server, String token) {
        return RestCall.request(server, token, "GET", TYPES).send();
    }

    @Test
    void everyRouteButHealthNeedsAToken() {
        JsonObject scheduled = account("open")
                .deposit(1)
                .at(Instant.parse("2999-01-01T00:00:00Z"))
                .answer();
        for (String token :
                new String[] {null, "wrong", weir.token() + "x", weir.token().substring(1)}) {
            for (Reply reply : List.of(
                    account("open").as(token).create(),
                    account("open").as(token).deposit(1).send(),
                    RestCall.cancel(weir, token, scheduled),
                    list(weir, token))) {
                assertThat(envelope(reply, 401, "AUTH_UNAUTHORIZED")).doesNotContain(weir.token());
                assertThat(reply.header("WWW-Authenticate")).startsWith("Bearer");
            }
        }
        RestCall.request(weir, null, "GET", "/healthz").send().expect(200);
        RestCall.request(weir, null, "GET", TYPES)
                .header("Authorization", "bearer " + weir.token())
                .send()
                .expect(200);
        assertThat(account("open").deposit(0).result()).isEqualTo("0");
    }

    @Test
    void aServiceSeesAndInvokesOnlyItsTypes() {
        assertThat(list(weir, QUOTES).expect(200).object().getJsonArray("agentTypes"))
                .extracting(type -> ((JsonObject) type).getString("name"))
                .containsExactly("Quote");
        assertThat(RestCall.quote(weir).as(QUOTES).method("rate").result()).isEqualTo(2);
        envelope(account("closed").as(QUOTES).create(), 403, "AUTH_FORBIDDEN");
        envelope(account("closed").as(QUOTES).deposit(1).send(), 403, "AUTH_FORBIDDEN");
        envelope(account("closed").as(QUOTES).with("agentTypeName", "Absent").create(), 403, "AUTH_FORBIDDEN");
    }

    @Test
    void keysBelongToTheNameAndNotToItsToken() {
        assertThat(Stream.of(weir.token(), DEVELOPMENT, BILLING, ROTATED, weir.token())
                        .map(token ->
                                account("keys").as(token).deposit(1).key("k").result()))
                .containsExactly("1", "2", "3", "3", "1");

        JsonObject scheduled = account("keys")
                .as(BILLING)
                .deposit(1)
                .at(Instant.parse("2999-01-01T00:00:00Z"))
                .answer();
        assertThat(RestCall.cancel(weir, weir.token(), scheduled).text()).contains("false");
        envelope(RestCall.cancel(weir, QUOTES, scheduled), 403, "AUTH_FORBIDDEN");
        envelope(RestCall.cancel(weir, DEVELOPMENT, scheduled), 403, "AUTH_FORBIDDEN");
        assertThat(RestCall.cancel(weir, ROTATED, scheduled).text()).contains("true");
    }

    @Test
    void onlyTheAdminMayNameAUser() {
        JsonObject user = fields(tagged("string", "https://issuer.example"), tagged("string", "user-1"));
        JsonObject users = tagged("list", JsonObject.of("elements", JsonArray.of(user)));
        assertThat(account("users").method("greet", user).result()).isEqualTo("Hello, user-1");
        assertThat(account("users").method("count", users).result()).isEqualTo(1);
        for (String token : List.of(BILLING, DEVELOPMENT)) {
            envelope(account("users").as(token).method("greet", user).send(), 403, "AUTH_FORBIDDEN");
            envelope(account("users").as(token).method("count", users).send(), 403, "AUTH_FORBIDDEN");
        }
    }

    @Test
    void theDevelopmentTokenIsForThisMachineAlone() throws IOException {
        assertThat(statusWithDevelopmentToken("Host: localhost:9881")).contains(" 200 ");
        assertThat(statusWithDevelopmentToken("Host: localhost.example.com")).contains(" 401 ");
        assertThat(statusWithDevelopmentToken("Host: localhost\r\nX-Forwarded-For: 192.0.2.1"))
                .contains(" 401 ");
    }

    private static String statusWithDevelopmentToken(String headers) throws IOException {
        try (Socket socket =
                new Socket(weir.apiOrigin().getHost(), weir.apiOrigin().getPort())) {
            socket.getOutputStream()
                    .write(("GET " + TYPES + " HTTP/1.1\r\n" + headers + "\r\nAuthorization: Bearer " + DEVELOPMENT
                                    + "\r\n\r\n")
                            .getBytes(US_ASCII));
            return new String(socket.getInputStream().readNBytes(13), US_ASCII);
        }
    }

    @Test
    void aRevokedTokenStopsWorkingEvenIfTheEditIsWrong() throws IOException {
        try {
            Files.writeString(tokens, "billing " + ROTATED + "\n" + QUOTES + "\n");
            Await.until(() ->
                    list(weir, BILLING).status() == 401 && list(weir, ROTATED).status() == 200);
            assertThat(weir.log()).contains("line 2 is not NAME TOKEN");

            Files.delete(tokens);
            Await.until(() -> list(weir, ROTATED).status() == 401);
            list(weir, weir.token()).expect(200);
        } finally {
            Files.writeString(tokens, LINES);
            Await.until(() -> list(weir, QUOTES).status() == 200);
        }
    }

    @Test
    void onlyTheAdminSetsWhatIsNotMarkedInATypeWithSecrets() throws IOException {
        for (String token : List.of(BILLING, DEVELOPMENT)) {
            RestCall call = account("unmarked").as(token).config("fee.cents", 1).config("fee.currency", "SEK");
            assertThat(envelope(call.create(), 403, "AUTH_FORBIDDEN")).contains("fee.currency", "@ClientSettable");
            envelope(call.method("fee").send(), 403, "AUTH_FORBIDDEN");
        }
        try (SessionSocket socket = connect(BILLING)) {
            ConfigEntry currency = new ConfigEntry(List.of("fee", "currency"), "\"SEK\"".getBytes(US_ASCII));
            assertThat(charge(socket, "unmarked", currency))
                    .isInstanceOfSatisfying(
                            ServerMessage.Rejected.class,
                            rejected -> assertThat(rejected.code()).isEqualTo(ErrorCode.UNAUTHORIZED));
        }
        assertThat(account("unmarked")
                        .config("fee.currency", "NOK")
                        .method("fee")
                        .result())
                .asString()
                .contains("NOK");
        assertThat(account("marked")
                        .as(BILLING)
                        .config("fee.cents", 77)
                        .method("fee")
                        .result())
                .asString()
                .contains("77");
        assertThat(RestCall.quote(weir)
                        .as(QUOTES)
                        .config("rate", 9)
                        .method("rate")
                        .result())
                .isEqualTo(9);
    }

    @Test
    void aSocketIsClosedOnceItsTokenNoLongerAllowsIt() throws IOException {
        try (SessionSocket revoked = connect(BILLING);
                SessionSocket silent = connect(BILLING);
                SessionSocket narrowed = connect(ROTATED)) {
            assertThat(charge(revoked, "revoked")).isInstanceOf(ServerMessage.Accepted.class);
            assertThat(charge(narrowed, "narrowed")).isInstanceOf(ServerMessage.Accepted.class);

            Files.writeString(tokens, "billing " + ROTATED + " Account\n");
            awaitExpulsion(revoked);
            awaitExpulsion(silent);
            try (SessionSocket later = connect(ROTATED)) {
                assertThat(charge(later, "later")).isInstanceOf(ServerMessage.Accepted.class);
                Files.writeString(tokens, "billing " + ROTATED + " Quote\n");
                awaitExpulsion(later);
                awaitExpulsion(narrowed);
            }
        } finally {
            Files.writeString(tokens, LINES);
            Await.until(() -> list(weir, QUOTES).status() == 200);
        }
    }

    private static SessionSocket connect(String token) throws IOException {
        return SessionSocket.connect(new Endpoint(weir.apiOrigin(), token));
    }

    /** Starts a session whose input stays open, and returns the first answer. */
    private static ServerMessage charge(SessionSocket socket, String name, ConfigEntry... config) throws IOException {
        byte[] id = fields(tagged("string", name)).toBuffer().getBytes();
        JsonObject input = tagged(
                "stream", JsonObject.of("provisionalRef", UUID.randomUUID().toString()));
        socket.send(SessionCodec.encode(new ClientMessage.Start(
                UUID.randomUUID(),
                new Selector("bank", "local", "Account", id, null, "charge"),
                List.of(config),
                name,
                fields(input).toBuffer().getBytes())));
        return SessionCodec.decodeServer(socket.receive());
    }

    private static void awaitExpulsion(SessionSocket socket) {
        assertThatThrownBy(() -> {
                    while (true) {
                        socket.receive();
                    }
                })
                .hasMessageContaining("token was revoked")
                .isInstanceOfSatisfying(
                        SocketClosedException.class,
                        closed -> assertThat(closed.code()).isEqualTo(1013));
    }

    @Test
    void aWrongFileStopsTheStart(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("tokens"), "a " + BILLING + "\n" + QUOTES + " quotes\n");
        try (Weir other = new Weir(folder, Weir.app("bank"), "--client-tokens", file.toString())) {
            assertThat(other.failToStart())
                    .contains("line 2", "16 characters")
                    .doesNotContain(BILLING, QUOTES, "\tat ");
        }
    }

    @Test
    void aRandomAdminTokenIsKeptAndToldToItsOwnerAlone(@TempDir Path folder) throws IOException {
        Path app = folder.resolve("app");
        Path sources = Files.createDirectories(app.resolve("src/main/java"));
        Files.writeString(app.resolve("weir.yaml"), "app: small\n");
        Files.writeString(
                sources.resolve("Idle.java"),
                "@dev.weir.api.AgentDefinition public interface Idle { final class Agent implements Idle {} }");
        Path file = app.resolve("weir-temp/local-server.json");
        try (Weir own = new Weir(folder, app).token(null).start()) {
            JsonObject local = new JsonObject(Files.readString(file));
            String token = local.getString("token");
            assertThat(token).matches("[0-9a-f]{64}");
            assertThat(local)
                    .isEqualTo(JsonObject.of(
                            "url", "http://localhost:" + own.apiOrigin().getPort(), "token", token));
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo("rw-------");
            list(own, token).expect(200);
            assertThat(envelope(list(own, DEVELOPMENT), 401, "AUTH_UNAUTHORIZED"))
                    .contains("--dev-token");
            list(weir, token).expect(401);

            own.options("--no-dev-token").killAndRestart();
            list(own, DEVELOPMENT).expect(401);
            assertThat(new JsonObject(Files.readString(file))).isEqualTo(local);
            list(own, token).expect(200);
            assertThat(own.log()).doesNotContain(token);
        }
    }
}
