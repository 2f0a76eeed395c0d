package dev.weir.server.openapi;

import static dev.weir.server.openapi.Document.jsonSchema;
import static dev.weir.server.openapi.Document.keys;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.ByteStream;
import dev.weir.api.DurableStreamPolicy;
import dev.weir.api.DurableStreamSlot;
import dev.weir.api.Endpoint;
import dev.weir.api.Principal;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class StreamsTest {
    @AgentDefinition(mount = "/")
    interface Flows {
        @Endpoint(method = "POST", path = "/open?n={n}")
        @DurableStreamSlot(source = DurableStreamSlot.Source.INPUT, slot = "input", name = "inbox")
        @DurableStreamSlot(source = DurableStreamSlot.Source.OUTPUT, slot = "$result", contentType = "audio/wav")
        ByteStream open(int n, AgentStream<Integer> input);

        @Endpoint(method = "POST", path = "/locked")
        @DurableStreamPolicy(allowExternalWrites = false, allowStreamDelete = false, allowInvocationDelete = false)
        void locked(AgentStream<String> input);

        @Endpoint(method = "POST", path = "/private", auth = true)
        int rows(Principal caller, String title, AgentStream<List<Integer>> input);

        @Endpoint(method = "GET", path = "/me", auth = true)
        String me(Principal caller);
    }

    private static final Document DOCUMENT = Document.of(Flows.class);
    private static final String SESSION = "/invocations/{session}";
    private static final String FORK = "/forks/{fork}" + SESSION;
    private static final String INBOX = "/open" + SESSION + "/streams/inbox";
    private static final String OUTPUT = "/open" + SESSION + "/streams/$result";
    private static final String ROWS = "/private" + SESSION + "/streams/input";

    @Test
    void theDocumentIsValid() {
        assertThat(DOCUMENT.faults()).isEmpty();
    }

    @Test
    void eachUrlHasTheOperationsThatDirectionAndPolicyAllow() {
        assertThat(family("/open"))
                .containsExactly(
                        " [put]",
                        SESSION + " [put, get, head, delete]",
                        SESSION + "/streams/inbox [get, head, put, post, delete]",
                        SESSION + "/streams/$result [get, head, put, delete]",
                        FORK + " [get, head, delete]",
                        FORK + "/streams/inbox [get, head, put, post, delete]",
                        FORK + "/streams/$result [get, head, put, delete]");
        assertThat(family("/locked"))
                .containsExactly(
                        " [put]",
                        SESSION + " [put, get, head]",
                        SESSION + "/streams/input [get, head, put]",
                        FORK + " [get, head]",
                        FORK + "/streams/input [get, head, put]");
    }

    @Test
    void readsHaveTheProtocolsParametersHeadersAndContent() {
        assertThat(DOCUMENT.parameters("get", INBOX))
                .containsExactly(
                        "path session!",
                        "query offset",
                        "query live",
                        "query cursor",
                        "header Last-Event-ID",
                        "header If-None-Match",
                        "header Prefer");
        JsonNode items = DOCUMENT.response("get", INBOX, 200);
        assertThat(keys(items.get("content"))).containsExactly("application/json", "text/event-stream");
        assertThat(keys(items.get("headers")))
                .contains("Stream-Next-Offset", "Stream-Closed", "Stream-Cancelled", "Stream-Error");
        assertThat(keys(DOCUMENT.response("get", OUTPUT, 200).get("content")))
                .containsExactly("audio/wav", "text/event-stream");
        assertThat(DOCUMENT.response("head", INBOX, 404).has("content")).isFalse();
    }

    @Test
    void aReadIsAnArrayAndAnAppendIsABatchOrOneItem() throws IOException {
        JsonNode page = jsonSchema(DOCUMENT.response("get", INBOX, 200));
        assertThat(DOCUMENT.violations(page, "[1,2]")).isEmpty();
        assertThat(DOCUMENT.violations(page, "1")).isNotEmpty();

        JsonNode batch = jsonSchema(DOCUMENT.body("post", INBOX));
        assertThat(DOCUMENT.violations(batch, "[1,2]")).isEmpty();
        assertThat(DOCUMENT.violations(batch, "1")).isEmpty();
        assertThat(DOCUMENT.violations(batch, "[]")).isNotEmpty();
        assertThat(keys(DOCUMENT.response("post", INBOX, 400).get("content"))).contains("application/problem+json");

        JsonNode rows = jsonSchema(DOCUMENT.body("post", ROWS));
        assertThat(DOCUMENT.violations(rows, "[[1,2]]")).isEmpty();
        assertThat(DOCUMENT.violations(rows, "[1,2]")).isNotEmpty();
    }

    @Test
    void onlyARequestThatCanCreateTheSessionTakesArgumentsAndExpiry() {
        assertThat(DOCUMENT.parameters("put", "/open"))
                .containsExactly("query n!", "header Stream-TTL", "header Stream-Expires-At", "header Idempotency-Key");
        assertThat(DOCUMENT.parameters("post", INBOX))
                .contains("query n", "header Stream-TTL", "header Producer-Seq", "header Stream-Closed");
        assertThat(DOCUMENT.parameters("post", ROWS)).doesNotContain("header Stream-TTL");
        assertThat(DOCUMENT.parameters("post", "/open" + FORK + "/streams/inbox"))
                .doesNotContain("query n", "header Stream-TTL");
    }

    @Test
    void aForkTakesDataOnlyOnASlotThatTakesAppends() {
        String input = "/open" + FORK + "/streams/inbox";
        String output = "/open" + FORK + "/streams/$result";
        assertThat(DOCUMENT.parameters("put", output))
                .contains(
                        "path fork!",
                        "header Stream-Forked-From!",
                        "header Stream-Fork-Offset",
                        "header Stream-Fork-Sub-Offset")
                .doesNotContain("header Stream-Closed");
        assertThat(DOCUMENT.operation("put", output).has("requestBody")).isFalse();
        assertThat(DOCUMENT.parameters("put", input)).contains("header Stream-Closed");
        assertThat(DOCUMENT.body("put", input)).isEqualTo(DOCUMENT.body("post", INBOX));
    }

    @Test
    void routesWithAuthNeedATokenAndTheirSessionsGiveOthers() {
        assertThat(schemes("get", INBOX)).isEmpty();
        assertThat(schemes("get", "/me")).containsExactly("weir.User");
        assertThat(schemes("delete", ROWS)).containsExactly("weir.User");
        assertThat(schemes("post", "/private" + SESSION + "/tokens")).containsExactly("weir.User");
        assertThat(schemes("get", ROWS))
                .containsExactly("weir.User", "weir.SessionToken", "weir.SessionTokenInQuery")
                .isEqualTo(schemes("post", ROWS))
                .containsExactlyInAnyOrderElementsOf(keys(DOCUMENT.tree().at("/components/securitySchemes")));
        assertThat(DOCUMENT.methods("/private" + FORK + "/tokens")).containsExactly("post");
        assertThat(keys(DOCUMENT.response("get", "/me", 401).get("headers"))).containsExactly("WWW-Authenticate");
        assertThat(keys(jsonSchema(DOCUMENT.body("put", "/private")).get("properties")))
                .containsExactly("title");
    }

    private static List<String> schemes(String method, String path) {
        return DOCUMENT.operation(method, path)
                .path("security")
                .valueStream()
                .flatMap(one -> keys(one).stream())
                .toList();
    }

    private static List<String> family(String base) {
        return DOCUMENT.paths().stream()
                .filter(path -> path.startsWith(base))
                .map(path -> path.substring(base.length()) + " " + DOCUMENT.methods(path))
                .toList();
    }
}
