package dev.weir.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.Json;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code examples/chat}, built by Maven and talking to a mock model. */
class ChatExampleTest {
    private static final Path CHAT =
            Path.of("../examples/chat").toAbsolutePath().normalize();
    private static final String KEY = "sk-mock-4f7a9c1e5b";

    @TempDir
    static Path folder;

    private static MockModel model;
    private static Weir weir;

    private final String sessionName = UUID.randomUUID().toString();
    private final String session = "/chat/invocations/" + sessionName;

    @BeforeAll
    static void start() throws IOException {
        model = new MockModel();
        // The key ends as it does when it comes from a file with CRLF.
        weir = new Weir(folder, CHAT)
                .launchedBy(
                        "env",
                        "OPENAI_BASE_URL=" + model.baseUrl(),
                        "OPENAI_MODEL=mock-1",
                        "OPENAI_API_KEY=" + KEY + "\r")
                .start();
    }

    @AfterEach
    void theModelWasAskedNothingElse() {
        assertThat(model.unexpected()).isEmpty();
    }

    @AfterAll
    static void stop() throws IOException {
        weir.close();
        model.close();
    }

    @Test
    void anAnswerThatAKillInterruptedIsReplacedForReadersAndInMemory() {
        ask("Name an animal");
        model.expect("Name an animal").say("Red", " fox");
        List<Object> seen = new ArrayList<>();
        String lastEventId;
        try (Events live = follow().events()) {
            lastEventId = readUntil(live, token(" fox"), seen);
            weir.killAndRestart();
        }

        MockModel.Call retry = model.expect("Name an animal");
        try (Events live = follow().header("Last-Event-ID", lastEventId).events()) {
            retry.say("Blue", " owl").finish();
            readUntil(live, "Done", seen);
        }
        assertThat(seen)
                .containsExactly(
                        asked("Name an animal"),
                        token("Red"),
                        token(" fox"),
                        "Restart",
                        token("Blue"),
                        token(" owl"),
                        "Done");
        assertThat(events(7)).as("a late reader").isEqualTo(seen);
        StoredAgent.withSession(weir, sessionName).awaitCheckpoint();
        assertThat(weir.log()).doesNotContain("warning");

        ask("Another");
        model.expect("Name an animal", "Blue owl", "Another").say("Cat").finish();
        assertThat(events(10)).endsWith("Done");
    }

    @Test
    void aResponseThatBreaksOffRestartsAndOneThatNeverFinishesIsForgotten() {
        ask("One");
        model.expect("One").say("Red").hangUp();
        model.expect("One").refuse(503, "busy");
        model.expect("One").say("Blue").finish();
        assertThat(events(5)).containsExactly(asked("One"), token("Red"), "Restart", token("Blue"), "Done");

        ask("Two");
        for (int attempt = 0; attempt < 4; attempt++) {
            model.expect("One", "Blue", "Two").say("Half").hangUp();
        }
        assertThat(failure(events(14))).contains("ended without a finish reason");

        ask("Three");
        model.expect("One", "Blue", "Three").say("Fine").finish();
        assertThat(events(17)).endsWith("Done");
    }

    enum Silence {
        BEFORE_THE_HEADERS,
        BEFORE_THE_FIRST_TOKEN,
        AFTER_A_TOKEN
    }

    // The limit is below the effect's own timeout, which would close the connection as well.
    @Timeout(45)
    @ParameterizedTest
    @EnumSource
    void stopClosesASilentConnectionAndTheChatGoesOn(Silence silence) {
        MockModel.Call call = fallSilent(silence);
        weir.append(session + "/streams/stops", "0").expect(204);
        Await.until(call::isClosed);

        boolean spoke = silence == Silence.AFTER_A_TOKEN;
        assertThat(events(spoke ? 3 : 2)).endsWith("Stopped");
        ask("Two");
        call = spoke ? model.expect("One", "Red", "Two") : model.expect("Two");
        // A stop that comes late, or twice, leaves the next answer alone.
        weir.append(session + "/streams/stops", "0").expect(204);
        call.say("Blue").finish();
        assertThat(events(spoke ? 6 : 5)).endsWith(asked("Two"), token("Blue"), "Done");
    }

    @Timeout(45)
    @ParameterizedTest
    @EnumSource
    void cancellingTheStreamClosesASilentConnection(Silence silence) {
        MockModel.Call call = fallSilent(silence);
        weir.request("DELETE", session + "/streams/events").send().expect(204);
        Await.until(call::isClosed);
    }

    private MockModel.Call fallSilent(Silence silence) {
        ask("One");
        MockModel.Call call = model.expect("One");
        switch (silence) {
            case BEFORE_THE_HEADERS -> {}
            case BEFORE_THE_FIRST_TOKEN -> call.begin();
            case AFTER_A_TOKEN -> {
                call.say("Red");
                assertThat(events(2)).endsWith(token("Red"));
            }
        }
        assertThat(call.isClosed()).isFalse();
        return call;
    }

    @Test
    void theAnswerGoesOnWhenItsOnlyReaderDisconnects() {
        ask("One");
        MockModel.Call call = model.expect("One").say("Red");
        try (Events live = follow().events()) {
            readUntil(live, token("Red"), new ArrayList<>());
        }
        call.say(" fox");
        assertThat(events(3)).endsWith(token(" fox"));
        assertThat(call.isClosed()).isFalse();
        call.finish();
        assertThat(events(4)).containsExactly(asked("One"), token("Red"), token(" fox"), "Done");
    }

    @Test
    void aRefusedKeyIsNotRetriedLoggedOrStored() throws IOException {
        ask("Who am I?");
        MockModel.Call call = model.expect("Who am I?");
        assertThat(call.header("authorization")).isEqualTo("Bearer " + KEY);
        assertThat(call.body().getString("model")).isEqualTo("mock-1");
        call.refuse(401, "Incorrect API key: " + KEY);

        assertThat(failure(events(2))).contains("Incorrect API key: [secret]");
        assertThat(weir.log()).contains("Incorrect API key").doesNotContain(KEY);
        StringBuilder stored = new StringBuilder();
        try (Stream<Path> files = Files.walk(folder.resolve("data"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                stored.append(Files.readString(file, ISO_8859_1));
            }
        }
        assertThat(stored.indexOf("Incorrect API key")).as("the stored failure").isNotNegative();
        assertThat(stored.indexOf(KEY)).as("the stored key").isNegative();
    }

    @Test
    void withoutAnEndpointItSaysHowToSetOne(@TempDir Path own) {
        try (Weir bare = new Weir(own, CHAT)
                .launchedBy("env", "-u", "OPENAI_BASE_URL", "-u", "OPENAI_MODEL", "-u", "OPENAI_API_KEY")
                .start()) {
            bare.append(session + "/streams/questions", "'Hello'").expect(204);
            assertThat(failure(Await.items(bare, session + "/streams/events", 2)))
                    .contains("export OPENAI_BASE_URL=", "export OPENAI_MODEL=", "export OPENAI_API_KEY=");
        }
    }

    @Test
    void anEndpointThatIsDownIsNamedAsTheCause() throws IOException {
        model.close();
        try {
            ask("One");
            assertThat(failure(events(2))).contains("Cannot connect. Check OPENAI_BASE_URL");
        } finally {
            model.listen();
        }
    }

    @Test
    void thePageChatsRefreshesRestartsStopsAndRegenerates() throws Exception {
        Path chromium = NodeScript.program(
                System.getenv().getOrDefault("WEIR_CHROMIUM", "chromium"),
                "Install Chromium, or set WEIR_CHROMIUM to the full path of Chromium or Chrome.");
        String first = "Name an <b>animal</b> 🦊";
        String markup = "<img src=x onerror=\"document.title='ran'\">";
        var call = new AtomicReference<MockModel.Call>();
        try (var browser = new NodeScript(folder, weir, "browser/chat.js", chromium.toString())) {
            browser.when("say Red", () -> call.set(model.expect(first).say("Red")));
            browser.when("say fox", () -> call.get().say(" fox"));
            browser.when("kill, then say Blue owl", () -> {
                weir.killAndRestart();
                model.expect(first).say("Blue", " owl").finish();
            });
            browser.when(
                    "say markup",
                    () -> call.set(model.expect(first, "Blue owl", "Another").say(markup)));
            browser.when("see the close", () -> Await.until(call.get()::isClosed));
            browser.when(
                    "say Green",
                    () -> call.set(model.expect(first, "Blue owl", "Another").say("Green")));
            browser.when("see the fork's close", () -> Await.until(call.get()::isClosed));
            browser.when(
                    "say Grey cat",
                    () -> model.expect(first, "Blue owl", "Another")
                            .say("Grey cat")
                            .finish());
            browser.when(
                    "refuse",
                    () -> model.expect(first, "Blue owl", "Another", "Grey cat", "More")
                            .refuse(400, "Too long"));
            assertThat(browser.succeed()).contains("Chatted");
        }
    }

    private void ask(String question) {
        weir.request("POST", session + "/streams/questions")
                .body("application/json", Json.encode(question).getBytes(UTF_8))
                .send()
                .expect(204);
    }

    private Request follow() {
        return weir.request("GET", session + "/streams/events?offset=-1&live=sse");
    }

    /** Adds items to {@code seen} up to {@code last}, and returns the id to go on from. */
    private static String readUntil(Events live, Object last, List<Object> seen) {
        while (true) {
            Events.Event page = live.next("data");
            new JsonArray(page.data()).forEach(seen::add);
            if (seen.getLast().equals(last)) {
                return page.id();
            }
        }
    }

    private List<Object> events(int count) {
        return Await.items(weir, session + "/streams/events", count);
    }

    private static JsonObject asked(String question) {
        return JsonObject.of("Asked", question);
    }

    private static JsonObject token(String text) {
        return JsonObject.of("Token", text);
    }

    private static String failure(List<Object> events) {
        return ((JsonObject) events.getLast()).getString("Failed");
    }
}
