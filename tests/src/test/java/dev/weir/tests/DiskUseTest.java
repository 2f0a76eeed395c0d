package dev.weir.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What retention and erasure do to the data folder. */
class DiskUseTest {
    private static final int MIB = 1 << 20;
    private static final String COPY = "/diaries/ann/copy/invocations/s/streams/";

    @TempDir
    Path folder;

    private Stream<File> files() {
        return Stream.of("data/rocksdb", "data/payloads")
                .map(name -> folder.resolve(name).toFile().listFiles())
                .filter(Objects::nonNull)
                .flatMap(Stream::of);
    }

    private long size() {
        return files().mapToLong(File::length).sum();
    }

    private boolean holds(String text) {
        return files().anyMatch(file -> {
            try {
                return Files.readString(file.toPath(), ISO_8859_1).contains(text);
            } catch (NoSuchFileException _) {
                return false;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    @Test
    void retentionShrinksTheFolderAndKeepsWhatIsStillNeeded() {
        try (Weir weir = new Weir(folder, Diaries.APP).start()) {
            Random random = new Random(1);
            byte[] noise = new byte[8 * MIB];
            for (int i = 0; i < 6; i++) {
                random.nextBytes(noise);
                weir.request("POST", COPY + "input")
                        .body("application/octet-stream", noise)
                        .send()
                        .expect(204);
            }
            weir.request("POST", COPY + "input").closing().send().expect(204);
            Await.until(() -> weir.request("HEAD", COPY + "$result").send().closed());
            Diaries.fill(weir, "ann");
            weir.append(Diaries.lines("bo", "open"), "'a'").expect(204);
            String afterFirst = weir.get(Diaries.answers("bo", "open") + "?live=long-poll&offset=-1")
                    .expect(200)
                    .nextOffset();
            Diaries.preventCheckpoints(weir, "cy");
            weir.append(Diaries.lines("cy", "open"), "'a'").expect(204);
            weir.stop();
            assertThat(size()).isGreaterThan(48L * MIB);

            weir.options("--retention", "1s").start();
            Await.until(() -> size() < 4 * MIB);
            weir.get(COPY + "$result?offset=-1").expect(410);
            Await.until(() -> weir.get(Diaries.lines("ann", "bulk")).status() == 410);
            Diaries.fork(weir, Diaries.lines("ann", "bulk"), "late", 1).expect(410);
            Await.until(
                    () -> weir.get(Diaries.answers("bo", "open") + "?offset=-1").status() == 410);

            weir.killAndRestart();
            weir.append(Diaries.lines("ann", "bulk"), "'again'").expect(410);
            assertThat(Diaries.count(weir, "ann")).isEqualTo("5000");
            try (Events answers = weir.request("GET", Diaries.answers("bo", "open") + "?live=sse&offset=" + afterFirst)
                    .events()) {
                weir.append(Diaries.lines("bo", "open"), "'b'").expect(204);
                assertThat(answers.next("data").data()).isEqualTo("[\"2 b\"]");
            }
            weir.append(Diaries.lines("cy", "open"), "'b'").expect(204);
            assertThat(Await.items(weir, Diaries.answers("cy", "open"), 2)).containsExactly("1 a", "2 b");
        }
    }

    @Test
    void aPurgeLeavesAnAgentsDataInNoFile() throws IOException {
        // Random text is not compressed, so it can be found in a file.
        String secret = UUID.randomUUID().toString();
        try (Weir weir = new Weir(folder, Diaries.APP).start();
                Shell shell = new Shell(folder, weir)) {
            weir.append(Diaries.lines("ann", "s"), "'" + secret + "'").expect(204);
            // This one goes to a payload file.
            weir.append(Diaries.lines("ann", "s"), "'" + secret.repeat(4000) + "'")
                    .expect(204);
            Diaries.fork(weir, Diaries.lines("ann", "s"), "copy", 1).expect(201);
            weir.append(Diaries.lines("bo", "s"), "'kept'").expect(204);
            assertThat(holds(secret)).isTrue();

            shell.run("./weir agent delete --yes --purge " + Diaries.quoted("ann"))
                    .expect(0);
            assertThat(holds(secret)).isFalse();
            weir.killAndRestart();
            assertThat(Await.items(weir, Diaries.answers("bo", "s"), 1)).containsExactly("1 kept");
        }
    }
}
