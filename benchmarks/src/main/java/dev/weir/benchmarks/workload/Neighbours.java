package dev.weir.benchmarks.workload;

import dev.weir.benchmarks.load.BenchmarkException;
import dev.weir.benchmarks.load.Bystanders;
import dev.weir.benchmarks.load.Retrying;
import dev.weir.benchmarks.load.StreamClient;
import dev.weir.benchmarks.report.Measure;
import dev.weir.benchmarks.report.Subject;
import dev.weir.benchmarks.server.WeirNode;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;

/**
 * What well-behaved agents notice of bad neighbours, on a server with the least memory allowed. A period is not split into
 * rounds, since their median would leave out the one in which a neighbour did its harm.
 */
final class Neighbours {
    private static final int STORM_AGENTS = 50;
    private static final int STORM_CALLS = 50_000;
    private static final Duration STORM_MAX = Duration.ofMinutes(2);

    private final Bench bench;
    private final WeirNode weir;
    private final Duration period;
    private final Retrying client = new Retrying();

    /** Sets a bad neighbour going, whose agents have this name, and returns what ends it. */
    private interface Neighbour {
        Ending start(String name) throws IOException;
    }

    private interface Ending {
        void run() throws IOException;
    }

    private Neighbours(Bench bench, WeirNode weir) {
        this.bench = bench;
        this.weir = weir;
        this.period = bench.plan().round().multipliedBy(bench.plan().repeats());
    }

    static void run(Bench bench) throws IOException {
        try (WeirNode weir = bench.servers().newWeirWith("benchmarks/neighbours", Map.of("WEIR_MEMORY", "512m"))) {
            new Neighbours(bench, weir).run();
        }
    }

    private void run() throws IOException {
        var _ = new Bystanders(weir.origin(), Bench.newName()).run(bench.plan().warmUp());
        Neighbour spinner = name -> runAway(name, "spin");
        Neighbour leak = name -> runAway(name, "leak");
        measure(Subject.QUIET);
        measure(Subject.FLOOD, this::flood);
        measure(Subject.TIMER_STORM, this::storm);
        measure(Subject.SPINNER, spinner);
        measure(Subject.LEAK, leak);
        measure(Subject.ALL_NEIGHBOURS, this::storm, this::flood, spinner, leak);
    }

    private void measure(String subject, Neighbour... neighbours) throws IOException {
        Bystanders bystanders = new Bystanders(weir.origin(), Bench.newName());
        List<Ending> endings = new ArrayList<>();
        for (Neighbour neighbour : neighbours) {
            endings.add(neighbour.start(Bench.newName()));
        }
        List<Histogram> latencies = List.of(bystanders.run(period));
        bench.report().add(Measure.NEIGHBOURS_P99, subject, Latency.millisAt(99, latencies));
        bench.report().add(Measure.NEIGHBOURS_LONGEST, subject, Latency.millisAt(100, latencies));
        bench.report().add(Measure.NEIGHBOURS_REFUSALS, subject, List.of((double) bystanders.refusals()));
        for (Ending ending : endings.reversed()) {
            ending.run();
        }
        bystanders.verify();
    }

    /** The call never succeeds. Whether Weir has stopped it by the end of the period or not, the agent is then deleted. */
    private Ending runAway(String name, String method) throws IOException {
        // The agent is there to be deleted, however late the call arrives.
        var _ = client.call(hog(name, "storm/0/0"), name);
        Runnable abort = StreamClient.start(hog(name, method));
        return () -> {
            abort.run();
            delete(name);
        };
    }

    private Ending flood(String name) throws IOException {
        client.put(hog(name, "flood/invocations/benchmark"));
        return () -> delete(name);
    }

    /** The calls are scheduled while the bystanders are at work, and fall due in the middle of the period. */
    private Ending storm(String name) {
        int agents = bench.plan().size(STORM_AGENTS);
        int each = bench.plan().size(STORM_CALLS) / agents;
        long dueMillis = System.currentTimeMillis() + period.toMillis() / 2;
        FutureTask<Boolean> storm = new FutureTask<>(() -> {
            for (int agent = 0; agent < agents; agent++) {
                var _ = client.call(hog(name + "-" + agent, "storm/" + each + "/" + dueMillis), name);
            }
            return true;
        });
        Thread.ofPlatform().daemon().start(storm);
        return () -> {
            try {
                storm.get();
            } catch (ExecutionException | InterruptedException e) {
                throw new BenchmarkException("The timers could not be set: " + e);
            }
            long deadline = System.nanoTime() + STORM_MAX.toNanos();
            for (int agent = 0; agent < agents; agent++) {
                awaitCount(name + "-" + agent, each, deadline);
            }
        };
    }

    private void awaitCount(String name, long expected, long deadline) throws IOException {
        URI counter = weir.origin().resolve("/counters/" + name + "/count");
        long count;
        while ((count = Long.parseLong(client.call(counter, Bench.newName()))) < expected
                && System.nanoTime() < deadline) {
            LockSupport.parkNanos(100_000_000);
        }
        BenchmarkException.requireEqual(count, expected, "The count of scheduled calls that have run");
    }

    private URI hog(String name, String path) {
        return weir.origin().resolve("/hogs/" + name + "/" + path);
    }

    private void delete(String name) throws IOException {
        var _ = weir.cli("agent", "delete", "neighbours/local/Hog(\"" + name + "\")", "--yes");
    }
}
