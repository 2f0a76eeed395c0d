package dev.weir.server.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Claims;
import dev.weir.api.Endpoint;
import dev.weir.api.Principal;
import dev.weir.server.routes.Fixtures.Request;
import java.util.List;
import org.junit.jupiter.api.Test;

class RouteAccessTest {
    @AgentDefinition(mount = "/closed", auth = true, cors = "https://a.example")
    public interface Closed {
        @Endpoint(method = "POST", path = "/say")
        void say(Principal caller, String text);

        @Endpoint(
                method = "PUT",
                path = "/feed",
                cors = {"http://localhost:3000", "https://a.example"})
        AgentStream<String> feed(Principal caller);
    }

    @AgentDefinition(mount = "/open")
    public interface Open {
        @Endpoint(method = "PUT", path = "/news")
        AgentStream<String> news();

        @Endpoint(method = "GET", path = "/me", auth = true, cors = "*")
        String me(Principal caller);
    }

    private static final Identity ADA = new Identity(new Principal("https://id.example", "ada"), Claims.of(), true);

    private final RouteTable table = Fixtures.table(Closed.class, Open.class);

    @Test
    void anEndpointInheritsFromItsMountAndAddsToIt() {
        assertThat(table.routes())
                .filteredOn(Route::auth)
                .extracting(route -> route.method().name())
                .containsExactlyInAnyOrder("say", "feed", "me");
        assertThat(route("say").corsOrigins()).containsExactly("https://a.example");
        assertThat(route("feed").corsOrigins()).containsExactly("https://a.example", "http://localhost:3000");
        assertThat(route("me").corsOrigins()).containsExactly("*");
        assertThat(route("news").corsOrigins()).isEmpty();
    }

    @Test
    void aPrincipalComesFromTheCallerAlone() {
        Match match = (Match) table.resolve("POST", "/closed/say");
        Route say = match.route();
        assertThat(say.argumentBindings()).extracting(ArgumentBinding::key).containsExactly("text");
        assertThat(say.arguments(match, new Request("", List.of(), "{\"text\":\"hi\"}"), ADA))
                .containsExactly(ADA.principal(), "hi");
        Request forged =
                new Request("", List.of(), "{\"text\":\"hi\",\"caller\":{\"issuer\":\"x\",\"subject\":\"y\"}}");
        Fixtures.assertRefused(
                () -> say.arguments(match, forged, ADA), 400, "REQUEST_JSON_BODY_PARSING_FAILED", "caller");
        assertThat(route("feed").argumentsInUrl()).isTrue();
    }

    @Test
    void onlySessionsWithAuthHaveTokens() {
        Match plain = (Match) table.resolve("POST", "/closed/feed/invocations/s/tokens");
        assertThat(plain.resource()).isEqualTo(Match.Resource.TOKENS);
        assertThat(plain.sessionPath()).isEqualTo("/closed/feed/invocations/s");
        Match forked = (Match) table.resolve("POST", "/closed/feed/forks/f/invocations/s/tokens");
        assertThat(forked.resource()).isEqualTo(Match.Resource.TOKENS);
        assertThat(forked.sessionPath()).isEqualTo("/closed/feed/forks/f/invocations/s");
        assertThat(table.resolve("POST", "/open/news/invocations/s/tokens")).isInstanceOf(Resolution.NotFound.class);
    }

    @Test
    void examplesOfRoutesWithAuthSendAToken() {
        assertThat(route("me").exampleCommands("http://h"))
                .containsExactly("curl http://h/open/me -H \"Authorization: Bearer $JWT\"");
    }

    private Route route(String method) {
        return Fixtures.route(table, method);
    }
}
