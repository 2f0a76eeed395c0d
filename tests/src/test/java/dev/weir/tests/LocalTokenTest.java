package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.client.ClientInternals;
import dev.weir.client.Server;
import dev.weir.client.WeirClient;
import dev.weir.client.wire.Endpoints;
import dev.weir.client.wire.Rest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How a client that is set to local gets into {@code weir dev}. */
class LocalTokenTest {
    @AgentDefinition
    interface Ledger {
        record Id(String name) {}

        AgentStream<Integer> runningTotal(AgentStream<Integer> amounts);
    }

    @TempDir
    private Path folder;

    private Map<String, String> variables(String url) {
        return Map.of("HOME", folder.toString(), "WEIR_LOCAL_URL", url);
    }

    @Test
    void aClientOutlastsItsServerAndNoTokenDoes() throws IOException {
        try (Weir weir = new Weir(folder, Weir.SHOWCASE)
                .launchedBy("env", "-u", "XDG_STATE_HOME", "HOME=" + folder)
                .start()) {
            int port = weir.apiOrigin().getPort();
            Path file = folder.resolve(".local/state/weir/tokens/127.0.0.1-" + port);
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo("rw-------");
            String first = Files.readString(file).strip();

            Server local = ClientInternals.local(variables("http://localhost:" + port));
            try (WeirClient client = new WeirClient(local, "showcase", "local")) {
                Ledger ledger = client.get(Ledger.class, new Ledger.Id("a")).call();
                assertThat(ledger.runningTotal(AgentStream.of(1)).toList()).containsExactly(1);

                weir.kill();
                CompletableFuture<List<Integer>> waiting = CompletableFuture.supplyAsync(
                        () -> ledger.runningTotal(AgentStream.of(2)).toList(), Thread::startVirtualThread);
                weir.token("another-admin-token").start();
                assertThat(waiting.join()).containsExactly(3);
            }
            RestCall.request(weir, first, "GET", "/v1/agent-types").send().expect(401);

            weir.stop();
            assertThat(file).doesNotExist();
            assertThat(weir.log()).doesNotContain(first);
        }
    }

    @Test
    void withoutItsServersFileAClientSendsNothingAndSaysWhatToDo() throws IOException {
        Path tokens = Files.createDirectories(folder.resolve(".local/state/weir/tokens"));
        Files.writeString(tokens.resolve("127.0.0.1-9881"), "of-another");
        assertThatThrownBy(() -> Rest.get(Endpoints.local(variables("http://localhost:" + Ports.reserve())), "/"))
                .hasMessageContainingAll(tokens.toString(), "Start 'weir dev'");
        for (String host : List.of("weir.example", "localhost.example", "127.0.0.1.example", "192.0.2.1")) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> Endpoints.local(variables("http://" + host + ":9881")))
                    .withMessageContaining("must be on loopback");
        }
    }
}
