package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.client.Server;
import dev.weir.client.WeirClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code weir serve} with applications that change while their agents are alive. */
class DeployTest {

    private static final String MANIFEST = """
            app: shop
            httpApi:
              deployments:
                local:
                  - {subdomain: shop, agents: {Till: {}}}
            agents:
              Till: {config: {label: one}}
            secretDefaults:
              local: {key: "{{ TILL_KEY }}"}
            """;

    private static final String TILL = """
            import dev.weir.api.*;
            import java.nio.file.*;
            import java.util.*;

            @AgentDefinition(mount = "/tills/{name}")
            public interface Till {
                record Id(String name) {}
                record Config(String label, Secret<String> key) {}
                enum Coin { GOLD }
                record Sale(int amount, Coin coin) {}

                @Endpoint(method = "POST", path = "/add") String add(Sale sale);
                @Endpoint(method = "POST", path = "/follow") AgentStream<String> follow(AgentStream<Sale> sales);
                @Endpoint(method = "GET", path = "/key") int keyLength();
                String work(String folder) throws Exception;

                final class Code implements Till {
                    private int total;
                    public String add(Sale sale) { return "v1:" + (total += sale.amount()); }
                    public AgentStream<String> follow(AgentStream<Sale> sales) {
                        return AgentStream.produce(out -> {
                            int seen = 0; // It prevents a checkpoint, so an open call keeps its code.
                            for (Sale sale : sales) if (++seen < 100) out.emit(add(sale));
                        });
                    }
                    public int keyLength() {
                        Secret<String> key = Durable.config(Config.class).key();
                        return Durable.run("measure", Integer.class, _ -> key.get().length());
                    }
                    public String work(String folder) throws Exception {
                        return Durable.run("work", String.class, attempt -> {
                            Files.createFile(Path.of(folder, "started" + attempt.attempt()));
                            while (!Files.exists(Path.of(folder, "go"))) Thread.sleep(10);
                            return "attempt " + attempt.attempt();
                        });
                    }
                }
            }
            """;

    private static final String SALE = "{'amount':1,'coin':'GOLD'}";
    private static final String SESSION = "/tills/busy/follow/invocations/s/streams/";

    @TempDir
    Path folder;

    private Weir weir;
    private Shell shell;

    private void serve(String... options) throws IOException {
        weir = Weir.serving(folder, options).start();
        shell = new Shell(folder, weir);
    }

    @AfterEach
    void stop() {
        shell.close();
        weir.close();
        assertThat(weir.log()).doesNotContain("first-secret", "ERROR");
    }

    private Shell.Outcome deploy(String manifest, String source, String options) throws IOException {
        Files.writeString(
                Files.createDirectories(folder.resolve("app/src/main/java")).resolve("Till.java"), source);
        Files.writeString(folder.resolve("app/weir.yaml"), manifest);
        return shell.run("TILL_KEY=first-secret ./weir deploy app " + options);
    }

    private String add(String agent) {
        return weir.append("/tills/" + agent + "/add", "{'sale':" + SALE + "}")
                .expect(200)
                .text()
                .replace("\"", "");
    }

    private String api(String path) {
        return new Request("GET", URI.create(weir.apiOrigin() + path))
                .header("Authorization", "Bearer " + weir.token())
                .send()
                .expect(200)
                .text();
    }

    @Test
    void sessionsKeepTheirCodeTheirTypesAndTheirUrls() throws Exception {
        serve("--agent-idle-timeout", "300ms");
        assertThat(deploy(MANIFEST, TILL, "--yes").expect(0).out())
                .contains("starts at revision 1", "The agent type Till is added");
        assertThat(add("idle")).isEqualTo("v1:1");
        weir.append(SESSION + "sales", SALE).expect(204);

        String wider = TILL.replace("v1:", "v2:")
                .replace("GOLD }", "GOLD, IRON }")
                .replace("Coin coin)", "Coin coin, Optional<String> note)")
                .replace("/follow", "/watch");
        assertThat(deploy(MANIFEST, wider, "--yes").expect(0).out())
                .contains(
                        "from revision 1 to revision 2",
                        "BREAKING: The endpoint POST /tills/{name}/follow",
                        "  Coin gains the case IRON",
                        "  Sale gains the optional field note");
        weir.killAndRestart();

        assertThat(add("idle")).isEqualTo("v2:2");
        assertThat(add("busy")).isEqualTo("v1:2");
        weir.append(SESSION + "sales", "{'amount':1,'coin':'IRON'}").expect(400);
        weir.append("/tills/new/follow/invocations/s/streams/sales", SALE).expect(404);
        assertThat(shell.run("./weir agent list").expect(0).out())
                .containsPattern("Till\\(\"busy\"\\) +1 .*It stays for now")
                .containsPattern("Till\\(\"idle\"\\) +2 +\\w+\n");
        weir.request("POST", SESSION + "sales").json(SALE).closing().send().expect(204);
        assertThat(Await.items(weir, SESSION + "$result", 3)).containsExactly("v1:1", "v1:3");
        assertThat(add("busy")).isEqualTo("v2:4");

        assertThat(shell.run("./weir rollback app --to 1 --check").out())
                .contains("Agents that move: 2", "Nothing was changed");
        Await.until(() -> {
            collectGarbage();
            return api("/v1/deployments")
                    .matches(".*\"revision\":1,[^}]*\"loaded\":false.*\"revision\":2,[^}]*\"loaded\":true.*");
        });
        assertThat(weir.get(SESSION + "$result").expect(200).text()).isEqualTo("[\"v1:1\",\"v1:3\"]");
    }

    private void collectGarbage() {
        try {
            new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "jcmd")
                                    .toString(),
                            "-J-XX:TieredStopAtLevel=1",
                            Long.toString(weir.pid()),
                            "GC.run")
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void aJavaClientResumesInTheTypesThatItBeganWith() throws Exception {
        serve();
        deploy(MANIFEST, TILL, "--yes").expect(0);
        BlockingQueue<Optional<Till.Sale>> sales =
                new LinkedBlockingQueue<>(List.of(Optional.of(new Till.Sale(1, Till.Coin.GOLD))));
        try (WeirClient client = new WeirClient(Server.custom(weir.apiOrigin(), weir.token()), "shop", "local")) {
            AgentStream<String> totals = client.get(Till.class, new Till.Id("a"))
                    .call()
                    .follow(AgentStream.produce(out -> {
                        for (Optional<Till.Sale> sale = sales.take(); sale.isPresent(); sale = sales.take()) {
                            out.emit(sale.get());
                        }
                    }));
            assertThat(totals.pull()).contains("v1:1");

            deploy(
                            MANIFEST,
                            TILL.replace("v1:", "v2:").replace("Coin coin)", "Coin coin, Optional<String> note)"),
                            "--yes")
                    .expect(0);
            weir.killAndRestart();
            sales.addAll(List.of(Optional.of(new Till.Sale(2, Till.Coin.GOLD)), Optional.empty()));

            assertThat(totals.pull()).contains("v1:3");
            assertThat(totals.pull()).isEmpty();
        }
    }

    @AgentDefinition
    interface Till {
        record Id(String name) {}

        enum Coin {
            GOLD
        }

        record Sale(int amount, Coin coin) {}

        AgentStream<String> follow(AgentStream<Sale> sales);
    }

    @Test
    void codeThatCannotReplayIsNamedBeforeAndAfterItIsDeployed() throws Exception {
        serve();
        assertThat(deploy(MANIFEST, TILL, "").expect(1).err()).contains("Add --yes");
        assertThat(weir.get("/tills/a/key").expect(404).text()).contains("No application is served");
        // The field cannot be stored, so an agent can move only by a replay.
        String first =
                TILL.replace("int total;", "int total; private java.io.Writer notes = new java.io.StringWriter();");
        deploy(MANIFEST, first, "--yes").expect(0);
        assertThat(deploy(MANIFEST, first, "").expect(0).out()).contains("Nothing changes");
        add("a");

        String timed = first.replace("return \"v1:\"", "Durable.now(); return \"v2:\"");
        assertThat(deploy(MANIFEST, timed, "--check").expect(1).out())
                .contains("stay on their revision: 1", "shop/local/Till(\"a\"): ", "attempted to read the clock");
        assertThat(api("/v1/deployments")).doesNotContain("\"revision\":2");
        deploy(MANIFEST, timed, "--yes").expect(0);

        assertThat(List.of(add("a"), add("b"))).containsExactly("v1:2", "v2:1");
        assertThat(shell.run("./weir agent list --format json").expect(0).out())
                .containsPattern(
                        "\"revision\":1,\"status\":\"loaded\",\"upgrade\":\"stays\",\"reason\":\"[^\"]*read the clock");
        assertThat(shell.run("./weir rollback app --yes").expect(0).out()).contains("from revision 2 to revision 1");
        weir.killAndRestart();
        assertThat(List.of(add("a"), add("b"), add("c"))).containsExactly("v1:3", "v2:2", "v1:1");
        deploy(MANIFEST, first.replace("v1:", "v3:"), "--yes").expect(0);
        assertThat(shell.run("./weir rollback app --yes").expect(0).out()).contains("from revision 3 to revision 1");
        assertThat(shell.run("./weir rollback app --yes").expect(1).err()).contains("no revision before 1");
    }

    @Test
    void applicationsAndEnvironmentsShareAServer() throws Exception {
        Path tokens = Files.writeString(folder.resolve("tokens"), "service a-token-of-a-service\n");
        serve("--client-tokens", tokens.toString());
        String two = MANIFEST.replace("httpApi:", "environments: {local: {}, edge: {}}\nhttpApi:")
                        .replace(
                                "agents:\n  Till: {config",
                                "    edge:\n      - {domain: Edge.example:443, agents: {Till: {}}}\nagents:\n  Till: {config")
                + "  edge: {key: abc-edge}\n";
        deploy(two, TILL, "--yes").expect(0);
        assertThat(deploy(two, TILL.replace("v1:", "edge:"), "--yes --environment edge")
                        .expect(0)
                        .out())
                .contains("BREAKING: shop/local is no longer served at localhost");
        assertThat(deploy(MANIFEST.replace("app: shop", "app: bank"), TILL, "--yes")
                        .expect(1)
                        .err())
                .contains("shop/local is served at shop.localhost");
        assertThat(deploy(MANIFEST, TILL.replace("{name}\")", "{name}\", auth = true)"), "--yes")
                        .expect(1)
                        .err())
                .contains("--jwt-issuer");

        String curl =
                "ask() { curl -s --noproxy '*' -H \"Host: $1\" \"${@:3}\" " + weir.origin() + "/tills/a/$2; echo; }; ";
        String sale = "--json '{\"sale\":{\"amount\":1,\"coin\":\"GOLD\"}}'";
        assertThat(shell.run(curl + "ask shop.localhost:9006 add " + sale + "; ask edge.EXAMPLE add " + sale
                                + "; ask shop.localhost key; ask edge.example key; ask localhost key")
                        .out()
                        .lines())
                .startsWith("\"v1:1\"", "\"edge:1\"", "12", "8")
                .last()
                .asString()
                .contains("No application is served");

        deploy(MANIFEST, TILL, "--yes").expect(0);
        Shell.Outcome rotated =
                shell.run("TILL_KEY=second ./weir deploy app --yes").expect(0);
        assertThat(rotated.out()).contains("The secret key changes").doesNotContain("second");
        assertThat(shell.run(curl + "ask shop.localhost key").out()).isEqualTo("6\n");
        assertThat(shell.run("TEST_TOKEN=a-token-of-a-service ./weir rollback app --yes")
                        .expect(1)
                        .err())
                .contains("Only the admin token");
        weir.request("PUT", "/v1/stream/a").send().expect(404);
    }

    @Test
    void stoppingWaitsForARunningEffect() throws Exception {
        serve();
        deploy(MANIFEST, TILL, "--yes").expect(0);
        String call = "invoke 'shop/local/Till(\"a\")' work '" + folder + "' --idempotency-key k";
        shell.run(call + " --trigger").expect(0);
        Await.until(() -> Files.exists(folder.resolve("started1")));

        ProcessHandle server = ProcessHandle.of(weir.pid()).orElseThrow();
        server.destroy();
        Await.until(() -> new Request("GET", URI.create(weir.apiOrigin() + "/healthz"))
                        .send()
                        .status()
                == 503);
        Files.createFile(folder.resolve("go"));
        server.onExit().join();
        weir.start();

        assertThat(shell.run(call).expect(0).out()).contains("attempt 1");
    }
}
