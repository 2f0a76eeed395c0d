package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The server runs on a small tmpfs, mounted in a namespace of its own so that the mount ends with the process. */
class FullDiskTest {
    private static final String SESSION = "/pipes/a/echo/invocations/s/streams/";

    @Test
    void writesAreRefusedReadsGoOnAndWritingResumesWithNothingLost(@TempDir Path folder) throws Exception {
        Path disk = Files.createDirectory(folder.resolve("disk"));
        try (Weir weir = new Weir(folder, disk.resolve("data"), Weir.SHOWCASE)
                .launchedBy(mounting(disk))
                .start()) {
            Path ballast = Path.of("/proc/" + weir.pid() + "/root" + disk, "ballast");
            Files.write(ballast, new byte[60 << 20]);

            List<Object> sent = new ArrayList<>();
            Reply reply;
            do {
                sent.add(sent.size() + "x".repeat(100_000));
                reply = appendLast(weir, sent);
            } while (reply.status() == 200);
            assertThat(reply.expect(503).header("Retry-After")).isEqualTo("1");
            assertThat(sent).hasSizeGreaterThan(3);

            weir.request("POST", "/counters/a/increment").send().expect(503);
            assertThat(Await.items(weir, SESSION + "input", sent.size() - 1))
                    .startsWith(sent.subList(0, sent.size() - 1).toArray());
            assertThat(weir.log()).contains("is full");

            Files.delete(ballast);
            Await.until(() -> appendLast(weir, sent).status() != 503);
            weir.request("POST", SESSION + "input").closing().send().expect(204);
            assertThat(Await.items(weir, SESSION + "$result", Integer.MAX_VALUE))
                    .isEqualTo(sent);
            assertThat(weir.request("POST", "/counters/a/increment").send().text())
                    .isEqualTo("1");
        }
    }

    private static Reply appendLast(Weir weir, List<Object> sent) {
        return weir.request("POST", SESSION + "input")
                .producer("p", 0, sent.size() - 1L)
                .json("'" + sent.getLast() + "'")
                .send();
    }

    private static String[] mounting(Path disk) throws InterruptedException {
        for (String namespaces : List.of("-m", "-rm")) {
            List<String> prefix = List.of(
                    "unshare",
                    namespaces,
                    "sh",
                    "-c",
                    "mount -t tmpfs -o size=64m weir \"$0\" && exec \"$@\"",
                    disk.toString());
            try {
                ProcessBuilder probe = new ProcessBuilder(new ArrayList<>(prefix));
                probe.command().add("true");
                if (probe.start().waitFor() == 0) {
                    return prefix.toArray(String[]::new);
                }
            } catch (IOException _) {
                break;
            }
        }
        String reason = "The full-disk test needs Linux, `unshare`, and either root or user namespaces.";
        assertThat(System.getenv("CI")).as(reason).isNotEqualTo("true");
        System.err.println("SKIPPED: " + reason);
        return abort(reason);
    }
}
