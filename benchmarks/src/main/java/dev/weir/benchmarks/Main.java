package dev.weir.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.benchmarks.load.BenchmarkException;
import dev.weir.benchmarks.report.Report;
import dev.weir.benchmarks.server.Peer;
import dev.weir.benchmarks.server.Servers;
import dev.weir.benchmarks.workload.Bench;
import dev.weir.benchmarks.workload.Plan;
import dev.weir.benchmarks.workload.Workload;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code benchmarks/run} starts. */
@Command(
        name = "benchmarks/run",
        description = "Runs each workload on Weir and on its peers in turn, checks the data, and prints the figures.",
        showDefaultValues = true,
        sortOptions = false)
public final class Main implements Callable<Integer> {
    private final Path checkout = Path.of(System.getProperty("weir.checkout"));
    private final PrintWriter out = new PrintWriter(System.out, true, UTF_8);
    private final PrintWriter err = new PrintWriter(System.err, true, UTF_8);

    @Parameters(paramLabel = "WORKLOAD", description = "What to run, in this order.")
    private List<Workload> workloads = new ArrayList<>(List.of(Workload.values()));

    @Option(names = "--on", paramLabel = "SYSTEM", split = ",", description = "The systems to measure.")
    private Set<Peer> peers = EnumSet.allOf(Peer.class);

    @Option(names = "--warm-up", paramLabel = "SECONDS", description = "Load before the first round.")
    private int warmUpSeconds = 15;

    @Option(names = "--round", paramLabel = "SECONDS", description = "The length of a round.")
    private int roundSeconds = 3;

    @Option(names = "--repeats", paramLabel = "N", description = "Rounds on each server.")
    private int repeats = 5;

    @Option(
            names = "--soak",
            paramLabel = "SECONDS",
            description = "The length of the soak. The retention workload takes a sixth of it.")
    private int soakSeconds = 600;

    @Option(names = "--data", paramLabel = "DIR", description = "A folder on the disk to measure, with 20 GB free.")
    private Path dataParent = checkout.resolve(".weir");

    @Option(
            names = "--checkout",
            paramLabel = "DIR",
            description = "The checkout of Weir to measure, such as a release.")
    private Path measured = checkout;

    @Option(names = "--chart", paramLabel = "FILE", description = "Where to draw the figures, as SVG.")
    private @Nullable Path chart;

    @Option(names = "--smoke", description = "Only show that the workloads run. The figures mean nothing.")
    private boolean smoke;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private Main() {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() {
        if (warmUpSeconds < 0 || roundSeconds < 1 || repeats < 1 || soakSeconds < 1) {
            err.println("error: --round, --repeats and --soak must be at least 1, and --warm-up at least 0.");
            return CommandLine.ExitCode.USAGE;
        }
        Plan plan = smoke
                ? Plan.smokeTest(peers)
                : new Plan(
                        Duration.ofSeconds(warmUpSeconds),
                        Duration.ofSeconds(roundSeconds),
                        repeats,
                        Duration.ofSeconds(soakSeconds),
                        peers,
                        false);
        Report report = new Report(err);
        try (Servers servers = new Servers(checkout, measured.toAbsolutePath(), dataParent)) {
            for (Workload workload : workloads) {
                workload.run(new Bench(plan, servers, report));
            }
            if (chart != null) {
                Files.writeString(chart, report.chart());
            }
        } catch (BenchmarkException | IOException e) {
            err.println("error: " + (e instanceof BenchmarkException ? e.getMessage() : e));
            return CommandLine.ExitCode.SOFTWARE;
        }
        out.println(report.markdown());
        out.println("All data that was read back is exactly what was acknowledged.");
        return CommandLine.ExitCode.OK;
    }
}
