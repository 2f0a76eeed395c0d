package dev.weir.benchmarks.workload;

import dev.weir.benchmarks.load.BenchmarkException;
import dev.weir.benchmarks.load.ClosedLoop;
import dev.weir.benchmarks.load.Incrementer;
import dev.weir.benchmarks.report.Measure;
import dev.weir.benchmarks.report.Subject;
import dev.weir.benchmarks.server.WeirNode;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** What agents ask of the engine, with next to no HTTP. */
final class Inside {
    private Inside() {}

    static void calls(Bench bench) throws IOException {
        int times = bench.plan().smoke() ? 2 : 100;
        try (WeirNode weir = bench.servers().newWeirWith(Bench.AGENTS, Map.of())) {
            ClosedLoop agents = Incrementer.loop(
                    weir.origin(), Bench.paths(Bench.CONNECTIONS, "/callers/%s/increment/" + times), times);
            ClosedLoop http = Incrementer.loop(weir.origin(), Bench.paths(Bench.CONNECTIONS, Throughput.COUNTER), 1);
            Duration warmUp = bench.plan().warmUp();
            bench.compare(
                    Measure.AGENT_CALLS,
                    List.of(
                            new Bench.Entrant<>(
                                    Subject.FROM_AGENTS,
                                    warmUp,
                                    duration -> times * agents.run(duration).perSecond()),
                            new Bench.Entrant<>(
                                    Subject.OVER_HTTP,
                                    warmUp,
                                    duration -> http.run(duration).perSecond())));
        }
    }

    static void effects(Bench bench) throws IOException {
        try (WeirNode weir = bench.servers().newWeirWith(Bench.AGENTS, Map.of())) {
            Duration warmUp = bench.plan().warmUp().dividedBy(2);
            bench.compare(
                    Measure.EFFECT_TIME,
                    List.of(
                            new Bench.Entrant<>(
                                    Subject.SMALL,
                                    warmUp,
                                    duration -> microsForEach(weir, bench.plan().size(900), duration)),
                            new Bench.Entrant<>(
                                    Subject.TENFOLD,
                                    warmUp,
                                    duration -> microsForEach(weir, bench.plan().size(9000), duration))));
        }
    }

    private static double microsForEach(WeirNode weir, int effects, Duration duration) throws IOException {
        long start = System.nanoTime();
        long done = 0;
        do {
            ClosedLoop.once(
                    "POST",
                    1,
                    _ -> weir.origin().resolve("/workers/" + Bench.newName() + "/all/" + effects),
                    answer -> BenchmarkException.requireEqual(
                            answer, Integer.toString(effects), "The number of right results"));
            done += effects;
        } while (System.nanoTime() - start < duration.toNanos());
        return 1e6 * Bench.secondsSince(start) / done;
    }
}
