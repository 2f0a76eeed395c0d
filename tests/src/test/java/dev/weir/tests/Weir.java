package dev.weir.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** {@code weir dev} or {@code weir serve} in a JVM of its own, on loopback. It can be killed and started again on the same port and data. */
public final class Weir implements AutoCloseable {
    public static final Path SHOWCASE =
            Path.of("../examples/showcase").toAbsolutePath().normalize();

    private final Path log;
    private final Path data;
    private final List<String> launcher = new ArrayList<>();
    private final List<String> javaOptions = new ArrayList<>();
    private final List<String> options = new ArrayList<>();
    private Path application;
    private Process process;
    private boolean anyPorts;
    private URI origin;
    private URI apiOrigin;
    private String consoleLink;
    private String token = UUID.randomUUID().toString();

    /** The data goes into {@code folder/data}. */
    public Weir(Path folder, Path application, String... options) {
        this(folder, folder.resolve("data"), application, options);
    }

    public Weir(Path folder, Path data, Path application, String... options) {
        try {
            this.log = Files.createTempFile(folder, "weir", ".log");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        this.data = data;
        this.application = application;
        this.options.addAll(List.of(options));
    }

    /** Returns {@code weir serve}, with its data in {@code folder/data}. */
    public static Weir serving(Path folder, String... options) {
        return new Weir(folder, null, options);
    }

    /** Returns {@code weir serve} on a database. */
    public static Weir onStore(Path folder, String url, String... options) {
        Weir weir = new Weir(folder, (Path) null, null, options);
        weir.options.addAll(List.of("--store", url));
        return weir;
    }

    /** Returns the folder of one of the applications under {@code tests/apps}. */
    public static Path app(String name) {
        return Path.of("apps", name).toAbsolutePath();
    }

    /** Puts a command in front of {@code java}. It has to end in an exec, so that a kill reaches the JVM. */
    public Weir launchedBy(String... command) {
        launcher.addAll(List.of(command));
        return this;
    }

    public Weir options(String... more) {
        options.addAll(List.of(more));
        return this;
    }

    public Weir javaOptions(String... more) {
        javaOptions.addAll(List.of(more));
        return this;
    }

    /** Lets the server pick its ports, which another process may take while it is down. */
    public Weir anyPorts() {
        anyPorts = true;
        return this;
    }

    /** Sets the code that the next start runs. */
    public Weir application(Path folder) {
        application = folder;
        return this;
    }

    /** Starts the server and waits until it is ready. */
    public Weir start() {
        if (!launch()) {
            throw new AssertionError("weir ended before it was ready:\n" + log());
        }
        return this;
    }

    /** Starts a server that has to give up, and returns what it wrote to standard error. */
    public String failToStart() {
        assertThat(launch()).as("the server started").isFalse();
        assertThat(process.onExit().join().exitValue()).isEqualTo(1);
        return log();
    }

    /** Starts the server, and kills it as soon as it has logged this text, be it ready or not. */
    public void killOnceItLogs(String text) {
        spawn();
        Await.until(() -> log().contains(text) || !process.isAlive());
        kill();
        assertThat(log()).contains(text);
    }

    /** Starts a server that ends by itself, be it ready or not. */
    public void runUntilItEnds() {
        spawn();
        process.onExit().join();
    }

    private void spawn() {
        List<String> command = new ArrayList<>(launcher);
        command.addAll(WeirJvm.command(javaOptions));
        command.addAll(application == null ? List.of("serve") : List.of("dev", application.toString()));
        command.addAll(data == null ? List.of() : List.of("--data", data.toString()));
        command.addAll(List.of("--api-port", portOf(apiOrigin)));
        if (token != null) {
            command.addAll(List.of("--token", token));
        }
        command.addAll(List.of("--port", portOf(origin)));
        command.addAll(options);
        try {
            process = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()))
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean launch() {
        spawn();
        try {
            BufferedReader out = process.inputReader(UTF_8);
            for (String line = out.readLine(); line != null; line = out.readLine()) {
                if (line.startsWith("Agents: ")) {
                    origin = URI.create(line.substring("Agents: ".length()));
                } else if (line.startsWith("API: ")) {
                    apiOrigin = URI.create(line.substring("API: ".length()));
                } else if (line.startsWith("Console: ")) {
                    consoleLink = line.substring("Console: ".length());
                } else if (line.startsWith("Ready")) {
                    return true;
                }
            }
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String portOf(URI earlier) {
        return anyPorts ? "0" : Integer.toString(earlier == null ? Ports.reserve() : earlier.getPort());
    }

    /** Reads standard output up to the next line that starts with this text. */
    public void awaitLine(String start) {
        assertThat(process.inputReader(UTF_8).lines().anyMatch(line -> line.startsWith(start)))
                .as(this::log)
                .isTrue();
    }

    /** Sends SIGKILL and waits for the process to end. */
    public void kill() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    /** Waits for the process to end by itself, and returns its exit code. */
    public int awaitExit() {
        try {
            return process.waitFor();
        } catch (InterruptedException e) {
            throw new AssertionError("weir did not end:\n" + log(), e);
        }
    }

    /** Sends a signal by its name. */
    public void signal(String name) {
        try {
            assertThat(new ProcessBuilder("bash", "-c", "kill -" + name + " " + pid())
                            .start()
                            .onExit()
                            .join()
                            .exitValue())
                    .isZero();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sends SIGTERM and waits for the process to end. */
    public void stop() {
        signal("TERM");
        awaitLine("Stopped.");
        process.onExit().join();
    }

    /** Returns a request to the API, with the admin token. */
    public Request api(String method, String path) {
        return new Request(method, URI.create(apiOrigin + path)).header("Authorization", "Bearer " + token);
    }

    public void killAndRestart() {
        kill();
        start();
    }

    /** Returns the scheme, host and port of the agents' endpoints. */
    public URI origin() {
        return origin;
    }

    /** Returns the scheme, host and port of the API. */
    public URI apiOrigin() {
        return apiOrigin;
    }

    /** Returns the link that the server printed. */
    public String consoleLink() {
        return consoleLink;
    }

    /** Returns the admin token. */
    public String token() {
        return token;
    }

    /** Sets the admin token of the next start. With null the server has its own. */
    public Weir token(String value) {
        token = value;
        return this;
    }

    public long pid() {
        return process.pid();
    }

    /** Returns all that every life of this server has written to standard error. */
    public String log() {
        try {
            return Files.readString(log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Request request(String method, String path) {
        return new Request(method, URI.create(origin + path));
    }

    public Reply get(String path) {
        return request("GET", path).send();
    }

    /** Appends JSON in which single quotes stand for double ones. */
    public Reply append(String path, String json) {
        return request("POST", path).json(json).send();
    }

    @Override
    public void close() {
        kill();
    }
}
