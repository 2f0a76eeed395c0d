package dev.weir.tests;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonArray;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of getting-started.md on the archive, in an empty folder, with a busy stream beside them. */
class GettingStartedTest {
    private static final Pattern STEP = Pattern.compile("(?s)```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?");
    private static final String QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

    /** In what is shown, an ellipsis stands for anything. */
    private record Step(String script, String shown) {}

    private final int port = Ports.reserve();
    private final int apiPort = Ports.reserve();

    @TempDir
    Path folder;

    @TempDir
    Path scratch;

    private Terminal terminal;
    private Process server;

    @Test
    @Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void fromTheArchiveToARollbackWithAStreamThatLosesNothing() throws Exception {
        String page = Files.readString(Path.of("../docs/getting-started.md"));
        List<Step> steps = STEP.matcher(page)
                .results()
                .map(step -> new Step(step.group(1), step.group(2)))
                .toList();
        int deployed = 1
                + IntStream.range(0, steps.size())
                        .filter(i -> steps.get(i).script().contains("weir deploy"))
                        .findFirst()
                        .orElseThrow();
        Archive.pack(folder, scratch);

        terminal = new Terminal(folder, scratch, variables());
        try (Terminal _ = terminal) {
            for (Step step : steps.subList(0, deployed)) {
                follow(step);
            }
            assertThat(terminal.run("cat target/surefire-reports/*.txt")).contains("Tests run: 1, Failures: 0");
            assertThat(terminal.run("cat src/main/java/lobby/GreeterAgent.java"))
                    .containsIgnoringWhitespaces(page.split("```java\n", -1)[1].split("```", -1)[0]);

            try (Visitors visitors = new Visitors()) {
                assertThat(terminal.run("weir agent get 'Greeter(\"busy\")'"))
                        .contains("greet")
                        .doesNotContain("No checkpoint");
                for (Step step : steps.subList(deployed, steps.size())) {
                    follow(step);
                }
                visitors.assertAllWereGreetedOnce();
            }
            assertThat(terminal.errors()).doesNotContain("\tat ", "Updated ", "warning:");
            assertArchiveRunsThroughALinkOnEachPlatform();
        }
    }

    private Map<String, String> variables() {
        return Map.of(
                "JAVA_HOME",
                System.getProperty("java.home"),
                "WEIR_URL",
                "http://127.0.0.1:" + apiPort,
                "WEIR_JAVA_OPTS",
                QUICK_JVM,
                "MAVEN_OPTS",
                QUICK_JVM,
                "XDG_CACHE_HOME",
                scratch.toString(),
                "XDG_STATE_HOME",
                scratch.toString(),
                "no_proxy",
                "127.0.0.1");
    }

    private void follow(Step step) throws IOException {
        if (step.script().matches("weir (dev|serve)\\b.*\n")) {
            if (server != null) {
                server.toHandle().destroy();
                assertThat(server.onExit().join().exitValue()).isEqualTo(143);
            }
            server = terminal.serve(step.script().strip() + " --port " + port + " --api-port " + apiPort);
            return;
        }
        String printed = terminal.run(step.script().replace("localhost:9006", "127.0.0.1:" + port));
        if (step.shown() != null) {
            assertThat(printed.strip())
                    .as(step.script())
                    .matches(Pattern.compile("…")
                            .splitAsStream(" " + step.shown().strip() + " ")
                            .map(part -> Pattern.quote(part.strip()))
                            .collect(Collectors.joining("(?s:.*)")));
        }
    }

    private void assertArchiveRunsThroughALinkOnEachPlatform() throws IOException {
        assertThat(terminal.run("""
                        cd ..
                        mv weir 'moved away'
                        ln -s '../moved away/bin/weir' data/link
                        data/link --version
                        head -n 3 'moved away/LICENSE'
                        "$JAVA_HOME/bin/jar" -tf 'moved away'/lib/rocksdbjni-*.jar | grep '^lib'
                        """))
                .startsWith("weir ")
                .contains("Apache License", "linux64.so", "linux-aarch64.so", "osx-x86_64.jnilib", "osx-arm64.jnilib");
    }

    /** Sends names to one session all the time, and reads the greetings on one connection. */
    private final class Visitors implements AutoCloseable {
        private static final int PACE_MILLIS = 100;

        private final CountDownLatch done = new CountDownLatch(1);
        private final FutureTask<Integer> writer = new FutureTask<>(this::write);
        private final Events greetings;

        Visitors() {
            request("POST", "names").json("'1'").send().expect(204);
            request("GET", "$result?offset=-1&live=long-poll").send().expect(200);
            greetings = request("GET", "$result?offset=-1&live=sse").events();
            Thread.ofVirtual().start(writer);
        }

        private int write() throws InterruptedException {
            int sent = 1;
            while (!done.await(PACE_MILLIS, MILLISECONDS)) {
                request("POST", "names").json("'" + ++sent + "'").send().expect(204);
            }
            request("POST", "names").json("'" + ++sent + "'").closing().send().expect(204);
            return sent;
        }

        void assertAllWereGreetedOnce() throws Exception {
            done.countDown();
            int sent = writer.get();
            List<Object> read = new ArrayList<>();
            for (Events.Event event = greetings.next(); event != null; event = greetings.next()) {
                if (event.type().equals("data")) {
                    new JsonArray(event.data()).forEach(read::add);
                }
            }
            // The deploy and the rollback each reach the open stream between two items.
            assertThat(read.stream()
                            .map(greeting -> greeting.toString().substring(0, 1))
                            .collect(Collectors.joining()))
                    .matches("H+W+H+");
            assertThat(read)
                    .map(greeting -> greeting.toString().replace("Welcome", "Hello"))
                    .containsExactlyElementsOf(IntStream.rangeClosed(1, sent)
                            .mapToObj(n -> "Hello, " + n + "! You are visitor " + n + ".")
                            .toList());
        }

        private Request request(String method, String stream) {
            return new Request(
                    method,
                    URI.create("http://127.0.0.1:" + port + "/greeters/busy/greet/invocations/s/streams/" + stream));
        }

        @Override
        public void close() {
            done.countDown();
            greetings.close();
        }
    }
}
