package dev.weir.tests;

import static dev.weir.tests.Refusals.allowsOnly;
import static dev.weir.tests.Refusals.envelope;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Endpoints of methods without streams. */
class HttpCallTest {
    @RegisterExtension
    static final SharedServer server = SharedServer.bindings();

    private static final String DESK = "/desks/1/any";

    private static Request add(String desk, String key, int amount) {
        return server.request("PUT", desk + "/add/" + amount).header("Idempotency-Key", key);
    }

    @Test
    void pathVariablesAreDecodedAndBoundByName() {
        Reply reply = server.get("/desks/-3/J%C3%B6rg%20B/path/a+b%25/9007199254740993/Green")
                .expect(200);
        assertThat(reply.text()).isEqualTo("\"Jörg B|-3|a+b%|9007199254740993|Green\"");
        assertThat(reply.header("Content-Type")).isEqualTo("application/json");
        assertThat(reply.header("Cache-Control")).isEqualTo("no-store");
    }

    @Test
    void aBinaryResultIsItsBytesAndDoesNotRun() {
        String html = "{'value':{'bytes':'Cfo','mimeType':'text/html'}}";
        Reply typed = server.request("POST", DESK + "/binary").json(html).send().expect(200);
        assertThat(typed.body()).containsExactly(9, 250);
        assertThat(typed.header("Content-Type")).isEqualTo("text/html");
        assertThat(typed.header("Content-Security-Policy")).isEqualTo("default-src 'none'; sandbox");
        server.request("POST", DESK + "/binary")
                .json(html)
                .header("Sec-Fetch-Dest", "script")
                .send()
                .expect(403);

        Reply untyped = server.request("POST", DESK + "/binary")
                .json("{'value':{'bytes':''}}")
                .send()
                .expect(200);
        assertThat(untyped.body()).isEmpty();
        assertThat(untyped.header("Content-Type")).isEqualTo("application/octet-stream");
        server.request("POST", DESK + "/binary").json("{}").send().expect(404);
    }

    @Test
    void aBinaryResultWhoseTypeIsListedMayRun() {
        Reply reply = server.request("GET", DESK + "/script")
                .header("Sec-Fetch-Dest", "script")
                .send()
                .expect(200);
        assertThat(reply.text()).isEqualTo(";");
        assertThat(reply.header("Content-Type")).isEqualTo("text/javascript");
        assertThat(reply.header("Content-Security-Policy")).isNull();
    }

    @Test
    void aQueryTakesScalarsOptionsAndLists() {
        assertThat(server.get(DESK + "/query?tag=b&q=x+y%26z;w&max=7&tag=a&other=1")
                        .text())
                .isEqualTo("\"x y&z;w|Optional[7]|[b, a]\"");
        assertThat(server.get(DESK + "/query?q=").text()).isEqualTo("\"|Optional.empty|[]\"");
    }

    @Test
    void headersTakeScalarsOptionsAndLists() {
        Request full = server.request("GET", DESK + "/header")
                .header("x-count", 2)
                .header("X-Note", "a, b")
                .header("X-Tag", "t")
                .header("X-Tag", "u");
        assertThat(full.send().text()).isEqualTo("\"2|Optional[a, b]|[t, u]\"");
        assertThat(server.request("GET", DESK + "/header")
                        .header("X-Count", 0)
                        .send()
                        .text())
                .isEqualTo("\"0|Optional.empty|[]\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\uFEFF", "\r\n"})
    void theBodyIsOneObjectKeyedByParameter(String lead) {
        Request request =
                server.request("PATCH", DESK + "/body").json(lead + "{'serial':'5',\r\n'point':{'y':2,'x':1}}\r\n");
        assertThat(request.send().text()).isEqualTo("\"Point[x=1, y=2]|5|Optional.empty\"");
    }

    @Test
    void eachEndpointOfAMethodHasItsOwnBindings() {
        String desk = "/desks/1/several";
        assertThat(server.append(desk + "/add", "{'amount':1}").text()).isEqualTo("1");
        assertThat(server.send("PUT", desk + "/add/10").text()).isEqualTo("11");
        assertThat(server.send("PATCH", desk + "/add?by=100").text()).isEqualTo("111");
        assertThat(server.get("/desks/2/several/total").text()).isEqualTo("0");
        allowsOnly(server.get(desk + "/add"), "POST", "PATCH");
    }

    @Test
    void aMethodWithNoResultGives204() {
        server.send("PUT", "/desks/1/unit/add/3").expect(200);
        assertThat(server.send("DELETE", "/desks/1/unit/total").expect(204).body())
                .isEmpty();
        assertThat(server.get("/desks/1/unit/total").text()).isEqualTo("0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            option      | {'x':1,'y':2}            | 200 | {'x':1,'y':2}
            option      | null                     | 404 | ``
            nested      | 'null'                   | 200 | 'null'
            nested      | null                     | 404 | ``
            nested      | {'$some':null}           | 404 | ``
            deep        | {'$some':null}           | 404 | ``
            deep        | {'$some':{'$some':null}} | 404 | ``
            deep        | {'ok':1}                 | 200 | 1
            deep        | {'err':'no'}             | 500 | 'no'
            result      | {'ok':'7'}               | 200 | '7'
            result      | {'ok':null}              | 404 | ``
            result      | {'err':{'x':1,'y':2}}    | 500 | {'x':1,'y':2}
            unit-result | {'ok':null}              | 204 | ``
            unit-result | {'err':null}             | 500 | null
            """)
    void theResultDecidesTheStatus(String endpoint, String value, int status, String body) {
        Reply reply = server.append(DESK + "/" + endpoint, "{'value':" + value + "}");
        assertThat(reply.expect(status).text()).isEqualTo(body.replace('\'', '"'));
    }

    @Test
    void anExceptionFailsTheCallAndTheAgentLivesOn() {
        Request failing = server.request("POST", "/desks/1/thrower/throw").header("Idempotency-Key", "k");
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThat(envelope(failing.send(), 500, "INTERNAL_AGENT_EXECUTION_FAILED"))
                    .containsPattern("reference [0-9a-f]{32}-1")
                    .doesNotContain("The drawer is stuck", "Exception");
        }
        assertThat(server.get("/desks/1/thrower/total").text()).isEqualTo("1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /desks/one/any/total                   | REQUEST_VALUE_PARSING_FAILED | floor
            /desks/1/any/path/t/1.5/Red            | REQUEST_VALUE_PARSING_FAILED | number
            /desks/1/any/path/t/1/Blue             | REQUEST_VALUE_PARSING_FAILED | colour
            /desks/1/any/query                     | REQUEST_MISSING_VALUE        | q
            /desks/1/any/query?q=a&q=b             | REQUEST_VALUE_PARSING_FAILED | q
            /desks/1/any/query?q=a&max=2147483648  | REQUEST_VALUE_PARSING_FAILED | max
            /desks/1/any/header                    | REQUEST_MISSING_VALUE        | X-Count
            """)
    void aBadOrMissingValueIsNamed(String path, String code, String name) {
        assertThat(envelope(server.get(path), 400, code)).contains("'" + name + "'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                       | REQUEST_MISSING_VALUE            | amount
            {'amount':               | REQUEST_BODY_INVALID_JSON        | amount
            {'amount':1} 2           | REQUEST_BODY_INVALID_JSON        | amount
            1                        | REQUEST_JSON_BODY_PARSING_FAILED | $
            {}                       | REQUEST_JSON_BODY_PARSING_FAILED | amount
            {'amount':'1'}           | REQUEST_JSON_BODY_PARSING_FAILED | $.amount
            {'amount':1,'amount':2}  | REQUEST_JSON_BODY_PARSING_FAILED | amount
            {'amount':1,'extra':2}   | REQUEST_JSON_BODY_PARSING_FAILED | extra
            """)
    void aBadBodyRunsNothing(String body, String code, String hint) {
        assertThat(envelope(server.append("/desks/1/untouched/add", body), 400, code))
                .contains(hint);
        assertThat(server.get("/desks/1/untouched/total").text()).isEqualTo("0");
    }

    @Test
    void anUnknownPathPointsToTheOpenApiDocumentWhichIsServed() {
        assertThat(envelope(server.get(DESK + "/nothing"), 404, "ROUTE_NOT_FOUND"))
                .contains("/openapi.yaml");
        Reply document = server.get("/openapi.yaml").expect(200);
        assertThat(document.header("Content-Type")).isEqualTo("application/yaml");
        assertThat(document.text())
                .contains("openapi:", "/desks/{floor}/{name}/add/{amount}")
                .contains("/mills/{name}/renamed/invocations/{session}/streams/in");
        assertThat(server.send("HEAD", "/openapi.yaml").expect(200).body()).isEmpty();
        allowsOnly(server.send("POST", "/openapi.yaml"), "GET", "HEAD");
    }

    @Test
    void aKeyRunsOnceAlsoAcrossAKill() {
        String desk = "/desks/1/keyed";
        List<CompletableFuture<Reply>> racing =
                Stream.generate(() -> add(desk, "k", 5).sendAsync()).limit(8).toList();
        assertThat(racing).extracting(reply -> reply.join().text()).containsOnly("5");
        assertThat(add(desk, "other", 5).send().text()).isEqualTo("10");

        server.weir().killAndRestart();
        assertThat(add(desk, "k", 5).send().text()).isEqualTo("5");
        envelope(add(desk, "k", 6).send(), 409, "CONFLICT");
        assertThat(server.get(desk + "/total").text()).isEqualTo("10");
    }

    @Test
    void aKeyBelongsToOneAgentAndOneMethod() {
        assertThat(add("/desks/1/left", "k", 1).send().text()).isEqualTo("1");
        assertThat(add("/desks/1/right", "k", 2).send().text()).isEqualTo("2");
        Request otherMethod = server.request("DELETE", "/desks/1/left/total").header("Idempotency-Key", "k");
        envelope(otherMethod.send(), 409, "CONFLICT");
        envelope(add("/desks/1/left", "", 1).send(), 400, "VALIDATION_ERROR");
        envelope(add("/desks/1/left", "k".repeat(1025), 1).send(), 400, "VALIDATION_ERROR");
        assertThat(server.get("/desks/1/left/total").text()).isEqualTo("1");
    }
}
