package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The weir command in a JVM of its own. */
final class WeirProcess implements AutoCloseable {
    final List<String> out = new ArrayList<>();
    private final Process process;
    private final Path errorFile;

    WeirProcess(Path folder, String... arguments) throws IOException {
        errorFile = Files.createTempFile(folder, "stderr", ".txt");
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName());
        builder.command().addAll(List.of(arguments));
        process = builder.directory(folder.toFile())
                .redirectError(errorFile.toFile())
                .start();
    }

    WeirProcess awaitReady() throws IOException {
        BufferedReader reader = process.inputReader(UTF_8);
        for (String line = reader.readLine(); line != null; line = reader.readLine()) {
            out.add(line);
            if (line.startsWith("Ready")) {
                return this;
            }
        }
        throw new AssertionError("weir ended before it was ready: " + err());
    }

    int awaitExit() throws IOException, InterruptedException {
        out.addAll(process.inputReader(UTF_8).readAllLines());
        return process.waitFor();
    }

    /** Sends SIGTERM. Process.destroy would also close the output. */
    int terminate() throws IOException, InterruptedException {
        process.toHandle().destroy();
        return awaitExit();
    }

    /** Returns the rest of the output's line that starts with the label. */
    String printed(String label) {
        return out.stream()
                .filter(line -> line.startsWith(label))
                .findFirst()
                .orElseThrow()
                .substring(label.length());
    }

    String err() throws IOException {
        return Files.readString(errorFile);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
