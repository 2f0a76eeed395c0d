package dev.weir.benchmarks.workload;

import dev.weir.benchmarks.load.AnswerLoad;
import dev.weir.benchmarks.report.Measure;
import dev.weir.benchmarks.report.Report;
import dev.weir.benchmarks.report.Subject;
import dev.weir.benchmarks.server.Servers;
import dev.weir.benchmarks.server.WeirNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** Many answers of a model at once, each from a streaming effect to an SSE reader. */
final class Answers {
    private record Round(AnswerLoad.Round load, double microsForAToken) {}

    private final Bench bench;
    private final int answers;
    private long tokens;

    private Answers(Bench bench, int answers) {
        this.bench = bench;
        this.answers = answers;
    }

    static void run(Bench bench) throws IOException {
        new Answers(bench, bench.plan().size(1000)).measure(Subject.ANSWERS_1000);
        new Answers(bench, bench.plan().size(5000)).measure(Subject.ANSWERS_5000);
    }

    private void measure(String subject) throws IOException {
        Path data = bench.servers().newFolder();
        try (WeirNode weir = bench.servers().newWeirWith(Bench.AGENTS, data, Map.of("WEIR_JAVA_OPTS", "-Xmx1g"))) {
            weir.process().stop();
            long before = Servers.bytesIn(data.toFile());
            var _ = weir.restart();
            List<Round> rounds = bench.rounds(bench.plan().warmUp(), duration -> round(weir, duration));
            weir.process().stop();
            double stored = Servers.bytesIn(data.toFile()) - (double) before;

            List<Histogram> delays =
                    rounds.stream().map(round -> round.load().delays()).toList();
            Report report = bench.report();
            report.add(
                    Measure.TOKEN_COST,
                    subject,
                    rounds.stream().map(Round::microsForAToken).toList());
            report.add(Measure.TOKEN_BYTES, subject, List.of(stored / tokens));
            report.add(
                    Measure.TOKEN_RATE,
                    subject,
                    rounds.stream().map(round -> round.load().tokensPerSecond()).toList());
            report.add(Measure.TOKEN_P50, subject, Latency.millisAt(50, delays));
            report.add(Measure.TOKEN_P99, subject, Latency.millisAt(99, delays));
        }
    }

    /** In a shorter round, opening the answers would be much of their cost. */
    private Round round(WeirNode weir, Duration duration) throws IOException {
        int length = (int) duration.multipliedBy(3).dividedBy(AnswerLoad.PERIOD);
        Duration lead = Duration.ofMillis(bench.plan().size(1000) + (long) answers);
        Duration before = weir.process().cpuTime();
        AnswerLoad.Round load = AnswerLoad.run(weir.origin(), Bench.paths(answers, "/models/%s"), length, lead);
        long count = load.delays().getTotalCount();
        tokens += count;
        return new Round(load, weir.process().cpuTime().minus(before).toNanos() / 1e3 / count);
    }
}
