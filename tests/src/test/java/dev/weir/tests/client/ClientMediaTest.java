package dev.weir.tests.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.AgentStream;
import dev.weir.api.Binary;
import dev.weir.api.ByteStream;
import dev.weir.client.Server;
import dev.weir.client.WeirClient;
import dev.weir.tests.Weir;
import java.io.File;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientMediaTest {
    private static Weir weir;

    @BeforeAll
    static void start(@TempDir Path folder) {
        weir = new Weir(folder, Weir.SHOWCASE)
                .javaOptions("-Xmx256m", "-XX:+ExitOnOutOfMemoryError")
                .start();
    }

    @AfterAll
    static void stop() {
        weir.close();
    }

    /** A client in a JVM of its own, so that its heap can be capped too. */
    static final class Transfer {
        private static final int MEBIBYTES = 250;

        private Transfer() {}

        static void main(String[] arguments) throws Exception {
            Server server = Server.local();
            try (WeirClient client = new WeirClient(server, "showcase", "local")) {
                MediaAgent media =
                        client.get(MediaAgent.class, new MediaAgent.Id("large")).call();
                long begun = System.nanoTime();
                transform(media);
                long between = System.nanoTime();
                uploadVideo(media);
                System.out.printf(
                        "Hashes match: transform took %.1f s and uploadVideo %.1f s%n",
                        (between - begun) / 1e9, (System.nanoTime() - between) / 1e9);
            }
        }

        private static AgentStream<byte[]> blocks(MessageDigest digest) {
            SplittableRandom random = new SplittableRandom(1);
            return AgentStream.produce(out -> {
                for (int i = 0; i < MEBIBYTES; i++) {
                    byte[] block = new byte[1 << 20];
                    random.nextBytes(block);
                    digest.update(block);
                    out.emit(block);
                }
            });
        }

        private static void transform(MediaAgent media) throws Exception {
            MessageDigest sent = MessageDigest.getInstance("SHA-256");
            MessageDigest received = MessageDigest.getInstance("SHA-256");
            ByteStream input =
                    ByteStream.produceBytes(out -> blocks(sent).forEach(block -> out.emit(block, 0, block.length)));
            try (InputStream output =
                    media.transform(input).mapBytes(value -> ~value).toInputStream()) {
                assertThat(output.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), received)))
                        .isEqualTo((long) MEBIBYTES << 20);
            }
            assertThat(received.digest()).isEqualTo(sent.digest());
        }

        private static void uploadVideo(MediaAgent media) throws Exception {
            MessageDigest sent = MessageDigest.getInstance("SHA-256");
            String hash = media.uploadVideo(blocks(sent).map(block -> Binary.of(block, "video/mp4")));
            assertThat(hash).isEqualTo(HexFormat.of().formatHex(sent.digest()));
        }
    }

    @Test
    void aQuarterGibibyteGoesThroughSmallHeaps() throws Exception {
        String printed = java(System.getProperty("java.class.path"), Transfer.class.getName());
        System.out.print(printed);
        assertThat(printed).startsWith("Hashes match");
        assertThat(weir.log()).doesNotContain("OutOfMemoryError");
    }

    @Test
    void binariesKeepTheirBordersAndTypes() {
        try (WeirClient client = new WeirClient(Server.custom(weir.apiOrigin(), weir.token()), "showcase", "local")) {
            MediaAgent media =
                    client.get(MediaAgent.class, new MediaAgent.Id("small")).call();
            AgentStream<Binary> video = AgentStream.of(
                    Binary.of(new byte[2000], "video/mp4;codecs=avc1"), Binary.of(new byte[0]), Binary.of(new byte[] {1
                    }));
            assertThat(media.makePreview(video).toList())
                    .containsExactly(
                            Binary.of(new byte[1024], "video/mp4"), Binary.of(new byte[0]), Binary.of(new byte[] {1}));
            assertThatThrownBy(() -> media.uploadVideo(AgentStream.of(Binary.of(new byte[(16 << 20) + 1]))))
                    .rootCause()
                    .hasMessageContaining("0 to 16777216 bytes");
        }
    }

    @Test
    void theExampleInTheDocsPrintsWhatIsShown(@TempDir Path folder) throws Exception {
        Matcher example = Pattern.compile("(?s)```java\n(.*?)```.*?```text\n(.*?)```")
                .matcher(Files.readString(Path.of("../docs/java-client.md")));
        assertThat(example.find()).isTrue();
        assertThat(example.group(1)).contains("Server.local()");
        Path source = Files.writeString(folder.resolve("Tour.java"), example.group(1));
        String classPath = Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> entry.matches(".*(weir-(api|schema|protocol|client)|jackson-core|jspecify).*"))
                .collect(Collectors.joining(File.pathSeparator, folder + File.pathSeparator, ""));
        String showcase = Weir.SHOWCASE.resolve("src/main/java").toString();
        String[] options = {
            "--release",
            "17",
            "-parameters",
            "-cp",
            classPath,
            "-sourcepath",
            showcase,
            "-d",
            folder.toString(),
            source.toString()
        };
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, options))
                .isZero();
        assertThat(java(classPath, "Tour")).isEqualTo(example.group(2));
    }

    private static String java(String classPath, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-Xmx96m", "-cp", classPath));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("WEIR_LOCAL_URL", weir.apiOrigin().toString());
        Process process = builder.start();
        try {
            // The output is short, and waiting first lets the test's timeout end the process.
            int status = process.waitFor();
            String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(status).as(printed + weir.log()).isZero();
            return printed;
        } finally {
            process.destroyForcibly();
        }
    }
}
