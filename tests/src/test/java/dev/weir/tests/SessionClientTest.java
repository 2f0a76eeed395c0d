package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The WebSocket session protocol, as seen by the client in {@code tests/js/session}. That client is written from the
 * protocol's description and shares no code with Weir.
 */
class SessionClientTest {
    private static final Path APPLICATION = Weir.app("sessions");

    @TempDir
    static Path folder;

    private static Weir shared;

    @BeforeAll
    static void start() throws IOException {
        Files.createFile(clientTokens());
        shared = new Weir(folder, APPLICATION, "--client-tokens", clientTokens().toString()).start();
    }

    @AfterAll
    static void stop() {
        shared.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"strictness", "starting", "values", "streams", "violations", "limits", "resuming", "access"})
    void theSuitePasses(String suite) throws Exception {
        try (var script = run(suite, shared)) {
            assertPasses(script);
        }
        assertThat(shared.log()).doesNotContain("gai1_", shared.token(), "ERROR");
    }

    @Test
    void sessionsSurviveAKillAndNoticeARestoredFolder(@TempDir Path own) throws Exception {
        Path data = own.resolve("data");
        Path copy = own.resolve("copy");
        try (var weir = new Weir(own, data, APPLICATION).start();
                var script = run("restarts", weir)) {
            script.when("kill, copy the data and restart", () -> restart(weir, () -> copy(data, copy)));
            script.when(
                    "kill, restore the copy and restart with a changed greeter",
                    () -> restart(weir, () -> {
                        Files.move(data, own.resolve("replaced"));
                        Files.move(copy, data);
                        weir.application(withChangedGreeter(own.resolve("changed")));
                    }));
            assertPasses(script);
        }
    }

    @Test
    void nothingOutlastsItsUse(@TempDir Path own) throws Exception {
        try (var weir = new Weir(own, APPLICATION).javaOptions("-Xmx256m").start();
                var script = run("leftovers", weir)) {
            assertPasses(script);
            assertThat(weir.log()).doesNotContain("OutOfMemoryError");
        }
    }

    @Test
    void onlySilentSocketsAreClosed(@TempDir Path own) throws Exception {
        try (var weir = new Weir(own, APPLICATION, "--stall-timeout", "2s").start();
                var script = run("stalls", weir)) {
            assertPasses(script);
        }
    }

    private static NodeScript run(String suite, Weir weir) throws IOException {
        return new NodeScript(
                folder,
                weir,
                "--test-reporter=tap",
                "session/" + suite + ".js",
                describe(weir).toString());
    }

    private static void assertPasses(NodeScript script) throws InterruptedException {
        assertThat(script.succeed()).containsPattern("# pass [1-9]").contains("# fail 0", "# cancelled 0");
    }

    private static Path clientTokens() {
        return folder.resolve("client-tokens");
    }

    /** Writes the file in which a suite finds its server. */
    private static Path describe(Weir weir) throws IOException {
        var server = JsonObject.of(
                "origin", weir.apiOrigin().toString(),
                "token", weir.token(),
                "clientTokens", clientTokens().toString());
        return Files.writeString(folder.resolve("server.json"), server.encode());
    }

    private interface FileWork {
        void run() throws IOException;
    }

    private static void restart(Weir weir, FileWork whileDown) {
        try {
            weir.kill();
            whileDown.run();
            describe(weir.start());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path withChangedGreeter(Path application) throws IOException {
        Files.createDirectory(application);
        copy(APPLICATION.resolve("weir.yaml"), application.resolve("weir.yaml"));
        copy(APPLICATION.resolve("src"), application.resolve("src"));
        Path greeter = application.resolve("src/main/java/sessions/GreeterAgent.java");
        Files.writeString(greeter, Files.readString(greeter).replace("greeted", "renamed"));
        return application;
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)));
            }
        }
    }
}
