package dev.weir.engine.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SystemPlatformTest {
    @Test
    void noThreadKeepsTheCodeOfTheAgentThatGaveItsFirstJob() throws IOException {
        try (SystemPlatform platform = new SystemPlatform();
                URLClassLoader application = new URLClassLoader(new URL[0])) {
            CompletableFuture<ClassLoader> ofCommits = new CompletableFuture<>();
            CompletableFuture<ClassLoader> ofBackground = new CompletableFuture<>();

            platform.startAgentThread(() -> {
                Thread.currentThread().setContextClassLoader(application);
                platform.runOnCommitThread(
                        () -> ofCommits.complete(Thread.currentThread().getContextClassLoader()));
                platform.runInBackground(
                        () -> ofBackground.complete(Thread.currentThread().getContextClassLoader()));
            });

            assertThat(List.of(ofCommits.join(), ofBackground.join()))
                    .containsOnly(Thread.currentThread().getContextClassLoader());
        }
    }
}
