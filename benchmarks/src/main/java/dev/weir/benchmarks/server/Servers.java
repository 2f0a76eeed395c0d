package dev.weir.benchmarks.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.benchmarks.load.StreamClient;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts each system when it is first needed, with its defaults, and removes all their data in the end. */
public final class Servers implements AutoCloseable {
    /** Set by {@code benchmarks/run} for the peers that it could install. */
    private static final @Nullable String RUST_SERVER = System.getProperty("weir.rust");

    private static final @Nullable String RESTATE_NODE = System.getProperty("weir.restate.node");

    private static final Duration QUIET = Duration.ofMillis(300);

    private final Path checkout;
    private final Path measured;
    private final Path folder;
    private final Map<Peer, ServerProcess> running = new EnumMap<>(Peer.class);
    private final List<ServerProcess> companions = new ArrayList<>();
    private @Nullable WeirNode weir;

    /** {@code measured} is the checkout whose Weir runs. */
    public Servers(Path checkout, Path measured, Path dataParent) throws IOException {
        this.checkout = checkout;
        this.measured = measured;
        this.folder = Files.createTempDirectory(Files.createDirectories(dataParent), "benchmark-");
    }

    public static boolean isInstalled(Peer peer) {
        return switch (peer) {
            case WEIR, REFERENCE -> true;
            case RUST -> RUST_SERVER != null;
            case RESTATE -> RESTATE_NODE != null;
            case DBOS -> WorkflowPeers.hasDbos();
            case TEMPORAL -> WorkflowPeers.hasTemporal();
        };
    }

    public Path newFolder() throws IOException {
        return Files.createTempDirectory(folder, "data-");
    }

    /** Returns the one server of a system, once all are quiet. */
    public ServerProcess get(Peer peer) throws IOException {
        if (!running.containsKey(peer)) {
            running.put(peer, start(peer));
        }
        awaitQuiet();
        return requireNonNull(running.get(peer));
    }

    /** Waits until all have done the work that they put off, so that the next one does not pay for that. */
    public static void awaitQuiet() {
        for (int tries = 0; tries < 100; tries++) {
            Duration before = cpuTimeOfAll();
            LockSupport.parkNanos(QUIET.toNanos());
            if (cpuTimeOfAll().minus(before).abs().compareTo(QUIET.dividedBy(5)) < 0) {
                return;
            }
        }
    }

    private static Duration cpuTimeOfAll() {
        return ProcessHandle.current()
                .descendants()
                .flatMap(process -> process.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }

    public WeirNode weir() throws IOException {
        var _ = get(Peer.WEIR);
        return requireNonNull(weir);
    }

    /** Stops a peer that is busy even when it has nothing to do, or that holds much memory. */
    public void stop(Peer peer) {
        Optional.ofNullable(running.remove(peer)).ifPresent(ServerProcess::close);
        companions.forEach(ServerProcess::close);
    }

    /** Starts another Weir with the showcase, which the caller closes. */
    public WeirNode newWeir(Map<String, String> variables) throws IOException {
        return newWeir(newFolder(), List.of(), variables);
    }

    /** The same, on a given folder and with more options for {@code weir serve}. */
    public WeirNode newWeir(Path data, List<String> options, Map<String, String> variables) throws IOException {
        return deployed(measured.resolve("examples/showcase"), data, options, variables);
    }

    /** Starts another Weir with an application of this checkout, which the caller closes. */
    public WeirNode newWeirWith(String application, Map<String, String> variables) throws IOException {
        return newWeirWith(application, newFolder(), variables);
    }

    /** The same, on a given folder. */
    public WeirNode newWeirWith(String application, Path data, Map<String, String> variables) throws IOException {
        return deployed(checkout.resolve(application), data, List.of(), variables);
    }

    /** The same, on PostgreSQL, which closes it. */
    public WeirNode newWeirWith(String application, Postgres postgres) throws IOException {
        WeirNode node = postgres.newNode(false);
        node.deploy(checkout.resolve(application));
        return node;
    }

    /** Starts another server of a system, which the caller closes. */
    public ServerProcess newServer(Peer peer) throws IOException {
        return peer == Peer.WEIR ? newWeir(Map.of()).process() : start(peer);
    }

    /** A file that the store deletes meanwhile counts as empty. */
    public static long bytesIn(File file) {
        File[] children = file.listFiles();
        return children == null
                ? file.length()
                : Stream.of(children).mapToLong(Servers::bytesIn).sum();
    }

    private WeirNode deployed(Path application, Path data, List<String> options, Map<String, String> variables)
            throws IOException {
        WeirNode node = new WeirNode(
                measured,
                Stream.concat(Stream.of("--data=" + data), options.stream()).toList(),
                variables);
        node.deploy(application);
        return node;
    }

    /** Starts PostgreSQL, which the caller closes. Returns null if it is not installed. */
    public @Nullable Postgres newPostgres() throws IOException {
        Stream.of(Peer.values()).forEach(this::stop);
        return Postgres.isInstalled(checkout) ? new Postgres(measured, newFolder()) : null;
    }

    public ServerProcess newIdleVertx() throws IOException {
        int port = ServerProcess.freePort();
        return listening(
                port,
                Commands.jdkTool("java"),
                "--sun-misc-unsafe-memory-access=allow",
                "--enable-native-access=ALL-UNNAMED",
                "-Dio.netty.machineId=00:00:00:00:00:01",
                "-cp",
                System.getProperty("java.class.path"),
                IdleVertx.class.getName(),
                Integer.toString(port));
    }

    private ServerProcess start(Peer peer) throws IOException {
        int port = ServerProcess.freePort();
        return switch (peer) {
            case WEIR -> {
                weir = newWeir(Map.of());
                yield weir.process();
            }
            case RUST ->
                listening(
                        port,
                        requireNonNull(RUST_SERVER),
                        "--host",
                        "127.0.0.1",
                        "--port",
                        Integer.toString(port),
                        "--durability",
                        "wal",
                        "--data-dir",
                        newFolder().toString());
            case REFERENCE ->
                listening(port, "node", fromNpm("reference.js"), newFolder().toString(), Integer.toString(port));
            case RESTATE -> startRestate(port);
            case DBOS -> throw new IllegalArgumentException("DBOS is started on a Postgres");
            case TEMPORAL -> {
                ServerProcess server = WorkflowPeers.temporalServer(newFolder());
                companions.add(server);
                yield WorkflowPeers.temporalWorker(server);
            }
        };
    }

    private static ServerProcess listening(int port, String... command) throws IOException {
        return new ServerProcess(new ProcessBuilder(command), port, port);
    }

    private String fromNpm(String path) {
        return checkout.resolve("benchmarks/peers").resolve(path).toString();
    }

    private ServerProcess startRestate(int port) throws IOException {
        int handlerPort = ServerProcess.freePort();
        int adminPort = ServerProcess.freePort();
        ProcessBuilder handler = new ProcessBuilder(
                requireNonNull(RESTATE_NODE), fromNpm("restate-counter.js"), Integer.toString(handlerPort));
        handler.environment().putAll(Map.of("RESTATE_LOGGING", "ERROR", "NODE_ENV", "production"));
        companions.add(new ServerProcess(handler, handlerPort, handlerPort));

        String platform = System.getProperty("os.arch").equals("amd64") ? "linux-x64" : "linux-arm64";
        ProcessBuilder server = new ProcessBuilder(
                fromNpm("node_modules/@restatedev/restate-server-" + platform + "/bin/restate-server"),
                "--base-dir=" + newFolder());
        server.environment()
                .putAll(Map.of(
                        "RESTATE_LISTEN_MODE",
                        "tcp",
                        "RESTATE_BIND_IP",
                        "127.0.0.1",
                        "RESTATE_ADVERTISED_HOST",
                        "127.0.0.1",
                        "RESTATE_INGRESS__BIND_PORT",
                        Integer.toString(port),
                        "RESTATE_ADMIN__BIND_PORT",
                        Integer.toString(adminPort),
                        "RESTATE_DISABLE_TELEMETRY",
                        "true",
                        "RESTATE_LOG_FILTER",
                        "error"));
        ServerProcess restate = new ServerProcess(server, port, port);
        awaitQuiet();
        var _ = StreamClient.send(
                "POST",
                ServerProcess.originAt(adminPort).resolve("/deployments"),
                "application/json",
                ("{\"uri\":\"" + ServerProcess.originAt(handlerPort) + "\"}").getBytes(UTF_8));
        return restate;
    }

    @Override
    public void close() throws IOException {
        Stream.of(Peer.values()).forEach(this::stop);
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
