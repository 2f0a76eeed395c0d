package dev.weir.benchmarks.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.benchmarks.load.BenchmarkException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** PostgreSQL with its defaults, and the nodes of Weir on it. */
public final class Postgres implements AutoCloseable {
    private static final int PARTITIONS = 256;
    private static final Pattern RATE = Pattern.compile("(?m)^tps = ([0-9.]+)");

    private final Path checkout;
    private final Path folder;
    private final int port = ServerProcess.freePort();
    private final Process process;
    private final Map<WeirNode, Integer> clusterPorts = new LinkedHashMap<>();

    Postgres(Path checkout, Path folder) throws IOException {
        this.checkout = checkout;
        this.folder = folder;
        // Under root, the server runs as another user, who has to get there.
        var _ = requireNonNull(folder.getParent()).toFile().setExecutable(true, false);
        process = program(checkout, "serve", folder.toString(), Integer.toString(port), "-c", "log_min_messages=fatal")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        while (!succeeds(program(checkout, "pg_isready", "--dbname", url()))) {
            if (!process.isAlive()) {
                throw new BenchmarkException(
                        "PostgreSQL did not start. Give --data a folder that every user can enter.");
            }
            LockSupport.parkNanos(100_000_000);
        }
    }

    static boolean isInstalled(Path checkout) throws IOException {
        return succeeds(program(checkout, "pgbench", "--version"));
    }

    private static ProcessBuilder program(Path checkout, String... arguments) {
        return new ProcessBuilder(
                Stream.concat(Stream.of(checkout.resolve("scripts/postgres.sh").toString()), Stream.of(arguments))
                        .toList());
    }

    private static boolean succeeds(ProcessBuilder command) throws IOException {
        return command.redirectOutput(ProcessBuilder.Redirect.DISCARD)
                        .start()
                        .onExit()
                        .join()
                        .exitValue()
                == 0;
    }

    private String url() {
        return "postgresql://weir@127.0.0.1:" + port + "/postgres";
    }

    private List<String> sql(String statement) throws IOException {
        return Commands.run(program(
                        checkout, "psql", "--no-psqlrc", "--tuples-only", "--no-align", "--command", statement, url()))
                .lines()
                .toList();
    }

    /** Returns how many prepared inserts of one row pgbench commits in a second. */
    public double pgbench(int clients, int rowBytes, Duration duration) throws IOException {
        var _ = sql("CREATE TABLE IF NOT EXISTS yardstick (id bigserial PRIMARY KEY, item bytea NOT NULL)");
        Path script = Files.writeString(
                folder.resolve("insert.sql"), "INSERT INTO yardstick (item) VALUES ('" + "x".repeat(rowBytes) + "');");
        String printed = Commands.run(program(
                checkout,
                "pgbench",
                "--no-vacuum",
                "--protocol=prepared",
                "--client=" + clients,
                "--time=" + Math.max(1, duration.toSeconds()),
                "--file=" + script,
                url()));
        return Double.parseDouble(RATE.matcher(printed)
                .results()
                .findFirst()
                .orElseThrow(() -> new BenchmarkException("pgbench gave no rate: " + printed))
                .group(1));
    }

    /** Starts a node that has the database to itself, or else joins the others. */
    public WeirNode newNode(boolean clustered) throws IOException {
        int clusterPort = ServerProcess.freePort();
        List<String> options =
                clustered ? List.of("--store=" + url(), "--cluster-port=" + clusterPort) : List.of("--store=" + url());
        WeirNode node = new WeirNode(checkout, options, Map.of());
        clusterPorts.put(node, clusterPort);
        return node;
    }

    /** Starts DBOS, which the caller closes first. */
    public ServerProcess newDbos() throws IOException {
        return WorkflowPeers.dbos("jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=weir");
    }

    /** Waits until all nodes have equal shares, and returns a test for the paths of the plain streams that one owns. */
    public Predicate<String> ownedBy(WeirNode node) throws IOException {
        String live = "FROM weir_partitions JOIN weir_nodes ON id = node WHERE state = 'up' AND lease_until > now()";
        String settled = "SELECT count(*) = " + clusterPorts.size() + " AND sum(n) = " + PARTITIONS
                + " AND max(n) - min(n) <= 1 FROM (SELECT count(*) n " + live + " GROUP BY id) shares";
        for (int tries = 0; !sql(settled).equals(List.of("t")); tries++) {
            if (tries == 600) {
                throw new BenchmarkException("The cluster did not settle");
            }
            LockSupport.parkNanos(200_000_000);
        }
        Set<String> partitions =
                Set.copyOf(sql("SELECT number " + live + " AND cluster_port = " + clusterPorts.get(node)));
        return path -> partitions.contains(Integer.toString(partitionOf(path)));
    }

    private static int partitionOf(String path) {
        try {
            return Byte.toUnsignedInt(MessageDigest.getInstance("SHA-256").digest(path.getBytes(UTF_8))[0]);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JDK has SHA-256", e);
        }
    }

    @Override
    public void close() {
        clusterPorts.keySet().forEach(WeirNode::close);
        process.destroy();
        process.onExit().join();
    }
}
