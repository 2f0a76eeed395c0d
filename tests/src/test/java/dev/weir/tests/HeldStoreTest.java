package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEException;
import dev.weir.cluster.LocalPostgres;
import dev.weir.engine.core.Hold;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Stores that are restored or copied, and wait for their release. */
class HeldStoreTest {
    private static final String REMINDER = "/diaries/clock/remind/invocations/s";

    @TempDir
    Path folder;

    private static boolean isHeld(Weir weir) {
        return weir.api("GET", "/metrics").send().expect(200).text().contains("\nweir_store_held 1");
    }

    @Test
    void aRestoredDatabaseIsHeldOnAllNodesUntilOneIsToldToReleaseIt() throws IOException, JOSEException {
        try (Weir old = Weir.serving(folder).start();
                Shell shell = new Shell(folder, old)) {
            shell.run("./weir deploy --yes '" + Diaries.APP + "'").expect(0);
            shell.run("./weir backup all.weir").expect(0);
        }
        try (Fleet fleet = new Fleet(folder)) {
            Weir first = fleet.add(Ports.reserve());
            Weir second = fleet.add(Ports.reserve());
            try (Shell shell = new Shell(folder, Weir.serving(folder))) {
                assertThat(shell.run("./weir restore all.weir --store " + fleet.url)
                                .expect(0)
                                .out())
                        .contains("weir release");
            }
            fleet.startTogether();
            assertThat(fleet.nodes).allMatch(node -> isHeld(node) && node.log().contains("This store is held"));

            // Eight agents are on both nodes.
            List<String> names = List.of("a", "b", "c", "d", "e", "f", "g", "h");
            for (String name : names) {
                first.request("PUT", REMINDER.replace("clock", name) + "?seconds=0")
                        .send()
                        .expect(201);
            }
            assertThat(Diaries.post(second, "ann", "seal").expect(503).text()).contains("weir release");
            for (String name : names) {
                String answers = REMINDER.replace("clock", name) + "/streams/$result";
                assertThat(Await.items(first, answers, 1)).containsExactly("set");
            }

            try (Shell shell = new Shell(folder, second)) {
                assertThat(shell.run("./weir hold --store " + fleet.url)
                                .expect(1)
                                .err())
                        .contains("Stop all nodes");
                assertThat(shell.run("./weir release").expect(0).out()).contains("Released");
                for (String name : names) {
                    assertThat(Await.items(first, REMINDER.replace("clock", name) + "/streams/$result", 3))
                            .containsExactly("set", "due");
                }
                Await.until(() -> !isHeld(first) && !isHeld(second));

                fleet.nodes.forEach(Weir::stop);
                Await.until(() -> LocalPostgres.sql(fleet.url, "SELECT id FROM weir_nodes WHERE lease_until > now()")
                        .isEmpty());
                shell.run("./weir hold --store " + fleet.url).expect(0);
            }
            assertThat(LocalPostgres.sql(fleet.url, "SELECT encode(key, 'hex') FROM weir_entries"))
                    .contains(HexFormat.of().formatHex(Hold.MARK.key()));
        }
    }

    @Test
    void aCopiedFolderIsHeldAndReleasedWhileNoServerRuns() throws IOException {
        try (Weir weir = new Weir(folder, Diaries.APP).start();
                Shell shell = new Shell(folder, weir)) {
            for (String name : List.of("kept", "dropped")) {
                RestCall.diary(weir, name)
                        .method("tear")
                        .key("k")
                        .at(Instant.parse("2200-01-01T00:00:00Z"))
                        .answer();
            }
            assertThat(shell.run("./weir hold --data data").expect(1).err()).contains("in use");
            weir.kill();
            shell.run("./weir hold --data data").expect(0);

            weir.start();
            assertThat(weir.api("GET", "/v1/store").send().text()).isEqualTo("{\"held\":true}");
            weir.request("PUT", REMINDER + "?seconds=0").send().expect(201);
            assertThat(Diaries.post(weir, "ann", "seal").expect(503).text()).contains("held");
            assertThat(Await.items(weir, REMINDER + "/streams/$result", 1)).containsExactly("set");
            Matcher dropped = Pattern.compile("2200-01-01T00:00:00Z +scheduled call +\\S+dropped..\\.tear +(\\w+)")
                    .matcher(shell.run("./weir pending").expect(0).out());
            assertThat(dropped.find()).isTrue();
            assertThat(shell.run("./weir pending --cancel " + dropped.group(1) + " && ./weir pending")
                            .expect(0)
                            .out())
                    .contains("kept", "clock", "ann")
                    .doesNotContain("dropped");
            weir.kill();

            assertThat(shell.run("./weir release --data data").expect(0).out()).contains("Released");
            assertThat(Await.items(weir.start(), REMINDER + "/streams/$result", 3))
                    .containsExactly("set", "due");
        }
    }
}
