package dev.weir.benchmarks;

import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Measures acknowledged appends a second, and checks the output after every round.
 *
 * @param latePercentMax how much of a round may reach the output only after the round's end
 */
record AppendWorkload(Duration warmUp, Duration round, int repeats, double latePercentMax, PrintWriter progress) {
    Rates measure(List<Lane> lanes) throws IOException, InterruptedException {
        try (StreamClient client = new StreamClient()) {
            List<OutputCheck> checks = new ArrayList<>();
            for (Lane lane : lanes) {
                client.create(lane.resource());
                checks.add(new OutputCheck(client, lane));
            }
            AppendLoad load = new AppendLoad(lanes);
            report("warm-up", load.run(warmUp), countLate(load, checks));

            List<Double> rates = new ArrayList<>();
            for (int repeat = 1; repeat <= repeats; repeat++) {
                AppendLoad.Round result = load.run(round);
                long late = countLate(load, checks);
                report("round " + repeat, result, late);
                if (result.acknowledged() == 0) {
                    throw new BenchmarkException("The server refused every append");
                }
                if (late > result.acknowledged() * latePercentMax / 100) {
                    throw new BenchmarkException("The output did not keep up: " + late + " of " + result.acknowledged()
                            + " items were missing from it when the round ended");
                }
                rates.add(result.perSecond());
            }
            for (OutputCheck check : checks) {
                check.finish();
            }
            return new Rates(rates);
        }
    }

    private static long countLate(AppendLoad load, List<OutputCheck> checks) throws IOException, InterruptedException {
        // All marks come first, since reading would give the server time to catch up.
        for (OutputCheck check : checks) {
            check.mark();
        }
        long late = 0;
        for (OutputCheck check : checks) {
            late += check.catchUp(load.acknowledged(check.lane()));
        }
        return late;
    }

    private void report(String name, AppendLoad.Round result, long late) {
        progress.printf(
                Locale.ROOT,
                "  %-8s %,8.0f/s  (%,d acknowledged, %,d refused, %,d late in the output)%n",
                name,
                result.perSecond(),
                result.acknowledged(),
                result.refused(),
                late);
    }
}
