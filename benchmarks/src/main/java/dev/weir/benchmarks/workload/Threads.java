package dev.weir.benchmarks.workload;

import dev.weir.benchmarks.load.AppendLoad;
import dev.weir.benchmarks.load.ClosedLoop;
import dev.weir.benchmarks.load.Incrementer;
import dev.weir.benchmarks.load.Route;
import dev.weir.benchmarks.report.Measure;
import dev.weir.benchmarks.report.Subject;
import dev.weir.benchmarks.server.ThreadTimes;
import dev.weir.benchmarks.server.WeirNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Whether one thread would hold back a larger machine. Weir is told that it has eight cores, and starts threads for them. */
final class Threads {
    private record Busiest(String thread, double microsForARequest) {}

    private Threads() {}

    static void run(Bench bench) throws IOException {
        if (!ThreadTimes.areKnown()) {
            bench.report().leaveOut("threads", "Linux");
            return;
        }
        try (WeirNode weir = bench.servers().newWeir(Map.of("WEIR_JAVA_OPTS", "-XX:ActiveProcessorCount=8"))) {
            AppendLoad plain = new AppendLoad(Bench.routes(64, weir.origin(), Route::plain), Bench.CONNECTIONS);
            measure(bench, weir, Subject.APPENDS, plain::run);
            plain.verify();

            AppendLoad echoed = new AppendLoad(Bench.routes(64, weir.origin(), Route::echo), Bench.CONNECTIONS);
            measure(bench, weir, Subject.AGENT_ITEMS, echoed::run);
            echoed.verify();

            ClosedLoop calls = Incrementer.loop(weir.origin(), Bench.paths(Bench.CONNECTIONS, Throughput.COUNTER), 1);
            measure(bench, weir, Subject.CALLS, calls::run);
        }
    }

    private static void measure(Bench bench, WeirNode weir, String subject, Bench.Round<ClosedLoop.Round> load)
            throws IOException {
        List<Busiest> rounds = bench.rounds(bench.plan().warmUp(), duration -> {
            ThreadTimes before = weir.process().threadTimes();
            long requests = load.run(duration).acknowledged();
            ThreadTimes.Usage usage = weir.process().threadTimes().busiestSince(before);
            return new Busiest(usage.thread(), usage.time().toNanos() / 1e3 / requests);
        });
        List<Double> micros = rounds.stream().map(Busiest::microsForARequest).toList();
        bench.report().add(Measure.THREAD_COST, subject, micros);
        bench.report()
                .add(
                        Measure.THREAD_CAP,
                        subject,
                        micros.stream().map(each -> 1e6 / each).toList());
        bench.report()
                .note(subject + ": the busiest thread is "
                        + rounds.stream().map(Busiest::thread).distinct().collect(Collectors.joining(" or ")) + ".");
    }
}
