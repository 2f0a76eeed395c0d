package dev.weir.server.routes;

import static dev.weir.server.routes.Fixtures.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Endpoint;
import dev.weir.api.Header;
import dev.weir.server.routes.ArgumentBinding.Location;
import dev.weir.server.routes.Fixtures.Request;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArgumentsTest {
    public enum Size {
        SMALL,
        LARGE
    }

    @AgentDefinition(mount = "/{floor}/tills/{name}")
    public interface Till {
        record Id(String name, int floor) {
            public Id {
                if (floor < 0) {
                    throw new IllegalArgumentException("there is no cellar");
                }
            }
        }

        record Line(String article, int count) {}

        @Endpoint(method = "POST", path = "/sell/{size}/{order}?tag={tags}&offset={discount}")
        void sell(
                Line line,
                long order,
                @Header("X-Clerk") String clerk,
                Optional<Integer> discount,
                Size size,
                Optional<String> note,
                List<String> tags);

        @Endpoint(method = "PATCH", path = "/note")
        void note(Optional<String> text, @Header("X-Copy") List<Integer> copies);

        @Endpoint(method = "POST", path = "/scale?by={factor}")
        AgentStream<Integer> scale(AgentStream<Integer> first, int factor, AgentStream<Integer> second);

        @Endpoint(method = "GET", path = "/watch")
        AgentStream<String> watch(String article);

        @Endpoint(method = "POST", path = "/audit")
        AgentStream<String> audit(@Header("X-Clerk") Optional<String> clerk);
    }

    private static final String SELL = "/3/tills/north/sell/LARGE/9007199254740993";
    private static final String LINE = "{\"line\":{\"article\":\"tea\",\"count\":2}}";
    private static final List<String> CLERK = List.of("x-clerk: Ada, Countess");

    private final RouteTable table = Fixtures.table(Till.class);

    private Object[] arguments(String method, String path, String query, List<String> headers, String body) {
        Match match = (Match) table.resolve(method, path);
        return match.route().arguments(match, new Request(query, headers, body), null);
    }

    private Object[] id(String path) {
        Match match = (Match) table.resolve("POST", path);
        return match.route().id(match);
    }

    @Test
    void theIdIsInTheOrderOfItsRecord() {
        assertThat(id("/3/tills/north%20door/sell/SMALL/1")).containsExactly("north door", 3);
    }

    @Test
    void aBadIdIsABadRequest() {
        assertRefused(() -> id("/top/tills/a/scale"), 400, "REQUEST_VALUE_PARSING_FAILED", "path variable 'floor'");
        assertRefused(() -> id("/-1/tills/a/scale"), 400, "REQUEST_VALUE_PARSING_FAILED", "there is no cellar");
    }

    @Test
    void argumentsFromEveryPlaceAreInTheOrderOfTheMethod() {
        assertThat(arguments("POST", SELL, "tag=a&other=1&offset=5&tag=b", CLERK, LINE))
                .containsExactly(
                        new Till.Line("tea", 2),
                        9007199254740993L,
                        "Ada, Countess",
                        Optional.of(5),
                        Size.LARGE,
                        Optional.empty(),
                        List.of("a", "b"));
    }

    @Test
    void optionsAndListsMayBeLeftOut() {
        assertThat(arguments("PATCH", "/1/tills/a/note", "", List.of(), ""))
                .containsExactly(Optional.empty(), List.of());
        assertThat(arguments("PATCH", "/1/tills/a/note", "", List.of("X-Copy: 1", "X-Copy: 2"), "{\"text\":\"x\"}"))
                .containsExactly(Optional.of("x"), List.of(1, 2));
    }

    @Test
    void streamsAreNullAndTheBodyOfAnAppendIsNotArguments() {
        assertThat(arguments("POST", "/1/tills/a/scale/invocations/s1/streams/first", "by=4", List.of(), "[1,2]"))
                .containsExactly(null, 4, null);
    }

    @Test
    void aMissingValueIsNamed() {
        String code = "REQUEST_MISSING_VALUE";

        assertRefused(() -> arguments("PUT", "/1/tills/a/scale", "", List.of(), ""), 400, code, "query parameter 'by'");
        assertRefused(() -> arguments("POST", SELL, "", List.of(), LINE), 400, code, "header 'X-Clerk'");
        assertRefused(() -> arguments("POST", SELL, "", CLERK, ""), 400, code, "body is empty", "[line, note]");
    }

    @Test
    void aValueOfTheWrongTypeIsNamed() {
        String code = "REQUEST_VALUE_PARSING_FAILED";

        assertRefused(() -> arguments("POST", "/1/tills/a/sell/HUGE/1", "", CLERK, LINE), 400, code, "'size'", "SMALL");
        assertRefused(() -> arguments("POST", SELL, "offset=x", CLERK, LINE), 400, code, "query parameter 'offset'");
        assertRefused(() -> arguments("POST", SELL, "offset=1&offset=2", CLERK, LINE), 400, code, "one value");
        assertRefused(() -> arguments("PATCH", "/1/tills/a/note", "", List.of("X-Copy: x"), ""), 400, code, "'X-Copy'");
    }

    @ParameterizedTest
    @ValueSource(strings = {" ", "line=tea", "{\"line\":", "{\"line\":7,", "[1", LINE + "{}", LINE + "x"})
    void aBodyThatIsNotJsonHasItsOwnCode(String body) {
        assertRefused(() -> arguments("POST", SELL, "", CLERK, body), 400, "REQUEST_BODY_INVALID_JSON", "[line, note]");
    }

    @Test
    void jsonOfTheWrongShapeIsLocated() {
        String code = "REQUEST_JSON_BODY_PARSING_FAILED";

        assertRefused(() -> arguments("POST", SELL, "", CLERK, LINE.replace("2", "true")), 400, code, "$.line.count");
        assertRefused(() -> arguments("POST", SELL, "", CLERK, "{}"), 400, code, "line", "missing");
        assertRefused(() -> arguments("POST", SELL, "", CLERK, "[]"), 400, code, "an array");
        assertRefused(() -> arguments("POST", SELL, "", CLERK, "{\"clerk\":\"Eve\"}"), 400, code, "clerk");
    }

    @Test
    void routesSayWhereTheirArgumentsAre() {
        assertThat(table.routes())
                .extracting(
                        route -> route.method().name(),
                        Route::argumentsInUrl,
                        Route::hasQueryArguments,
                        Route::hasBodyArguments)
                .containsExactly(
                        tuple("audit", false, false, false),
                        tuple("note", false, false, true),
                        tuple("scale", true, true, false),
                        tuple("sell", false, true, true),
                        tuple("watch", false, false, true));
        Route sell = Fixtures.route(table, "sell");
        assertThat(sell.pathTemplate()).isEqualTo("/{floor}/tills/{name}/sell/{size}/{order}");
        assertThat(sell.argumentBindings())
                .extracting(ArgumentBinding::location, ArgumentBinding::key)
                .containsExactly(
                        tuple(Location.PATH, "size"),
                        tuple(Location.PATH, "order"),
                        tuple(Location.QUERY, "tag"),
                        tuple(Location.QUERY, "offset"),
                        tuple(Location.HEADER, "X-Clerk"),
                        tuple(Location.BODY, "line"),
                        tuple(Location.BODY, "note"));
    }
}
