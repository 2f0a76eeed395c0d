package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A backup of a busy server, restored elsewhere. */
class BackupTest {
    private static final String BUSY = Diaries.lines("busy", "s");

    @TempDir
    Path folder;

    @Test
    void aBackupTakenUnderLoadResumesInANewFolder() throws IOException {
        AtomicInteger acknowledged = new AtomicInteger();
        AtomicBoolean writing = new AtomicBoolean(true);
        int before;
        try (Weir old = Weir.serving(folder, "--plain-streams").start();
                Shell shell = new Shell(folder, old)) {
            Unfinished.begin(old, shell);
            Unfinished.setTimers(old);
            CompletableFuture<Void> writer = CompletableFuture.runAsync(
                    () -> {
                        while (writing.get()) {
                            old.append(BUSY, "'x'").expect(204);
                            acknowledged.incrementAndGet();
                        }
                    },
                    Thread::startVirtualThread);
            Await.until(() -> acknowledged.get() > 0 || writer.isDone());
            before = acknowledged.get();
            shell.run("./weir backup all.weir").expect(0);
            writing.set(false);
            writer.join();

            assertThat(shell.run("./weir restore all.weir --data data")
                            .expect(1)
                            .err())
                    .contains("data");
            assertThat(shell.run("head -c -9 all.weir > cut.weir; ./weir restore cut.weir --data new")
                            .expect(1)
                            .err())
                    .contains("cut.weir");
            shell.run("./weir restore all.weir --data new").expect(0);
        }

        try (Weir restored = new Weir(folder, folder.resolve("new"), (Path) null, "--plain-streams").start();
                Shell shell = new Shell(folder, restored)) {
            assertThat(Diaries.post(restored, "payer", "seal").expect(503).text())
                    .contains("weir release");
            shell.run("./weir release").expect(0);
            Unfinished.finish(restored, shell);
            restored.request("POST", BUSY).closing().send().expect(204);
            int kept = Await.items(restored, BUSY, Integer.MAX_VALUE).size();
            assertThat(kept).isBetween(before, acknowledged.get());
            assertThat(Await.items(restored, Diaries.answers("busy", "s"), Integer.MAX_VALUE))
                    .hasSize(kept)
                    .endsWith(kept + " x");
        }
    }
}
