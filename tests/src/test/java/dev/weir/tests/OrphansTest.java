package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Deploys and rollbacks after which stored agents could not be called. */
class OrphansTest {
    private static final String ACCOUNT = """
            import dev.weir.api.*;

            @AgentDefinition(mount = "/accounts/{name}")
            public interface Account {
                record Id(String name) {}

                @Endpoint(method = "POST", path = "/add") int add();

                final class Code implements Account {
                    private int total;

                    public int add() { return ++total; }
                }
            }
            """;

    private static final String NUMBERED = ACCOUNT.replace("String name", "int name");

    @TempDir
    Path folder;

    private Shell.Outcome deploy(Shell shell, String source, String options) throws IOException {
        new VersionedApp(folder, "bank", "Account").write(source, 1);
        return shell.run("./weir deploy app " + options);
    }

    private static String add(Weir weir) {
        return weir.request("POST", "/accounts/7/add").send().expect(200).text();
    }

    @Test
    void aSwitchThatOrphansAgentsNeedsItsOwnFlag() throws IOException {
        try (Weir weir = Weir.serving(folder).start();
                Shell shell = new Shell(folder, weir)) {
            deploy(shell, NUMBERED, "--yes").expect(0);
            deploy(shell, ACCOUNT, "--yes").expect(0);
            assertThat(add(weir)).isEqualTo("1");

            Shell.Outcome refused = deploy(shell, NUMBERED, "--yes").expect(1);
            assertThat(refused.out()).contains("bank/local/Account(\"7\"): its id does not fit");
            assertThat(refused.err()).contains("1 stored agent", "--accept-orphans");
            JsonObject rollback = JsonObject.of("application", "bank", "environment", "local", "to", 1, "replaces", 2);
            assertThat(weir.api("POST", "/v1/deployments")
                            .json(rollback.encode())
                            .send()
                            .expect(409)
                            .text())
                    .contains("1 stored agent", "acceptOrphans");
            assertThat(add(weir)).isEqualTo("2");

            shell.run("./weir rollback app --yes --accept-orphans").expect(0);
            // An agent that was left behind holds up no later change, and is found again by its own Id.
            deploy(shell, ACCOUNT.replace("String name", "long name"), "--yes").expect(0);
            shell.run("./weir rollback app --to 2 --yes").expect(0);
            assertThat(add(weir)).isEqualTo("3");
        }
    }
}
