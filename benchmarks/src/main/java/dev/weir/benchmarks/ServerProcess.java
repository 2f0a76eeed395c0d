package dev.weir.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A server on a fresh data folder. Both go when it is closed or the benchmark is interrupted. */
final class ServerProcess implements AutoCloseable {
    private final Path data;
    private final Process process;

    ServerProcess(Path parentFolder, Function<Path, List<String>> commandForData) throws IOException {
        data = Files.createTempDirectory(Files.createDirectories(parentFolder), "benchmark-");
        process = new ProcessBuilder(commandForData.apply(data))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** Waits for the line in which the server prints its URL after the label. */
    URI awaitUrl(String label) throws IOException {
        BufferedReader output = process.inputReader(UTF_8);
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.startsWith(label)) {
                Thread.startVirtualThread(() -> discard(output));
                return URI.create(line.substring(label.length()));
            }
        }
        throw new BenchmarkException("The server ended before it was ready");
    }

    @Override
    public synchronized void close() {
        process.destroyForcibly().onExit().join();
        if (Files.exists(data)) {
            try (Stream<Path> files = Files.walk(data)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** A server whose output nobody reads would block once the pipe is full. */
    private static void discard(BufferedReader output) {
        try {
            output.transferTo(Writer.nullWriter());
        } catch (IOException closedWithTheProcess) {
            // Nothing is left to read.
        }
    }
}
