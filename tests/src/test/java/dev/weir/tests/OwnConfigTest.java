package dev.weir.tests;

import static dev.weir.tests.Refusals.envelope;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What becomes of an agent's own configuration when the code changes. */
class OwnConfigTest {
    @TempDir
    private Path folder;

    private Path application(String version, String fields, String values) throws IOException {
        Path app = folder.resolve(version);
        Path sources = Files.createDirectories(app.resolve("src/main/java"));
        Files.writeString(app.resolve("weir.yaml"), "app: bank\nagents: {Account: {config: " + values + "}}\n");
        Files.writeString(sources.resolve("Account.java"), """
                import dev.weir.api.*;

                @AgentDefinition
                public interface Account {
                    record Id(String name) {}

                    record Config(FIELDS) {}

                    String show();

                    final class Agent implements Account {
                        @Override
                        public String show() {
                            return Durable.config(Config.class).toString();
                        }
                    }
                }
                """.replace("FIELDS", fields));
        return app;
    }

    @Test
    void aDroppedFieldIsPassedOverAndAChangedOnePausesTheAgent() throws IOException {
        Path before =
                application("before", "int a, int b, int dropped, int changed", "{a: 1, b: 1, dropped: 1, changed: 1}");
        try (Weir weir = new Weir(folder, before).start()) {
            RestCall.account(weir, "kept")
                    .config("a", 7)
                    .config("dropped", 7)
                    .create()
                    .expect(200);
            RestCall.account(weir, "misfit").config("changed", 7).create().expect(200);

            weir.application(application("after", "int a, int b, boolean changed", "{a: 2, b: 2, changed: true}"))
                    .killAndRestart();
            assertThat(RestCall.account(weir, "kept").method("show").result())
                    .isEqualTo("Config[a=7, b=2, changed=true]");
            RestCall misfit = RestCall.account(weir, "misfit").method("show").key("k");
            assertThat(envelope(misfit.send(), 503, "AGENT_PAUSED")).contains("its own configuration", "changed");

            weir.application(before).killAndRestart();
            assertThat(misfit.result()).isEqualTo("Config[a=1, b=1, dropped=1, changed=7]");
        }
    }

    @Test
    void whatAClientHasSetNeverMeetsALaterSecretUnlessItIsMarked() throws IOException {
        String client = "client-0123456789abcdef";
        Path tokens = Files.writeString(folder.resolve("tokens"), "reports " + client + "\n");
        String values = "{url: real, language: en}";
        Path before = application("before", "String url, String language", values);
        Path after = application("after", "String url, @ClientSettable String language, Secret<String> key", values);
        Files.writeString(after.resolve("weir.yaml"), "secretDefaults: {local: {key: made-up-key}}\n", APPEND);
        try (Weir weir = new Weir(folder, before, "--client-tokens", tokens.toString()).start()) {
            RestCall.account(weir, "redirected")
                    .as(client)
                    .config("url", "chosen")
                    .create()
                    .expect(200);
            RestCall.account(weir, "marked")
                    .as(client)
                    .config("language", "sv")
                    .create()
                    .expect(200);
            RestCall.account(weir, "admins").config("url", "chosen").create().expect(200);

            weir.application(after).killAndRestart();
            RestCall redirected =
                    RestCall.account(weir, "redirected").method("show").key("k");
            assertThat(envelope(redirected.send(), 503, "AGENT_PAUSED")).contains("'url'", "@ClientSettable");
            assertThat(RestCall.account(weir, "marked").method("show").result())
                    .asString()
                    .startsWith("Config[url=real, language=sv,");
            assertThat(RestCall.account(weir, "admins").method("show").result())
                    .asString()
                    .startsWith("Config[url=chosen, language=en,");

            weir.application(before).killAndRestart();
            assertThat(redirected.result()).isEqualTo("Config[url=chosen, language=en]");
        }
    }
}
