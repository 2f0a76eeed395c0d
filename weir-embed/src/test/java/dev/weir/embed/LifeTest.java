package dev.weir.embed;

import static dev.weir.embed.Labs.A;
import static dev.weir.embed.Labs.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.AgentRef;
import dev.weir.api.AgentStream;
import dev.weir.api.Pending;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class LifeTest {
    private final Mailer mailer = new Mailer();

    @TempDir
    private Path folder;

    private static String post(int port, String path) throws IOException {
        var http = (HttpURLConnection)
                URI.create("http://127.0.0.1:" + port + path).toURL().openConnection(Proxy.NO_PROXY);
        http.setRequestMethod("POST");
        try {
            return new String(http.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        } finally {
            http.disconnect();
        }
    }

    @Test
    void twoRunSideBySideAndLeaveNoThread() throws Exception {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        try (Weir one = Labs.builder(mailer)
                        .data(folder.resolve("one"))
                        .port(0)
                        .apiPort(0)
                        .token("t")
                        .start();
                Weir two =
                        Labs.builder(mailer).data(folder.resolve("two")).port(0).start()) {
            assertThat(post(one.port(), "/labs/a/add")).isEqualTo("2");
            assertThat(one.get(Lab.class, A).call().add()).isEqualTo(4);
            assertThat(post(two.port(), "/labs/a/add")).isEqualTo("2");
            assertThat(one.apiPort()).isNotIn(one.port(), two.port());
            assertThatThrownBy(two::apiPort).hasMessageContaining("The API port is off");

            assertThatThrownBy(Labs.builder(mailer).data(folder.resolve("one"))::start)
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining(folder.resolve("one").toString());
            Weir third = Labs.builder(mailer)
                    .data(folder.resolve("three"))
                    .port(two.port())
                    .build();
            assertThatThrownBy(third::start).hasMessageContaining("Cannot listen on 127.0.0.1:" + two.port());
            two.close();
            third.start().close();
        }
        until(() -> {
            // The thread of a Cleaner ends only once that has been collected.
            System.gc();
            // The JDK's own threads carry virtual ones, and keep this test's connections.
            return Thread.getAllStackTraces().keySet().stream()
                    .allMatch(thread -> before.contains(thread)
                            || thread.getName().matches("ForkJoinPool.*|VirtualThread-.*|Keep-Alive-Timer"));
        });
    }

    @Test
    void closingWaitsForAnEffect() throws InterruptedException {
        Weir weir = Labs.builder(mailer).data(folder).start();
        AgentRef<Lab> lab = weir.get(Lab.class, A);
        lab.trigger(agent -> agent.mail("slow"));
        until(mailer.slowMail::hasQueuedThreads);
        CompletableFuture<Void> closed = CompletableFuture.runAsync(weir::close);
        until(() -> weir.health().status() == Health.Status.DRAINING);
        mailer.slowMail.release();
        closed.join();
        assertThat(weir.health().status()).isEqualTo(Health.Status.STOPPED);
        assertThatThrownBy(() -> lab.call().add()).hasMessageContaining("Weir is not running");

        try (Weir _ = weir.start()) {
            assertThat(lab.call().add()).isEqualTo(2);
            assertThat(mailer.sent).hasSize(1);
        }
    }

    @Test
    void anEffectThatOutlastsTheDrainRunsAgain() throws InterruptedException {
        Weir weir = Labs.builder(mailer).drainTimeout(Duration.ofMillis(10)).start();
        Pending<String> mail = weir.get(Lab.class, A).start(agent -> agent.mail("slow"));
        until(mailer.slowMail::hasQueuedThreads);
        weir.close();
        assertThatThrownBy(mail::await)
                .isInstanceOf(CancellationException.class)
                .hasMessageContaining("closed");
        until(() -> !mailer.slowMail.hasQueuedThreads());

        mailer.slowMail.release();
        try (Weir _ = weir.start()) {
            assertThat(weir.get(Lab.class, A).call().add()).isEqualTo(2);
            assertThat(mailer.sent).hasSize(2);
        }
    }

    @Test
    void closingCancelsTheStreamsThatNobodyCouldResume() throws InterruptedException {
        Weir weir = Labs.builder(mailer).start();
        AgentRef<Lab> lab = weir.get(Lab.class, A);
        AgentStream<Integer> ticks = lab.call().ticks();
        assertThat(ticks.pull()).contains(1);
        var _ = lab.call().shelves(2);
        var _ = lab.start(Lab::ticks);
        until(() -> lab.call().openProducers() == 4);
        weir.close();
        assertThatThrownBy(ticks::pull).isInstanceOf(CancellationException.class);

        try (Weir _ = weir.start()) {
            until(() -> lab.call().openProducers() == 0);
        }
    }
}
