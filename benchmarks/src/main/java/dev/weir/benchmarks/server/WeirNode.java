package dev.weir.benchmarks.server;

import dev.weir.client.Server;
import dev.weir.client.WeirClient;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code weir serve} with its defaults, on data that outlasts its restarts. */
public final class WeirNode implements AutoCloseable {
    /** The nodes of a cluster need the same. */
    private static final String TOKEN = UUID.randomUUID().toString();

    private final Path checkout;
    private final int port = ServerProcess.freePort();
    private final int apiPort = ServerProcess.freePort();
    private final ServerProcess process;

    WeirNode(Path checkout, List<String> storeOptions, Map<String, String> variables) throws IOException {
        this.checkout = checkout;
        ProcessBuilder command = weir("serve", "--port=" + port, "--api-port=" + apiPort, "--plain-streams");
        command.command().addAll(storeOptions);
        command.environment().putAll(variables);
        process = new ServerProcess(command, port, apiPort);
    }

    private ProcessBuilder weir(String... arguments) {
        ProcessBuilder command = new ProcessBuilder(
                Stream.concat(Stream.of(checkout.resolve("weir").toString()), Stream.of(arguments))
                        .collect(Collectors.toCollection(ArrayList::new)));
        command.environment()
                .putAll(Map.of("WEIR_URL", ServerProcess.originAt(apiPort).toString(), "WEIR_TOKEN", TOKEN));
        return command;
    }

    /** Runs the CLI against this server, and returns what it printed. */
    public String cli(String... arguments) throws IOException {
        return Commands.run(weir(arguments));
    }

    void deploy(Path application) throws IOException {
        var _ = cli("deploy", application.toString(), "--yes");
    }

    public WeirClient newClient() {
        return new WeirClient(Server.custom(ServerProcess.originAt(apiPort), TOKEN), "showcase", "local");
    }

    public ServerProcess process() {
        return process;
    }

    public URI origin() {
        return process.origin();
    }

    /** Kills the server, and returns the seconds until another is healthy. */
    public double restart() throws IOException {
        return process.restart();
    }

    /** Collects the garbage, and returns what is left. */
    public double liveHeapMebibytes() throws IOException {
        String histogram = Commands.run(new ProcessBuilder(
                        Commands.jdkTool("jcmd"), Long.toString(process.pid()), "GC.class_histogram"))
                .strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)) / (double) (1 << 20);
    }

    @Override
    public void close() {
        process.close();
    }
}
