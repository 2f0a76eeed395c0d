package dev.weir.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cluster.LocalPostgres;
import dev.weir.engine.core.In;
import dev.weir.store.Backup;
import dev.weir.store.Batch;
import dev.weir.store.Pages;
import dev.weir.store.RocksStore;
import dev.weir.store.Store;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Secrets and their key on real servers, in a folder and in a database. */
class SecretsTest {
    private static final String FIRST = "first-8Hq2LmZx4Tn7";
    private static final String SECOND = "second-Vb5Rk9Wd3Yc6";
    private static final String SESSION = "/desks/open/talk/invocations/s/streams/";

    private static final String DESK = """
            import dev.weir.api.*;
            import java.util.*;

            @AgentDefinition(mount = "/desks/{name}")
            public interface Desk {
                record Id(String name) {}
                record Config(Optional<Secret<String>> key, Optional<String> url) {}

                @Endpoint(method = "POST", path = "/talk") AgentStream<String> talk(AgentStream<String> lines);

                final class Code implements Desk {
                    private final Secret<String> key = Durable.config(Config.class).key().orElse(Secret.of("key", "no-"));

                    public AgentStream<String> talk(AgentStream<String> lines) {
                        return AgentStream.produce(out -> {
                            int seen = 0; // It prevents a checkpoint, so an open call keeps its code.
                            for (String line : lines) {
                                Secret<String> held = key;
                                out.emit("v1 " + ++seen + " " + Durable.run("ask", String.class, _ -> held.get().split("-")[0]));
                            }
                        });
                    }
                }
            }
            """;

    @TempDir
    Path folder;

    private Shell.Outcome deploy(Weir weir, String edition, String variables) throws IOException {
        Files.writeString(
                Files.createDirectories(folder.resolve("app/src/main/java")).resolve("Desk.java"),
                DESK.replace("v1", edition));
        Files.writeString(folder.resolve("app/weir.yaml"), """
                app: fleet
                httpApi: {deployments: {local: [{subdomain: fleet, agents: {Desk: {}}}]}}
                agents: {Desk: {config: {url: "{{ DESK_URL }}"}}}
                secretDefaults: {local: {key: "{{ DESK_KEY }}"}}
                """);
        return run(weir, variables + " ./weir deploy app --yes");
    }

    private Shell.Outcome run(Weir weir, String script) throws IOException {
        try (Shell shell = new Shell(folder, weir)) {
            return shell.run(script);
        }
    }

    private static Object say(Weir weir, int number) {
        weir.append(SESSION + "lines", "'hello'").expect(204);
        return Await.items(weir, SESSION + "$result", number).getLast();
    }

    private Weir withHome(String name, Weir server) {
        return server.launchedBy("env", "XDG_STATE_HOME=" + folder.resolve(name));
    }

    private static String lostKeyIn(String refusal) {
        assertThat(refusal).contains("sealed with the store key").doesNotContain("\tat ");
        return refusal.replaceAll("(?s).*--lost-store-key (\\w+).*", "$1");
    }

    @Test
    void aConversationOutlastsARotationAndTheLossOfTheKey() throws IOException {
        try (Weir weir = withHome("home", Weir.serving(folder)).start()) {
            deploy(weir, "v1", "DESK_KEY=" + FIRST).expect(0);
            assertThat(say(weir, 1)).isEqualTo("v1 1 first");
            deploy(weir, "v2", "DESK_KEY=" + SECOND).expect(0);
            assertThat(say(weir, 2)).isEqualTo("v1 2 second");
            run(weir, "./weir rollback app --yes && ./weir backup all.weir").expect(0);
            assertThat(say(weir, 3)).isEqualTo("v1 3 second");
        }
        String key = Files.readString(folder.resolve("home/weir/store-key")).strip();
        for (String copy : List.of("data", "all.weir")) {
            String bytes = StoredBytes.in(folder.resolve(copy));
            assertThat(bytes.contains("fleet/local")).isTrue();
            assertThat(List.of(FIRST, SECOND, key)).noneMatch(bytes::contains);
        }

        try (Weir weir = withHome("elsewhere", Weir.serving(folder))) {
            String lost = lostKeyIn(weir.failToStart());
            weir.options("--lost-store-key", lost).start();
            assertThat(weir.log()).contains("fleet/local is not served", "The secrets [key]");
            deploy(weir, "v2", "DESK_KEY=" + FIRST).expect(0);
            assertThat(say(weir, 4)).isEqualTo("v1 4 first");
            assertThat(weir.log()).doesNotContain(FIRST, SECOND, key);
        }
    }

    @Test
    void nodesNeedTheSameKeyAndAllFollowARotation() throws Exception {
        try (Fleet fleet = new Fleet(folder)) {
            Weir one = withHome("home", fleet.add(Ports.reserve()));
            Weir two = withHome("home", fleet.add(Ports.reserve()));
            fleet.startTogether();
            lostKeyIn(withHome("elsewhere", fleet.add(Ports.reserve())).failToStart());
            deploy(one, "v1", "DESK_KEY=" + FIRST).expect(0);
            assertThat(say(one, 1)).isEqualTo("v1 1 first");
            Weir owner = fleet.ownerOf("Desk(\"open\")");
            deploy(owner.equals(one) ? two : one, "v2", "DESK_KEY=" + SECOND).expect(0);
            assertThat(say(two, 2)).isEqualTo("v1 2 second");
            String rows =
                    String.join("", LocalPostgres.sql(fleet.url, "SELECT encode(content, 'escape') FROM weir_entries"));
            assertThat(rows.contains("fleet/local")).isTrue();
            assertThat(List.of(FIRST, SECOND)).noneMatch(rows::contains);
        }
    }

    @Test
    void aSecretThatCouldNotBeKeptOutIsRefused() throws IOException {
        try (Weir weir = Weir.serving(folder).start()) {
            assertThat(deploy(weir, "v1", "DESK_KEY=4821").expect(1).err())
                    .contains("the secret 'key', which is too short")
                    .doesNotContain("4821");
            assertThat(deploy(weir, "v1", "DESK_KEY=" + FIRST + " DESK_URL=/pay?key=" + FIRST)
                            .expect(1)
                            .err())
                    .contains("a setting that holds the value of the secret 'key'");
            Files.writeString(
                    Files.createDirectories(folder.resolve("app/src/main/resources"))
                            .resolve("app.env"),
                    "KEY=" + FIRST);
            assertThat(deploy(weir, "v1", "DESK_KEY=" + FIRST).expect(1).err())
                    .contains("The resource app.env holds the value of the secret 'key'");
        }
    }

    @Test
    void theFirstStartLeavesNothingOfFormat1InClear() throws IOException {
        Path data = folder.resolve("data");
        try (Backup backup = Backup.open(Path.of("fixtures", "wallets-format-1.weir"))) {
            RocksStore.restore(data, backup);
        }
        // It is long enough for a blob file, and does not compress.
        byte[] noise = new byte[6000];
        new Random(1).nextBytes(noise);
        List<String> clear = new ArrayList<>(List.of(Base64.getEncoder().encodeToString(noise)));
        try (RocksStore store = RocksStore.open(data)) {
            Pages pages = Pages.of(store::scan);
            for (List<Store.Entry> page = pages.next(); !page.isEmpty(); page = pages.next()) {
                page.forEach(entry -> noteOrAddSecrets(store, entry, clear));
            }
        }
        assertThat(clear).hasSizeGreaterThan(1).allMatch(StoredBytes.in(data)::contains);
        try (Weir weir = Weir.serving(folder).start()) {
            weir.request("POST", "/wallets/USD/add").json("{'cents':1}").send().expect(200);
        }
        assertThat(clear).noneMatch(StoredBytes.in(data)::contains);
    }

    /** Notes the first key in a record of keys. The list of applications is given the first of the secrets. */
    private static void noteOrAddSecrets(Store store, Store.Entry entry, List<String> secrets) {
        String text = new String(entry.value(), ISO_8859_1);
        if (entry.key()[1] == 'g' || entry.key()[1] == 'x') {
            secrets.add(new String(new In(entry.value()).bytes(), ISO_8859_1));
        } else if (text.startsWith("{\"wallets/local\"")) {
            JsonObject index = new JsonObject(text);
            index.getJsonObject("wallets/local").getJsonObject("secrets").put("key", secrets.getFirst());
            store.commit(new Batch().put(entry.key(), index.toBuffer().getBytes()));
        }
    }
}
