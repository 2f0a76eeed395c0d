package dev.weir.server.routes;

import static dev.weir.api.DurableStreamSlot.Source.INPUT;
import static dev.weir.api.DurableStreamSlot.Source.OUTPUT;
import static dev.weir.server.routes.Fixtures.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.ByteStream;
import dev.weir.api.DurableStreamPolicy;
import dev.weir.api.DurableStreamSlot;
import dev.weir.api.Endpoint;
import dev.weir.api.UByte;
import dev.weir.server.routes.Match.Resource;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResolveTest {
    @AgentDefinition(mount = "/pipes/{name}")
    public interface Pipe {
        record Id(String name) {}

        record Halves(AgentStream<Integer> even, AgentStream<Integer> odd) {}

        @Endpoint(method = "POST", path = "/upper")
        @DurableStreamSlot(source = INPUT, slot = "input", name = "inbox")
        @DurableStreamSlot(source = OUTPUT, slot = "$result", name = "outbox")
        @DurableStreamPolicy(
                allowStreamDelete = false,
                maxConcurrentReadersPerStream = 8,
                maxAppendRequestsPerSecondPerStream = 25,
                maxBodyBytes = 100)
        AgentStream<String> upper(AgentStream<String> input);

        @Endpoint(method = "POST", path = "/copy")
        @Endpoint(method = "PUT", path = "/audio")
        @DurableStreamSlot(
                source = INPUT,
                slot = "input",
                name = "wav",
                contentType = "Audio/WAV",
                endpointMethod = "PUT",
                endpointPath = "/audio")
        @DurableStreamPolicy(allowExternalWrites = false, endpointMethod = "POST", endpointPath = "/copy")
        AgentStream<UByte> copy(ByteStream input);

        @Endpoint(method = "POST", path = "/split")
        @DurableStreamSlot(source = INPUT, slot = "even", name = "numbers")
        Halves split(AgentStream<Integer> even);

        @Endpoint(method = "GET", path = "/largest?skip={count}")
        UByte largest(ByteStream input, int count);

        @Endpoint(method = "GET", path = "/upper/invocations")
        int sessions();

        int notServed();
    }

    @AgentDefinition(mount = "/shop")
    public interface Shop {
        @Endpoint(method = "GET", path = "/")
        int index();

        @Endpoint(method = "GET", path = "/items/{item}")
        @Endpoint(method = "DELETE", path = "/items/{item}")
        int item(String item);

        @Endpoint(method = "GET", path = "/items/new")
        @Endpoint(method = "POST", path = "/items/new")
        int fresh();

        @Endpoint(method = "GET", path = "/{shelf}/{item}/price")
        int price(String item, String shelf);
    }

    @AgentDefinition(mount = "/")
    public interface Root {
        @Endpoint(method = "POST", path = "/")
        AgentStream<String> feed();

        @Endpoint(method = "GET", path = "/{page}")
        int page(String page);

        @Endpoint(method = "GET", path = "/{book}/{part}/{page}")
        int part(String book, String part, String page);
    }

    private final RouteTable table = Fixtures.table(Pipe.class, Shop.class);

    private Match match(String method, String path) {
        return (Match) table.resolve(method, path);
    }

    @ParameterizedTest
    @CsvSource({
        "'', BASE, , , ",
        "/invocations/s1, SESSION, , s1, ",
        "/invocations/s1/streams/inbox, SLOT, , s1, inbox",
        "/forks/f.1/invocations/streams, SESSION, f.1, streams, ",
        "/forks/invocations/invocations/A_z-9/streams/outbox, SLOT, invocations, A_z-9, outbox"
    })
    void aStreamingRouteOwnsItsFamilyForEveryMethod(
            String suffix, Resource resource, String fork, String session, String slot) {
        Route upper = Fixtures.route(table, "upper");
        SlotRoute named = upper.slots().stream()
                .filter(candidate -> candidate.name().equals(slot))
                .findFirst()
                .orElse(null);
        for (String method : List.of("GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS")) {
            assertThat(table.resolve(method, "/pipes/p/upper" + suffix))
                    .isEqualTo(new Match(upper, resource, List.of("p"), "/pipes/p/upper", fork, session, named));
        }
    }

    @Test
    void pathsAreCanonical() {
        Match match = match("GET", "/%70ipes/a+%c3%a9%20%7e;%3F/copy/forks/%66/invocations/s%31/streams/$result");
        String base = "/pipes/a%2B%C3%A9%20~%3B%3F/copy";

        assertThat(match.pathValues()).containsExactly("a+é ~;?");
        assertThat(match.basePath()).isEqualTo(base);
        assertThat(match.sessionPath()).isEqualTo(base + "/forks/f/invocations/s1");
        assertThat(match.slotPath()).isEqualTo(base + "/forks/f/invocations/s1/streams/%24result");
        assertThat(match("GET", match.slotPath())).isEqualTo(match);
    }

    @Test
    void aSessionBelowTheRootDoesNotLookLikeAHost() {
        Match match = (Match) Fixtures.table(Root.class).resolve("PUT", "/");

        assertThat(match.basePath()).isEqualTo("/");
        assertThat(match.sessionPath("s1")).isEqualTo("/invocations/s1");
    }

    @Test
    void idsOfSessionsAndForksAreChecked() {
        String longest = "x".repeat(128);
        assertThat(match("GET", "/pipes/p/upper/invocations/" + longest).session())
                .isEqualTo(longest);
        for (String id : List.of(longest + "x", "a~b", "a%20b", "%C3%A9")) {
            assertRefused(
                    () -> match("GET", "/pipes/p/upper/invocations/" + id),
                    400,
                    "REQUEST_VALUE_PARSING_FAILED",
                    "session id",
                    "[A-Za-z0-9._-]{1,128}");
            assertRefused(
                    () -> match("GET", "/pipes/p/upper/forks/" + id + "/invocations/s1"),
                    400,
                    "REQUEST_VALUE_PARSING_FAILED",
                    "fork id");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"input", "$result", "INBOX"})
    void publicNamesReplaceCanonicalOnes(String slot) {
        assertRefused(
                () -> match("GET", "/pipes/p/upper/invocations/s1/streams/" + slot),
                404,
                "ROUTE_NOT_FOUND",
                "inbox, outbox");
    }

    @Test
    void selectorsKeepEndpointsApart() {
        Route copy = match("GET", "/pipes/p/copy").route();
        Route audio = match("GET", "/pipes/p/audio").route();

        assertThat(copy.slots())
                .extracting(SlotRoute::name, SlotRoute::contentType, SlotRoute::bytes)
                .containsExactly(
                        tuple("input", "application/octet-stream", true),
                        tuple("$result", "application/octet-stream", true));
        assertThat(audio.slots())
                .extracting(SlotRoute::name, SlotRoute::contentType)
                .containsExactly(tuple("wav", "audio/wav"), tuple("$result", "application/octet-stream"));
        assertThat(copy.policy().allowExternalWrites()).isFalse();
        assertThat(audio.policy()).isEqualTo(StreamPolicy.DEFAULT);
    }

    @Test
    void resultsThatAreNotDirectByteStreamsAreJson() {
        assertThat(Fixtures.route(table, "split").slots())
                .extracting(SlotRoute::name, SlotRoute::contentType)
                .containsExactly(
                        tuple("numbers", "application/json"),
                        tuple("even", "application/json"),
                        tuple("odd", "application/json"));
        SlotRoute oneByte = Fixtures.route(table, "largest").slots().getLast();
        assertThat(oneByte.bytes()).isFalse();
        assertThat(oneByte.contentType()).isEqualTo("application/json");
    }

    @Test
    void policiesComeFromTheAnnotation() {
        Route call = Fixtures.route(table, "index");

        assertThat(Fixtures.route(table, "upper").policy())
                .isEqualTo(new StreamPolicy(true, false, true, true, false, 8, 25, 100, 0));
        assertThat(call.policy()).isEqualTo(StreamPolicy.DEFAULT);
        assertThat(call.streaming()).isFalse();
        assertThat(call.slots()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "GET, /shop, index",
        "GET, /shop/items/new, fresh",
        "GET, /shop/items/old, item",
        "DELETE, /shop/items/new, item",
        "GET, /shop/items/new/price, price",
        "GET, /pipes/p/upper/invocations, sessions"
    })
    void literalsBeatVariablesUnlessTheyLeadNowhere(String method, String path, String expected) {
        Match match = match(method, path);

        assertThat(match.route().method().name()).isEqualTo(expected);
        assertThat(match.resource()).isEqualTo(Resource.CALL);
        assertThat(match.basePath()).isEqualTo(path);
    }

    @Test
    void aWrongMethodListsThoseOfEveryRouteThatFits() {
        assertThat(table.resolve("PUT", "/shop/items/new"))
                .isEqualTo(new Resolution.WrongMethod(List.of("DELETE", "GET", "POST")));
        assertThat(table.resolve("get", "/shop")).isEqualTo(new Resolution.WrongMethod(List.of("GET")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/",
                "/Shop",
                "/pipes/p",
                "/pipes/p/notServed",
                "/pipes/p/upper/forks/f",
                "/pipes/p/upper/invocations/s1/streams",
                "/pipes/p/upper/invocations/s1/streams/inbox/more",
                "/shop/items/old/invocations/s1"
            })
    void otherPathsAreNotFound(String path) {
        assertThat(table.resolve("GET", path)).isEqualTo(new Resolution.NotFound());
    }

    @Test
    void variablesDoNotCaptureTheServersOwnPaths() {
        RouteTable root = Fixtures.table(Root.class);

        assertThat(root.resolve("GET", "/openapi.yaml")).isEqualTo(new Resolution.NotFound());
        assertThat(root.resolve("GET", "/v1/%73tream/a")).isEqualTo(new Resolution.NotFound());
        assertThat(root.resolve("GET", "/openapi.json")).isInstanceOf(Match.class);
        assertThat(root.resolve("GET", "/v1/streams/a")).isInstanceOf(Match.class);
    }

    @Test
    void routesDescribeThemselves() {
        assertThat(table.routes())
                .extracting(Route::describe)
                .hasSize(12)
                .contains(
                        "POST /pipes/{name}/upper -> Pipe.upper (slots: inbox, outbox)",
                        "GET /pipes/{name}/largest?skip={count} -> Pipe.largest (slots: input, $result)",
                        "GET /shop -> Shop.index");
    }
}
