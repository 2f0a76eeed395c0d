package dev.weir.server.openapi;

import static dev.weir.server.openapi.Document.jsonSchema;
import static dev.weir.server.openapi.Document.keys;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Endpoint;
import dev.weir.api.Header;
import dev.weir.api.Quantity;
import dev.weir.api.Restrict;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

class NamesTest {
    @AgentDefinition(name = "Räksmörgås", mount = "/a:b/å/{session}")
    interface First {
        record Id(int session) {}

        record Item(int on, int no) {}

        enum Answer {
            NO,
            NULL,
            True
        }

        @Endpoint(method = "POST", path = "/one/{fork}/{forkId}")
        @Endpoint(method = "POST", path = "/two")
        AgentStream<First.Item> flow(boolean fork, String forkId, @Header("stream-ttl") int ttl);

        @Endpoint(method = "POST", path = "/answer?$ref={answer}")
        First.Item flow_start(
                Answer answer,
                @Restrict.Units({"1e3", "0x1F", "2027-03-04", "~", "a: b\n- #c", "$ref"}) Quantity amount);
    }

    @AgentDefinition(name = "数", mount = "/second")
    interface Second {
        record Item(String label) {}

        @Endpoint(method = "GET", path = "/")
        Second.Item item();
    }

    private static final Document DOCUMENT = Document.of(First.class, Second.class);
    private static final String MOUNT = "/a%3Ab/%C3%A5/{session}";

    @Test
    void theDocumentIsValidAndItsIdsAreUniqueIdentifiers() {
        assertThat(DOCUMENT.faults()).isEmpty();
        assertThat(DOCUMENT.tree().findValuesAsText("operationId"))
                .hasSizeGreaterThan(30)
                .doesNotHaveDuplicates()
                .allMatch(id -> id.matches("[A-Za-z][A-Za-z0-9_]*"));
    }

    @Test
    void theIdsOfSessionsAndForksGiveWayToTheRoutesOwnVariables() {
        String fork = MOUNT + "/one/{fork}/{forkId}/forks/{forkIdId}/invocations/{sessionId}";
        assertThat(DOCUMENT.parameters("get", fork))
                .containsExactly("path session!", "path fork!", "path forkId!", "path forkIdId!", "path sessionId!");
        assertThat(DOCUMENT.tree().get("paths").get(fork).get("parameters").findValuesAsText("type"))
                .containsExactly("integer", "boolean", "string");
    }

    @Test
    void aHeaderThatIsAlsoAnArgumentIsListedOnce() {
        assertThat(DOCUMENT.parameters("put", MOUNT + "/two"))
                .contains("header stream-ttl!")
                .doesNotContain("header Stream-TTL");
    }

    @Test
    void typesOfTheSameNameStayApartAndEachIsWrittenOnce() throws IOException {
        assertThat(keys(DOCUMENT.tree().at("/components/schemas")))
                .filteredOn(name -> name.startsWith("Item"))
                .containsExactly("Item", "Item_2");
        JsonNode first = jsonSchema(DOCUMENT.response("post", MOUNT + "/answer", 200));
        JsonNode second = jsonSchema(DOCUMENT.response("get", "/second", 200));
        assertThat(DOCUMENT.violations(first, "{\"on\":1,\"no\":2}")).isEmpty();
        assertThat(DOCUMENT.violations(second, "{\"on\":1,\"no\":2}")).isNotEmpty();
        assertThat(DOCUMENT.violations(second, "{\"label\":\"a\"}")).isEmpty();
    }

    /** SnakeYAML reads YAML 1.1, which takes the most words for something other than text. */
    @Test
    void textStaysText() {
        String title = "no\npaths: {} # \"å\" \\ \0 &a *a";
        String yaml = new String(OpenApi.yaml(title, Document.routes(First.class)), UTF_8);
        JsonNode read = Document.JSON.valueToTree(new Yaml().load(yaml));

        assertThat(read.at("/info/title").textValue()).isEqualTo(title);
        assertThat(keys(read.at("/components/schemas/Item/properties"))).containsExactly("on", "no");
        assertThat(read.at("/components/schemas/Answer/enum"))
                .map(JsonNode::textValue)
                .containsExactly("NO", "NULL", "True");
        assertThat(read.findValue("unit").get("enum"))
                .map(JsonNode::textValue)
                .containsExactly("1e3", "0x1F", "2027-03-04", "~", "a: b\n- #c", "$ref");
    }

    @Test
    void anApplicationWithoutRoutesHasAValidDocument() {
        assertThat(Document.of().faults()).isEmpty();
    }
}
