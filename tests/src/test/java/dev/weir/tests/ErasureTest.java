package dev.weir.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The items of deleted slots and expired sessions, in backups and in the data folder's files. */
class ErasureTest {
    @TempDir
    Path folder;

    @Test
    void theyLeaveTheStoreAcrossAKillAndItsFilesWithAPurge() throws IOException {
        // Compression leaves random text as it is. The long item goes to a blob or payload file.
        String deleted = UUID.randomUUID().toString();
        String expired = UUID.randomUUID().toString();
        String kept = UUID.randomUUID().toString();
        try (Weir weir = new Weir(folder, Diaries.APP).start();
                Shell shell = new Shell(folder, weir)) {
            weir.append(Diaries.lines("ann", "kept"), "'" + kept + "'").expect(204);
            weir.append(Diaries.lines("ann", "deleted"), "'" + deleted + "x".repeat(40_000) + "'")
                    .expect(204);
            weir.request("POST", Diaries.lines("ann", "expired"))
                    .header("Stream-TTL", 1)
                    .json("'" + expired + "'")
                    .send()
                    .expect(204);
            Await.items(weir, Diaries.answers("ann", "deleted"), 1);
            assertThat(files()).contains(deleted, expired);
            weir.request("DELETE", Diaries.lines("ann", "deleted")).send().expect(204);
            weir.request("DELETE", Diaries.answers("ann", "deleted")).send().expect(204);
            weir.killAndRestart();

            Await.until(() -> {
                String backup = weir.api("GET", "/v1/backup").send().expect(200).text();
                assertThat(backup.contains(kept)).isTrue();
                return !backup.contains(deleted) && !backup.contains(expired);
            });
            shell.run("./weir purge").expect(0);
            String files = files();
            assertThat(List.of(deleted, expired, kept))
                    .filteredOn(files::contains)
                    .containsExactly(kept);
            assertThat(Diaries.count(weir, "ann")).isEqualTo("3");
        }
    }

    private String files() throws IOException {
        StringBuilder all = new StringBuilder();
        for (String name : List.of("data/rocksdb", "data/payloads")) {
            for (File file :
                    Objects.requireNonNullElse(folder.resolve(name).toFile().listFiles(), new File[0])) {
                try {
                    all.append(Files.readString(file.toPath(), ISO_8859_1));
                } catch (NoSuchFileException _) {
                    // The store has just replaced it.
                }
            }
        }
        return all.toString();
    }
}
