package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.client.Server;
import dev.weir.client.WeirClient;
import dev.weir.tests.client.CuttingProxy;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One conversation stays open while its code changes. */
class ConversationTest {
    private static final String SESSION = "/talks/a/talk/invocations/s/streams/";
    private static final int DEPLOYS = 10;

    private static final String SOURCE = """
            import dev.weir.api.*;
            import java.util.*;

            @AgentDefinition(mount = "/talks/{name}")
            public interface Talk {
                record Id(String name) {}
                enum Mood { CALM, LOUD }
                record Remark(int amount, Mood mood) {}
                record Answer(String text, Mood mood) {}

                @Endpoint(method = "POST", path = "/talk") AgentStream<Answer> talk(AgentStream<Remark> remarks);
                @Endpoint(method = "GET", path = "/past") List<String> past();
                @Endpoint(method = "GET", path = "/loud") int loud();

                final class Code implements Talk {
                    private final List<String> past = new ArrayList<>();
                    private final Map<Mood, Integer> totals = new EnumMap<>(Mood.class);
                    public AgentStream<Answer> talk(AgentStream<Remark> remarks) {
                        return remarks.map(remark -> {
                            past.add("vVERSION:" + totals.merge(remark.mood(), remark.amount() * VERSION, Integer::sum));
                            return new Answer(past.getLast(), remark.mood());
                        });
                    }
                    public List<String> past() { return past; }
                    public int loud() { return totals.get(Mood.LOUD); }
                }
            }
            """;

    /** What a client was built with. */
    @AgentDefinition
    interface Talk {
        record Id(String name) {}

        enum Mood {
            CALM,
            LOUD
        }

        record Remark(int amount, Mood mood) {}

        record Answer(String text, Mood mood) {}

        AgentStream<Answer> talk(AgentStream<Remark> remarks);
    }

    private final List<String> expected = new ArrayList<>();
    private int total;

    @TempDir
    Path folder;

    private Weir weir;

    @AfterEach
    void stop() {
        weir.close();
        assertThat(weir.log()).doesNotContain("ERROR", "warning");
    }

    @Test
    void tenDeploysWithKillsBetweenThemChangeOnlyWhatFollows() throws Exception {
        weir = Weir.serving(folder).start();
        try (Shell shell = new Shell(folder, weir)) {
            app().deploy(shell, SOURCE, 1);
            remark(1);
            FutureTask<List<Object>> live = new FutureTask<>(() -> Await.live(weir, SESSION + "$result"));
            Thread reader = Thread.ofVirtual().start(live);
            try {
                for (int version = 2; version <= 1 + DEPLOYS; version++) {
                    assertAnswers();
                    assertThat(app().deploy(shell, SOURCE, version)).contains("Agents that move: 1");
                    // One kill comes before the new code has run, and the next while it may be running.
                    if (version % 2 == 0) {
                        weir.killAndRestart();
                    }
                    remark(version);
                    if (version % 2 == 1) {
                        weir.killAndRestart();
                    }
                    append(expected.size() - 1).expect(204);
                }
                weir.request("POST", SESSION + "remarks").closing().send().expect(204);
                assertThat(texts(live.get())).isEqualTo(expected);
                assertAnswers();
            } finally {
                reader.interrupt();
            }
        }
    }

    @Test
    void aWebSocketStaysAttachedAndKeepsItsTypesWhileThoseOfTheCodeChange() throws IOException {
        String noted = SOURCE.replace("String text, Mood mood", "String text, Mood mood, Optional<String> note")
                .replace("remark.mood());", "remark.mood(), Optional.of(\"note\"));");
        String reordered = noted.replace("CALM, LOUD", "LOUD, CALM");
        weir = Weir.serving(folder).start();
        BlockingQueue<Optional<Talk.Remark>> remarks = new LinkedBlockingQueue<>();
        try (Shell shell = new Shell(folder, weir);
                CuttingProxy proxy = new CuttingProxy(weir::apiOrigin, 1);
                WeirClient client = new WeirClient(Server.custom(proxy.origin(), weir.token()), "chat", "local")) {
            app().deploy(shell, SOURCE, 1);
            AgentStream<Talk.Answer> answers = client.get(Talk.class, new Talk.Id("a"))
                    .call()
                    .talk(AgentStream.produce(out -> {
                        for (Optional<Talk.Remark> next = remarks.take(); next.isPresent(); next = remarks.take()) {
                            out.emit(next.get());
                        }
                    }));
            IntConsumer exchange = version -> {
                remarks.add(Optional.of(new Talk.Remark(1, Talk.Mood.LOUD)));
                assertThat(answers.pull()).contains(new Talk.Answer(expect(1, version), Talk.Mood.LOUD));
            };
            exchange.accept(1);
            int connections = proxy.connections();

            int version = 1;
            for (String source : List.of(noted, reordered)) {
                assertThat(app().deploy(shell, source, ++version)).contains("Agents that move: 1");
                exchange.accept(version);
            }
            // The client could not be sent this constant.
            assertThat(app().deploy(shell, reordered.replace("CALM }", "CALM, SHY }"), version + 1))
                    .contains("a call of talk is open, and its clients would break: Mood gains the case SHY");
            exchange.accept(version);
            assertThat(proxy.connections()).as("the client's connections").isEqualTo(connections);

            weir.killAndRestart();
            exchange.accept(version);
            // Both directions could mistake one constant for the other, so the fields have to confirm it.
            assertThat(weir.get("/talks/a/loud").expect(200).text()).isEqualTo(Integer.toString(total));
            remarks.add(Optional.empty());
            assertThat(answers.pull()).isEmpty();
        }
    }

    @Test
    void devTakesNewCodeAtAReloadAndAfterAKill() throws IOException {
        app().write(SOURCE, 1);
        weir = new Weir(folder, folder.resolve("app")).start();
        remark(1);
        assertAnswers();

        app().write(SOURCE, 2);
        weir.awaitLine("Reloaded.");
        remark(2);
        Await.items(weir, SESSION + "$result", 2);
        weir.kill();

        app().write(SOURCE, 3);
        weir.start();
        append(1).expect(204);
        remark(3);
        assertAnswers();
    }

    private VersionedApp app() {
        return new VersionedApp(folder, "chat", "Talk");
    }

    /** Returns what that version of the code has to answer next. */
    private String expect(int amount, int version) {
        total += amount * version;
        expected.add("v" + version + ":" + total);
        return expected.getLast();
    }

    private void remark(int version) {
        int sequence = expected.size();
        append(sequence).expect(200);
        expect(sequence + 1, version);
    }

    private Reply append(int sequence) {
        return weir.request("POST", SESSION + "remarks")
                .producer("speaker", 0, sequence)
                .json("{'amount':" + (sequence + 1) + ",'mood':'LOUD'}")
                .send();
    }

    private void assertAnswers() {
        assertThat(texts(Await.items(weir, SESSION + "$result", expected.size())))
                .isEqualTo(expected);
        assertThat(weir.get("/talks/a/past").expect(200).array()).containsExactlyElementsOf(expected);
    }

    private static List<String> texts(List<Object> answers) {
        return answers.stream()
                .map(answer -> ((JsonObject) answer).getString("text"))
                .toList();
    }
}
