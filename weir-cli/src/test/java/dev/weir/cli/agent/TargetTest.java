package dev.weir.cli.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.cli.manifest.EnvironmentServer;
import dev.weir.client.wire.Endpoint;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Only chooses; nothing here connects. */
class TargetTest {
    private static final String MANIFEST = """
            app: shop
            environments:
              edge:
                server: {url: "https://edge.example", auth: {staticToken: "{{ EDGE }}"}}
              home: {server: local}
              sky: {server: cloud}
            """;

    @TempDir
    Path folder;

    @Test
    void withNothingItIsTheServerThatHasLeftATokenForTheDefaultPort() throws IOException {
        Map<String, String> variables = Map.of("XDG_STATE_HOME", folder.toString());
        assertThatThrownBy(() -> find(null, variables)).hasMessageContainingAll("localhost:9881", "weir dev");

        Files.writeString(Files.createDirectories(folder.resolve("weir/tokens")).resolve("127.0.0.1-9881"), "live\n");
        assertThat(find(null, variables).endpoint()).hasToString("http://localhost:9881");
        assertThat(find(null, variables).endpoint().token().read()).isEqualTo("live");
        leaveLocalServer("http://localhost:9881");
        assertThat(find(null, variables).endpoint().token().read()).isEqualTo("live");
    }

    @Test
    void theManifestNamesTheServerAndTheVariablesWin() throws IOException {
        Files.writeString(folder.resolve("weir.yaml"), MANIFEST);
        leaveLocalServer("http://localhost:7");
        assertThat(find(null, Map.of("EDGE", "e\r\n")))
                .isEqualTo(new Target(endpoint("https://edge.example", "e"), "shop", "edge"));
        assertThat(find(null, Map.of("WEIR_URL", "http://b.example/", "WEIR_TOKEN", "t"))
                        .endpoint())
                .isEqualTo(endpoint("http://b.example", "t"));
        assertThat(Target.find(folder, null, null, new EnvironmentServer.Local(), Map.of()))
                .isEqualTo(new Target(endpoint("http://localhost:7", "own"), "shop", "home"));
        assertThat(find("sky", Map.of("WEIR_CLOUD_URL", "https://c.example", "WEIR_TOKEN", "t"))
                        .endpoint())
                .isEqualTo(endpoint("https://c.example", "t"));
        assertThatThrownBy(() -> find(null, Map.of())).hasMessageContaining("variable EDGE");
        assertThatThrownBy(() -> find("sky", Map.of())).hasMessageContaining("Set WEIR_CLOUD_URL");
        assertThatThrownBy(() -> find("hom", Map.of())).hasMessageContaining("Did you mean 'home'?");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://b.example:7",
                "http://localhost.example:7",
                "http://127.0.0.1.example:7",
                "http://192.0.2.1:7"
            })
    void noStoredTokenGoesToAnotherHost(String url) throws IOException {
        Files.writeString(folder.resolve("weir.yaml"), MANIFEST);
        leaveLocalServer(url);
        assertThatThrownBy(() -> find("home", Map.of())).hasMessageStartingWith("There is no token");
        assertThatThrownBy(() -> find("edge", Map.of("WEIR_URL", url, "EDGE", "e")))
                .hasMessageStartingWith("There is no token");
    }

    @Test
    void theLocalTokenGoesOnlyToItsOwnPort() throws IOException {
        leaveLocalServer("http://localhost:7");
        assertThat(find(null, Map.of("WEIR_URL", "http://[::1]:7"))
                        .endpoint()
                        .token()
                        .read())
                .isEqualTo("own");
        assertThatThrownBy(() -> find(null, Map.of("WEIR_URL", "http://127.0.0.1:8")))
                .hasMessageStartingWith("No server of this user has left a token");
    }

    @Test
    void errorsHoldNoSecret() throws IOException {
        assertThatThrownBy(() -> find(null, Map.of("WEIR_URL", "http://me:hunter2@localhost")))
                .hasMessageStartingWith("WEIR_URL is not")
                .hasMessageNotContaining("hunter2");
        Files.writeString(folder.resolve("weir.yaml"), MANIFEST.replace(" \"{{ EDGE }}\"", "hunter2"));
        assertThatThrownBy(() -> find(null, Map.of()))
                .hasMessageContaining("with a space")
                .hasMessageNotContaining("hunter2");
    }

    private Target find(String environment, Map<String, String> variables) {
        return Target.find(folder, null, environment, null, variables);
    }

    private void leaveLocalServer(String url) throws IOException {
        Files.writeString(
                Files.createDirectory(folder.resolve("weir-temp")).resolve("local-server.json"),
                "{\"url\":\"" + url + "\",\"token\":\"own\"}");
    }

    private static Endpoint endpoint(String url, String token) {
        return new Endpoint(URI.create(url), token);
    }
}
