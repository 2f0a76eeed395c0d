package dev.weir.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A JVM of its own that commits when told to, and ends only by being killed. */
final class Committer implements AutoCloseable {
    private final Process process;
    private final BufferedReader acknowledgements;

    Committer(Path folder, Numbered commits, String... javaOptions) throws IOException {
        var command = java(Committer.class, javaOptions);
        command.addAll(List.of(folder.toString(), String.valueOf(commits.valueBytes())));
        process = new ProcessBuilder(command).redirectError(Redirect.DISCARD).start();
        acknowledgements = process.inputReader(UTF_8);
    }

    /** The command that runs a class of the tests. */
    static List<String> java(Class<?> main, String... javaOptions) {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(List.of(javaOptions));
        command.add(main.getName());
        return command;
    }

    /** Commits once for each byte of input and prints each commit's number, or else the failure. */
    public static void main(String[] arguments) throws IOException {
        var commits = new Numbered(Integer.parseInt(arguments[1]));
        try (var store = RocksStore.open(Path.of(arguments[0]))) {
            while (System.in.read() >= 0) {
                System.out.println(commits.commitNext(store));
            }
        } catch (StoreException e) {
            System.out.println(e.getMessage());
        }
    }

    void request(int commits) throws IOException {
        process.getOutputStream().write(new byte[commits]);
        process.getOutputStream().flush();
    }

    String nextLine() throws IOException {
        return acknowledgements.readLine();
    }

    int commit() throws IOException {
        request(1);
        return Integer.parseInt(nextLine());
    }

    /** Sends SIGKILL and returns the lines that were printed but not yet read. */
    List<String> kill() {
        process.toHandle().destroyForcibly();
        process.onExit().join();
        return acknowledgements.lines().toList();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
