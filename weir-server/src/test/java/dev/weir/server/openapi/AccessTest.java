package dev.weir.server.openapi;

import static dev.weir.server.openapi.Document.jsonSchema;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Claims;
import dev.weir.api.DurableStreamPolicy;
import dev.weir.api.Endpoint;
import dev.weir.api.Result;
import dev.weir.api.Unit;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class AccessTest {
    @AgentDefinition(mount = "/shops/{shop}", owner = "shop=org")
    interface Shop {
        record Id(String shop) {}

        @Endpoint(
                method = "POST",
                path = "/pay",
                requires = "roles=clerk or boss",
                refuses = {"409 PAID", "409 VOID", "402 NO_CREDIT"},
                errStatus = 409)
        Result<Unit, String> pay(Claims claims);

        @Endpoint(
                method = "POST",
                path = "/feed",
                refuses = {"402 NO_CREDIT", "429 SLOW"})
        @DurableStreamPolicy(allowForks = false)
        AgentStream<String> feed();
    }

    private static final Document DOCUMENT = Document.of(Shop.class);
    private static final String PAY = "/shops/{shop}/pay";
    private static final String FEED = "/shops/{shop}/feed/invocations/{session}/streams/$result";

    private static String description(String method, String path, int status) {
        return DOCUMENT.response(method, path, status).get("description").asText();
    }

    @Test
    void theRulesAreShownAndTheClaimsAreNoArgument() {
        assertThat(DOCUMENT.faults()).isEmpty();
        assertThat(description("post", PAY, 403))
                .contains("org has to equal the agent's shop", "roles has to have clerk or boss");
        assertThat(description("head", FEED, 403)).contains("org has to equal").doesNotContain("roles");
        assertThat(DOCUMENT.operation("post", PAY).has("security")).isTrue();
        assertThat(DOCUMENT.operation("post", PAY).has("requestBody")).isFalse();
        assertThat(DOCUMENT.paths()).noneMatch(path -> path.contains("/forks/"));
    }

    @Test
    void refusalsAndErrsShareAStatusWithWhatHadItBefore() throws IOException {
        assertThat(description("post", PAY, 402)).contains("NO_CREDIT");
        assertThat(description("get", FEED, 402)).contains("NO_CREDIT");
        assertThat(description("get", FEED, 424)).contains("SLOW");
        assertThat(description("post", PAY, 409)).contains("contradicts", "returned an error", "PAID or VOID");
        JsonNode conflict = jsonSchema(DOCUMENT.response("post", PAY, 409));
        assertThat(DOCUMENT.violations(conflict, "\"declined\"")).isEmpty();
        assertThat(DOCUMENT.violations(conflict, "{\"code\":\"PAID\",\"error\":\"x\"}"))
                .isEmpty();
        assertThat(DOCUMENT.violations(jsonSchema(DOCUMENT.response("post", PAY, 500)), "\"declined\""))
                .isNotEmpty();
    }
}
