package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every kind of caller against every kind of route, in every operation. Each try has an agent of its own. */
class AccessTableTest {
    private static final int ALLOWED = 200;
    private static final AtomicInteger NAMES = new AtomicInteger();

    /** The columns of the tables. */
    private static final List<Route> ROUTES = List.of(
            new Route("Kiosk", false),
            new Route("Lounge", false),
            new Route("Kiosk", true),
            new Route("Inbox", false),
            new Route("Inbox", true),
            new Route("Team", false));

    private static SupportServer server;

    private record Route(String type, boolean staff) {
        String path(String name) {
            return "/" + type.toLowerCase(Locale.ROOT) + "/" + name + (staff ? "/staff" : "");
        }

        boolean isAnonymous() {
            return type.equals("Kiosk") && !staff;
        }
    }

    private interface Operation {
        int run(Route route, String name, String token) throws IOException;
    }

    private static final Map<String, Operation> STARTING = Map.of(
            "call", http("POST", "/greet", null),
            "start at the base", http("PUT", "/echo", null),
            "create a session", http("PUT", "/echo/invocations/s", null),
            "create a slot", http("PUT", "/echo/invocations/s/streams/input", null),
            "create by an append", http("POST", "/echo/invocations/s/streams/input", "['a']"));

    private static final Map<String, Operation> READING = Map.of(
            "describe", http("GET", "/echo/invocations/s", null),
            "head", http("HEAD", "/echo/invocations/s/streams/input", null),
            "read", http("GET", "/echo/invocations/s/streams/$result", null),
            "long-poll", http("GET", "/echo/invocations/s/streams/input?offset=-1&live=long-poll", null));

    private static final Map<String, Operation> APPENDING =
            Map.of("append", http("POST", "/echo/invocations/s/streams/input", "['b']"));

    private static final Map<String, Operation> MANAGING = Map.of(
            "delete a slot", http("DELETE", "/echo/invocations/s/streams/input", null),
            "cancel", http("DELETE", "/echo/invocations/s", null),
            "read a fork", http("GET", "/echo/forks/earlier/invocations/s/streams/$result", null),
            "fork",
                    (route, name, token) -> server.fork(token, input(route, name), "f", 1)
                            .send()
                            .status(),
            "mint a token",
                    (route, name, token) -> route.isAnonymous()
                            ? ALLOWED
                            : mint(route, name, token, "read").status());

    private static final Map<String, Operation> ON_THE_API_PORT = Map.of(
            "REST call",
                    (route, name, token) -> invoke(route, name, token).send().status(),
            "REST trigger",
                    (route, name, token) -> invoke(route, name, token)
                            .with("mode", "schedule")
                            .send()
                            .status(),
            "REST schedule",
                    (route, name, token) -> invoke(route, name, token)
                            .at(Instant.parse("2999-01-01T00:00:00Z"))
                            .send()
                            .status(),
            "WebSocket",
                    (route, name, token) -> {
                        JsonObject last = server.overSocket(
                                        token, route.type(), name, route.staff() ? "staffGreet" : "greet")
                                .getLast();
                        return last.encode().contains("success")
                                ? ALLOWED
                                : "unauthorized".equals(last.getString("code")) ? 403 : last.getInteger("status", 500);
                    });

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        server = new SupportServer(folder).deploySupport();
    }

    @AfterAll
    static void stop() {
        server.close();
        assertThat(server.weir.log()).doesNotContain("eyJ", "wst1_", "\tat ");
    }

    /** The columns are: open, auth, a required scope, an owner, both, and an owner by claim with a required role. */
    @ParameterizedTest(name = "{0}, starting")
    @CsvSource(delimiter = '|', textBlock = """
            nobody                     | 200 401 401 401 401 401
            the owner                  | 200 200 200 200 200 200
            the owner with no rights   | 200 200 403 200 403 403
            the owner with like rights | 200 200 403 200 403 403
            a colleague                | 200 200 200 403 403 200
            a stranger                 | 200 200 200 403 403 403
            the owner for another API  | 200 401 401 401 401 401
            a namesake elsewhere       | 200 200 403 403 403 403
            the admin                  | 200 401 401 401 401 401
            a service of these types   | 200 401 401 401 401 401
            """)
    void startingSomething(String caller, String statuses) throws IOException {
        check(caller, statuses, STARTING, false);
    }

    @ParameterizedTest(name = "{0}, in the owner''s session")
    @CsvSource(delimiter = '|', textBlock = """
            nobody                    | 200 401 401 401 401 401 | 200 401 401 401 401 401 | 200 401 401 401 401 401
            the owner                 | 200 200 200 200 200 200 | 200 200 200 200 200 200 | 200 200 200 200 200 200
            the owner with no rights  | 200 200 403 200 403 403 | 200 200 403 200 403 403 | 200 200 403 200 403 403
            a colleague               | 200 403 403 403 403 403 | 200 403 403 403 403 403 | 200 403 403 403 403 403
            a stranger                | 200 403 403 403 403 403 | 200 403 403 403 403 403 | 200 403 403 403 403 403
            a namesake elsewhere      | 200 403 403 403 403 403 | 200 403 403 403 403 403 | 200 403 403 403 403 403
            a read token              | 200 200 200 200 200 200 | 200 403 403 403 403 403 | 200 403 403 403 403 403
            an append token           | 200 403 403 403 403 403 | 200 200 200 200 200 200 | 200 403 403 403 403 403
            the admin                 | 200 401 401 401 401 401 | 200 401 401 401 401 401 | 200 401 401 401 401 401
            """)
    void usingASession(String caller, String reading, String appending, String managing) throws IOException {
        check(caller, reading, READING, true);
        check(caller, appending, APPENDING, true);
        check(caller, managing, MANAGING, true);
    }

    @ParameterizedTest(name = "{0}, on the API port")
    @CsvSource(delimiter = '|', textBlock = """
            nobody                    | 401 401 401 401 401 401 | 401 401 401 401 401 401
            the owner                 | 401 401 401 401 401 401 | 401 401 401 401 401 401
            the published token       | 401 401 401 401 401 401 | 401 401 401 401 401 401
            the admin                 | 200 200 200 200 200 200 | 200 200 200 200 200 200
            a service of these types  | 200 200 200 200 200 200 | 200 200 200 200 200 200
            a service of all types    | 200 200 403 403 403 403 | 200 200 200 403 403 403
            a service of another type | 403 403 403 403 403 403 | 403 403 403 403 403 403
            """)
    void usingTheApi(String caller, String invoking, String creating) throws IOException {
        check(caller, invoking, ON_THE_API_PORT, false);
        check(
                caller,
                creating,
                Map.of(
                        "create",
                        (route, name, token) ->
                                server.rest(token, route.type(), name).create().status()),
                false);
    }

    private static void check(String caller, String statuses, Map<String, Operation> operations, boolean inSession)
            throws IOException {
        SoftAssertions softly = new SoftAssertions();
        for (int column = 0; column < ROUTES.size(); column++) {
            Route route = ROUTES.get(column);
            int expected = Integer.parseInt(statuses.split(" ", -1)[column]);
            for (Map.Entry<String, Operation> operation : operations.entrySet()) {
                String name = "user-" + NAMES.incrementAndGet() + "-x";
                String owner = tokenOf("the owner", route, name);
                if (inSession) {
                    server.request(owner, "POST", input(route, name))
                            .json("['a']")
                            .send()
                            .expect(204);
                    server.fork(owner, input(route, name), "earlier", 1).send().expect(201);
                }
                int status = operation.getValue().run(route, name, tokenOf(caller, route, name));
                String what = operation.getKey() + " on " + route;
                softly.assertThat(status / 100 == 2 ? ALLOWED : status).as(what).isEqualTo(expected);
                if (expected != ALLOWED) {
                    softly.assertThat(server.agents(name))
                            .as("the agents after " + what)
                            .hasSize(inSession ? 2 : 0);
                }
                if (expected != ALLOWED && inSession) {
                    Reply input =
                            server.request(owner, "GET", input(route, name)).send();
                    softly.assertThat(input.text() + input.closed())
                            .as("the input after " + what)
                            .isEqualTo("[\"a\"]false");
                }
            }
        }
        softly.assertAll();
    }

    private static String tokenOf(String caller, Route route, String name) {
        Map<String, List<String>> role = Map.of("roles", List.of("viewer", "support"));
        return switch (caller) {
            case "nobody" -> null;
            case "the owner" ->
                server.jwt(name, "scope", "openid staff", "orgs", List.of("other", name), "realm_access", role);
            case "the owner with no rights" -> server.jwt(name, "orgs", name);
            case "the owner with like rights" ->
                server.jwt(
                        name,
                        "scope",
                        "staffer STAFF",
                        "orgs",
                        name,
                        "roles",
                        "admin",
                        "realm_access",
                        Map.of("roles", "former support"));
            case "the owner for another API" ->
                server.jwt(name, "aud", "billing", "scope", "staff", "orgs", name, "realm_access", role);
            case "a namesake elsewhere" ->
                server.jwt(
                        name, "iss", SupportServer.SECOND_ISSUER, "scope", "staff", "orgs", name, "realm_access", role);
            case "a colleague" -> server.jwt("colleague", "scope", "staff", "orgs", name, "realm_access", role);
            case "a stranger" ->
                server.jwt(
                        name.toUpperCase(Locale.ROOT),
                        "scope",
                        "staff",
                        "orgs",
                        name + " other",
                        "name",
                        name,
                        "realm_access",
                        role);
            case "a read token", "an append token" ->
                route.isAnonymous()
                        ? null
                        : mint(route, name, tokenOf("the owner", route, name), caller.split(" ", -1)[1])
                                .expect(200)
                                .object()
                                .getString("token");
            case "the admin" -> server.weir.token();
            case "the published token" -> "5c832d93-ff85-4a8f-9803-513950fdfdb1";
            case "a service of these types" -> SupportServer.NAMED;
            case "a service of all types" -> SupportServer.UNNAMED;
            case "a service of another type" -> SupportServer.OTHER_TYPE;
            default -> throw new AssertionError(caller);
        };
    }

    private static Operation http(String method, String rest, String json) {
        return (route, name, token) -> {
            Request request = server.request(token, method, route.path(name) + rest);
            return (json == null ? request : request.json(json)).send().status();
        };
    }

    private static String input(Route route, String name) {
        return route.path(name) + "/echo/invocations/s/streams/input";
    }

    private static Reply mint(Route route, String name, String token, String access) {
        return server.request(token, "POST", route.path(name) + "/echo/invocations/s/tokens")
                .json("{'access':'" + access + "'}")
                .send();
    }

    private static RestCall invoke(Route route, String name, String token) {
        return server.rest(token, route.type(), name).method(route.staff() ? "staffGreet" : "greet");
    }
}
