package dev.weir.benchmarks;

import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What {@code benchmarks/run} starts. */
@Command(
        name = "benchmarks/run",
        description = "Measures acknowledged appends a second on Weir and on the Durable Streams reference server.",
        showDefaultValues = true,
        sortOptions = false)
public final class Main implements Callable<Integer> {
    private static final int LANES = 64;

    private final Path checkout = Path.of(System.getProperty("weir.checkout"));
    private final PrintWriter out = new PrintWriter(System.out, true, System.out.charset());
    private final PrintWriter err = new PrintWriter(System.err, true, System.err.charset());

    @Option(names = "--warm-up", paramLabel = "SECONDS", description = "Load before the first round.")
    private int warmUpSeconds = 30;

    @Option(names = "--round", paramLabel = "SECONDS", description = "The length of a round.")
    private int roundSeconds = 5;

    @Option(names = "--repeats", paramLabel = "N", description = "Rounds on each server.")
    private int repeats = 5;

    @Option(
            names = "--late-max",
            paramLabel = "PERCENT",
            description = "Fail if more of a round's items are not yet in the output when it ends.")
    private double latePercentMax = 1;

    @Option(names = "--data", paramLabel = "DIR", description = "A folder on the disk to measure.")
    private Path dataParent = checkout.resolve(".weir");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private Main() {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Main()).execute(arguments));
    }

    @Override
    public Integer call() throws InterruptedException {
        if (warmUpSeconds < 0 || roundSeconds < 1 || repeats < 1) {
            err.println("error: --round and --repeats must be at least 1, and --warm-up at least 0.");
            return CommandLine.ExitCode.USAGE;
        }
        try {
            report(measure(Target.WEIR), measure(Target.REFERENCE));
            return CommandLine.ExitCode.OK;
        } catch (BenchmarkException | IOException e) {
            err.println("error: " + (e instanceof BenchmarkException ? e.getMessage() : e));
            return CommandLine.ExitCode.SOFTWARE;
        }
    }

    /** One server runs at a time, so that neither pays for the other's background work. */
    private Rates measure(Target target) throws IOException, InterruptedException {
        err.println(target.title);
        try (ServerProcess server = new ServerProcess(dataParent, data -> target.command(checkout, data))) {
            URI origin = server.awaitUrl(target.urlLabel);
            return new AppendWorkload(
                            Duration.ofSeconds(warmUpSeconds),
                            Duration.ofSeconds(roundSeconds),
                            repeats,
                            latePercentMax,
                            err)
                    .measure(IntStream.range(0, LANES)
                            .mapToObj(number -> target.lane(origin, number))
                            .toList());
        }
    }

    private void report(Rates weir, Rates reference) {
        out.printf(
                Locale.ROOT,
                "%nAcknowledged appends a second: %d connections, %d streams, %d-byte items, sync on%n"
                        + "%d x %d s after %d s of warm-up, on %d cores shared with the load tool%n%n",
                LANES,
                LANES,
                Items.BYTES,
                repeats,
                roundSeconds,
                warmUpSeconds,
                Runtime.getRuntime().availableProcessors());
        out.printf("%-38s %9s %9s %9s %7s%n", "", "median", "lowest", "highest", "spread");
        printRow(Target.WEIR, weir);
        printRow(Target.REFERENCE, reference);
        out.printf(Locale.ROOT, "%nRatio of medians: %.1f%n", weir.median() / reference.median());
        out.println("Every output holds exactly the acknowledged items, in order.");
    }

    private void printRow(Target target, Rates rates) {
        out.printf(
                Locale.ROOT,
                "%-38s %,9.0f %,9.0f %,9.0f %6.0f%%%n",
                target.title,
                rates.median(),
                rates.lowest(),
                rates.highest(),
                rates.spreadPercent());
    }
}
