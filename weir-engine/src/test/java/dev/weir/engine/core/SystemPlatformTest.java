package dev.weir.engine.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

class SystemPlatformTest {
    @Test
    void anAbandonedThreadIsFreedWithAllThatItsStackHolds() {
        try (SystemPlatform platform = new SystemPlatform()) {
            CompletableFuture<WeakReference<Object>> onStack = new CompletableFuture<>();
            platform.startAgentThread(() -> {
                Object held = new Object();
                onStack.complete(new WeakReference<>(held));
                synchronized (held) {
                    platform.abandonThread();
                }
            });
            while (!onStack.join().refersTo(null)) {
                assertThat(Thread.interrupted()).as("the test's time is up").isFalse();
                System.gc();
            }
        }
    }

    @Test
    void timersRunWhileEveryBackgroundThreadIsBlocked() throws Exception {
        CompletableFuture<Boolean> rung = new CompletableFuture<>();
        try (SystemPlatform platform = new SystemPlatform()) {
            for (int i = 0; i < 1000; i++) {
                platform.runInBackground(rung::join);
            }
            platform.schedule(1, () -> rung.complete(true));

            try {
                assertThat(rung.get()).isTrue();
            } finally {
                rung.complete(false);
            }
        }
    }

    @Test
    void aRepeatOutlivesItsErrorsAndALostJobIsReported() throws Exception {
        Error error = new OutOfMemoryError("injected");
        CountDownLatch rounds = new CountDownLatch(3);
        CompletableFuture<Error> lost = new CompletableFuture<>();
        try (SystemPlatform platform = new SystemPlatform()) {
            platform.onLostJob(lost::complete);
            platform.repeat(1, () -> {
                rounds.countDown();
                if (rounds.getCount() > 0) {
                    throw error;
                }
                return false;
            });
            rounds.await();
            assertThat(lost).isNotDone();

            platform.runInBackground(() -> {
                throw error;
            });
            assertThat(lost.get()).isSameAs(error);
        }
    }

    @Test
    void backgroundThreadsThatAreAllBlockedAreNoticed() {
        CompletableFuture<Boolean> unblocked = new CompletableFuture<>();
        try (SystemPlatform platform = new SystemPlatform()) {
            for (int i = 0; i < 1000; i++) {
                platform.runInBackground(unblocked::join);
            }
            BooleanSupplier works = platform.vitals().stream()
                    .filter(vital -> vital.trouble().contains("background"))
                    .findAny()
                    .orElseThrow()
                    .works();
            List<Boolean> answers = List.of(works.getAsBoolean(), works.getAsBoolean());
            unblocked.complete(true);

            assertThat(answers).containsExactly(true, false);
        }
    }

    @Test
    void noThreadKeepsTheCodeOfTheAgentThatGaveItsFirstJob() throws IOException {
        try (SystemPlatform platform = new SystemPlatform();
                URLClassLoader application = new URLClassLoader(new URL[0])) {
            CompletableFuture<ClassLoader> ofCommits = new CompletableFuture<>();
            CompletableFuture<ClassLoader> ofBackground = new CompletableFuture<>();

            platform.startAgentThread(() -> {
                Thread.currentThread().setContextClassLoader(application);
                platform.runOnCommitThread(
                        0, () -> ofCommits.complete(Thread.currentThread().getContextClassLoader()));
                platform.runInBackground(
                        () -> ofBackground.complete(Thread.currentThread().getContextClassLoader()));
            });

            assertThat(List.of(ofCommits.join(), ofBackground.join()))
                    .containsOnly(Thread.currentThread().getContextClassLoader());
        }
    }
}
