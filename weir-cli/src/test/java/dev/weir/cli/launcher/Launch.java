package dev.weir.cli.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** One run of the launcher. */
final class Launch {
    final Process process;
    final List<String> out = new ArrayList<>();
    final List<String> err = new ArrayList<>();

    Launch(Process process) {
        this.process = process;
    }

    Launch awaitStarted() throws IOException {
        readUntil(process.inputReader(UTF_8), out, "started");
        return this;
    }

    Launch awaitMessage(String text) throws IOException {
        readUntil(process.errorReader(UTF_8), err, text);
        return this;
    }

    /** Lets the program end, and checks its exit code. */
    Launch finish(int exitCode) throws IOException, InterruptedException {
        process.getOutputStream().close();
        out.addAll(process.inputReader(UTF_8).readAllLines());
        err.addAll(process.errorReader(UTF_8).readAllLines());
        assertThat(process.waitFor()).as("exit code, after %s", err).isEqualTo(exitCode);
        return this;
    }

    /** Sends SIGKILL to the launcher and to all that it started. */
    void kill() {
        List<ProcessHandle> children = process.descendants().toList();
        process.destroyForcibly().onExit().join();
        children.forEach(ProcessHandle::destroyForcibly);
    }

    private static void readUntil(BufferedReader reader, List<String> lines, String text) throws IOException {
        for (String line = reader.readLine(); line != null; line = reader.readLine()) {
            lines.add(line);
            if (line.contains(text)) {
                return;
            }
        }
        throw new AssertionError("The launcher ended without printing '" + text + "', after " + lines);
    }
}
