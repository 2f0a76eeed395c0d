package dev.weir.tests;

import static dev.weir.tests.Refusals.envelope;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What agent code learns of an outside caller, and what such a caller learns of the agent and can have it do. */
class CallerTest {
    private static final Pattern REFERENCE = Pattern.compile("[0-9a-f]{32}-[0-9]+");
    private static final String[] INTERNALS = {"jdbc", "ada@example.com", "Exception"};

    @TempDir
    static Path folder;

    private static SupportServer server;

    @BeforeAll
    static void start() throws Exception {
        server = new SupportServer(folder).deploySupport();
    }

    @AfterAll
    static void stop() {
        server.close();
        assertThat(server.weir.log()).doesNotContain("RefusedException", "eyJ");
    }

    private static Request as(String user, String method, String rest) {
        return server.request(
                server.jwt(user, "scope", "refunds", "email", user + "@example.org"),
                method,
                "/customers/" + user + rest);
    }

    /** Waits for a stream's items, and then for its failure. */
    private static Reply failure(String user, String slot, String items) {
        Await.until(() -> as(user, "HEAD", slot).send().header("Stream-Error") != null);
        Reply page = as(user, "GET", slot).send();
        assertThat(page.status() == 200 ? page.text() : "[]").isEqualTo(items);
        return page.status() == 200
                ? as(user, "GET", slot + "?offset=" + page.nextOffset()).send()
                : page;
    }

    private static void awaitItems(String user, String slot, String items) {
        Await.until(() -> as(user, "GET", slot).send().text().equals(items));
    }

    @Test
    void theManualShowsTheAgentThatIsTestedHere() throws IOException {
        Path sources = Weir.app("support").resolve("src/main/java/support");
        String code = Files.readString(sources.resolve("Customer.java"))
                + Files.readString(sources.resolve("CustomerAgent.java"))
                + Files.readString(sources.resolve("Team.java"));
        List<String> shown = Pattern.compile("(?s)```java\n(.*?)```")
                .matcher(Files.readString(Path.of("../docs/access.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
        assertThat(shown)
                .hasSizeGreaterThan(2)
                .allSatisfy(block -> assertThat(code)
                        .containsSubsequence(block.lines()
                                .map(String::strip)
                                .filter(line -> !line.isEmpty())
                                .toList()));
    }

    @Test
    void anEndpointAdmitsASecondIssuerByNamingIt() {
        server.request(server.jwt("al", "iss", SupportServer.SECOND_ISSUER), "GET", "/customers/al/shared")
                .send()
                .expect(204);
        as("al", "GET", "/shared").send().expect(204);
        server.request(server.jwt("bo", "iss", SupportServer.SECOND_ISSUER), "GET", "/customers/al/shared")
                .send()
                .expect(403);
    }

    @Test
    void aRetryWithAFreshTokenGetsTheFirstOutcome() {
        assertThat(as("ann", "POST", "/refunds/tea")
                        .header("Idempotency-Key", "k")
                        .send()
                        .text())
                .isEqualTo("\"A receipt goes to ann@example.org\"");
        assertThat(server.request(server.jwt("ann", "scope", "refunds more"), "POST", "/customers/ann/refunds/tea")
                        .header("Idempotency-Key", "k")
                        .send()
                        .text())
                .contains("ann@example.org");
        envelope(
                as("ann", "POST", "/refunds/cake")
                        .header("Idempotency-Key", "k")
                        .send(),
                409,
                "CONFLICT");
        assertThat(envelope(as("ann", "POST", "/refunds/tea").send(), 409, "ALREADY_REFUNDED"))
                .isEqualTo("This order has been refunded.");
    }

    @Test
    void onlyTheAdminMayMakeClaimsUp() {
        JsonObject none = RestCall.fields(RestCall.tagged("list", JsonObject.of("elements", List.of())));
        JsonObject order = RestCall.tagged("string", "tea");
        envelope(
                server.rest(SupportServer.NAMED, "Customer", "bea")
                        .method("refund", none, order)
                        .send(),
                403,
                "AUTH_FORBIDDEN");
        assertThat(server.rest(server.weir.token(), "Customer", "bea")
                        .method("refund", none, order)
                        .result())
                .isEqualTo("A receipt goes to nobody");
    }

    @Test
    void aConversationKeepsItsClaimsAtARestPointAndEndsWithARefusal() throws IOException {
        String session = "/chat/invocations/s";
        List<String> groups =
                IntStream.range(0, 160).mapToObj(n -> new UUID(n, n).toString()).toList();
        server.request(server.jwt("cy", "groups", groups), "PUT", "/customers/cy" + session)
                .send()
                .expect(201);
        as("cy", "PUT", session).send().expect(200);
        as("cy", "POST", session + "/streams/questions").json("['one']").send().expect(204);
        awaitItems("cy", session + "/streams/$result", "[\"one 160\"]");
        assertThat(server.agents("cy").getJsonObject(0).getString("busy")).isNull();

        as("cy", "POST", session + "/streams/questions").json("['more']").send().expect(204);
        Reply refusal = failure("cy", session + "/streams/$result", "[\"one 160\"]");
        assertThat(refusal.header("Stream-Error")).isEqualTo("NO_CREDIT");
        assertThat(envelope(refusal, 402, "NO_CREDIT")).isEqualTo("Top up to go on.");
        try (Events events =
                as("cy", "GET", session + "/streams/$result?offset=-1&live=sse").events()) {
            assertThat(new JsonObject(events.next("control").data()).getString("streamErrorMessage"))
                    .isEqualTo("Top up to go on.");
        }
    }

    @Test
    void aRefusalFromAnEffectReachesEveryKindOfCaller() throws IOException {
        assertThat(envelope(as("di", "POST", "/refuse?status=429").send(), 429, "UNAVAILABLE"))
                .isEqualTo("Not today.");
        assertThat(envelope(as("di", "POST", "/refuse?status=400").send(), 400, "UNAVAILABLE"))
                .isEqualTo("Not today.");
        envelope(
                server.rest(SupportServer.NAMED, "Customer", "di")
                        .method("refuse", RestCall.tagged("s32", 402))
                        .send(),
                402,
                "UNAVAILABLE");
        envelope(
                server.rest(SupportServer.NAMED, "Customer", "di")
                        .method("refuse", RestCall.tagged("s32", 429))
                        .send(),
                422,
                "UNAVAILABLE");
        assertThat(server.overSocket(SupportServer.NAMED, "Customer", "di", "refuse", RestCall.tagged("s32", 402))
                        .getLast()
                        .encode())
                .contains("invocation-failed", "Refused with 402 UNAVAILABLE: Not today.");
    }

    @Test
    void anErrHasItsEndpointsStatus() {
        assertThat(as("ed", "GET", "/orders/tea").send().expect(200).text()).isEqualTo("300");
        assertThat(as("ed", "GET", "/orders/cake").send().expect(422).text()).isEqualTo("\"unknown order\"");
    }

    @Test
    void anExceptionReachesOnlyTheAdmin() throws IOException {
        as("flo", "PUT", "/crash-later/invocations/s").send().expect(201);
        List<String> told = List.of(
                as("flo", "POST", "/crash").send().expect(500).text(),
                failure("flo", "/crash-later/invocations/s/streams/$result", "[\"first\"]")
                        .text(),
                server.rest(SupportServer.NAMED, "Customer", "flo")
                        .method("crash")
                        .send()
                        .expect(500)
                        .text(),
                server.overSocket(SupportServer.NAMED, "Customer", "flo", "crash")
                        .toString(),
                server.overSocket(SupportServer.NAMED, "Customer", "flo", "crashLater")
                        .toString());
        List<String> references = told.stream()
                .map(text -> {
                    assertThat(text).doesNotContain(INTERNALS).containsPattern(REFERENCE);
                    return REFERENCE
                            .matcher(text)
                            .results()
                            .findFirst()
                            .orElseThrow()
                            .group();
                })
                .toList();
        assertThat(references).doesNotHaveDuplicates();
        references.forEach(reference ->
                Await.until(() -> Pattern.compile(reference + " .*\\s+java.lang.IllegalStateException: jdbc")
                        .matcher(server.weir.log())
                        .find()));
        assertThat(server.shell
                        .run("./weir agent journal " + references.getFirst())
                        .expect(0)
                        .out())
                .containsPattern("The result of call 2 failed .*jdbc");

        String admin = server.weir.token();
        assertThat(List.of(
                        server.rest(admin, "Customer", "flo")
                                .method("crash")
                                .send()
                                .expect(500)
                                .text(),
                        server.overSocket(admin, "Customer", "flo", "crash").toString(),
                        server.overSocket(admin, "Customer", "flo", "crashLater")
                                .toString()))
                .allSatisfy(text -> assertThat(text).contains(INTERNALS));
    }

    @Test
    void aForkPaysNothingAgainUnlessItsEndpointAllowsEffects() throws IOException {
        Path payments = folder.resolve("payments");
        String item = "['" + payments + "']";
        String token = server.jwt("gus");
        as("gus", "POST", "/pay/invocations/s/streams/files").json(item).send().expect(204);
        awaitItems("gus", "/pay/invocations/s/streams/$result", "[\"paid\"]");
        server.fork(token, "/customers/gus/pay/invocations/s/streams/files", "again", 0)
                .json(item)
                .send()
                .expect(201);
        assertThat(envelope(
                        failure("gus", "/pay/forks/again/invocations/s/streams/$result", "[]"), 403, "FORK_CONFINED"))
                .contains("no effect");
        assertThat(payments).hasContent("paid");

        as("gus", "POST", "/chat/invocations/s/streams/questions")
                .json("['one']")
                .send()
                .expect(204);
        server.fork(token, "/customers/gus/chat/invocations/s/streams/questions", "again", 0)
                .json("['other']")
                .send()
                .expect(201);
        awaitItems("gus", "/chat/forks/again/invocations/s/streams/$result", "[\"other 0\"]");

        as("gus", "POST", "/sealed/invocations/s/streams/input")
                .json("['one']")
                .send()
                .expect(204);
        assertThat(envelope(
                        server.fork(token, "/customers/gus/sealed/invocations/s/streams/input", "f", 1)
                                .send(),
                        403,
                        "AUTH_FORBIDDEN"))
                .contains("cannot be forked");
    }

    @Test
    void aDeployChangesTheRulesOfOpenSessions(@TempDir Path own) throws Exception {
        String source = """
                import dev.weir.api.*;

                @AgentDefinition(mount = "/notes/{user}", auth = true /*MOUNT*/)
                public interface Notes {
                    record Id(String user) {}

                    @Endpoint(method = "POST", path = "/kept" /*KEPT*/)
                    /*POLICY*/
                    default AgentStream<String> kept(AgentStream<String> input) { return input; }

                    @Endpoint(method = "POST", path = "/moved-VERSION" /*KEPT*/)
                    /*POLICY*/
                    default AgentStream<String> moved(AgentStream<String> input) { return input; }

                    /*DROPPED*/ @Endpoint(method = "POST", path = "/dropped-1")
                    default AgentStream<String> dropped(AgentStream<String> input) { return input; }

                    final class Agent implements Notes {}
                }
                """;
        try (SupportServer other = new SupportServer(own)) {
            VersionedApp app = new VersionedApp(own, "notes", "Notes");
            app.deploy(other.shell, source, 1);
            String kept = "/notes/ada/kept/invocations/s/streams/input";
            String mine = "/notes/ada/dropped-1/invocations/mine/streams/input";
            String planted = "/notes/ada/dropped-1/invocations/planted/streams/input";
            String moved = "/notes/ada/moved-1/invocations/s/streams/input";
            for (String slot : List.of(kept, moved, mine, planted)) {
                other.request(other.jwt(slot.equals(planted) ? "eve" : "ada"), "POST", slot)
                        .json("['a']")
                        .send()
                        .expect(204);
            }

            String sessionToken = other.request(other.jwt("ada"), "POST", "/notes/ada/kept/invocations/s/tokens")
                    .json("{'access':'read'}")
                    .send()
                    .object()
                    .getString("token");
            other.request(sessionToken, "GET", kept).send().expect(200);

            app.deploy(
                    other.shell,
                    source.replace("/*DROPPED*/", "//")
                            .replace("/*MOUNT*/", ", owner = \"user\"")
                            .replace("/*KEPT*/", ", requires = \"plan=pro\"")
                            .replace("/*POLICY*/", "@DurableStreamPolicy(allowForks = false)"),
                    2);
            other.request(other.jwt("eve"), "GET", planted).send().expect(403);
            other.request(other.jwt("ada"), "GET", mine).send().expect(200);
            other.fork(other.jwt("ada"), mine, "f", 1).send().expect(403);
            other.request(sessionToken, "GET", kept).send().expect(403);
            for (String slot : List.of(kept, moved)) {
                other.request(other.jwt("ada"), "GET", slot).send().expect(403);
                other.request(other.jwt("ada", "plan", "pro"), "GET", slot)
                        .send()
                        .expect(200);
                other.fork(other.jwt("ada", "plan", "pro"), slot, "f", 1).send().expect(403);
            }
        }
    }

    @Test
    void aDeployEndsTheOpenReadsThatItsRulesRefuse(@TempDir Path own) throws Exception {
        String source = """
                import dev.weir.api.*;

                @AgentDefinition(mount = "/notes/{user}")
                public interface Notes {
                    record Id(String user) {}

                    @Endpoint(method = "POST", path = "/open" /*RULE*/)
                    default AgentStream<String> open(AgentStream<String> input) { return input; }

                    @Endpoint(method = "POST", path = "/closed", auth = true /*RULE*/)
                    default AgentStream<String> closed(AgentStream<String> input) { return input; }

                    final class Agent implements Notes {}
                }
                """;
        try (SupportServer other = new SupportServer(own)) {
            VersionedApp app = new VersionedApp(own, "notes", "Notes");
            app.deploy(other.shell, source, 1);
            String open = "/notes/ada/open/invocations/s/streams/input";
            String closed = "/notes/ada/closed/invocations/s/streams/input";
            String pro = other.jwt("ada", "plan", "pro");
            other.request(null, "POST", open).json("['a']").send().expect(204);
            other.request(pro, "POST", closed).json("['a']").send().expect(204);
            String sessionToken = other.request(pro, "POST", "/notes/ada/closed/invocations/s/tokens")
                    .json("{'access':'read','ttlSeconds':3600}")
                    .send()
                    .object()
                    .getString("token");

            String live = "?offset=-1&live=sse";
            try (Events allowed = other.request(pro, "GET", closed + live).events();
                    Events anonymous = other.request(null, "GET", open + live).events();
                    Events free = other.request(other.jwt("ada"), "GET", closed + live)
                            .events();
                    Events shared =
                            other.request(sessionToken, "GET", closed + live).events()) {
                for (Events reader : List.of(allowed, anonymous, free, shared)) {
                    assertThat(reader.next("data").data()).isEqualTo("[\"a\"]");
                }
                app.deploy(other.shell, source.replace("/*RULE*/", ", requires = \"plan=pro\""), 2);

                for (Events refused : List.of(anonymous, free, shared)) {
                    // A read that stays open gets keep-alive comments without end.
                    assertThat(Stream.generate(refused::next).limit(6).anyMatch(Objects::isNull))
                            .as("whether the read has ended")
                            .isTrue();
                }
                other.request(pro, "POST", closed).json("['b']").send().expect(204);
                assertThat(allowed.next("data").data()).isEqualTo("[\"b\"]");
            }
        }
    }
}
