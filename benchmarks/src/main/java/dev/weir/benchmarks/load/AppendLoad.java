package dev.weir.benchmarks.load;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Appends of one item a request to a set of routes, and the check that their outputs hold exactly those items. */
public final class AppendLoad {
    private static final int FILL_BATCH = 500;

    private final List<List<Lane>> lanesByConnection = new ArrayList<>();
    private final List<OutputCheck> checks = new ArrayList<>();
    private final URI origin;
    private final ClosedLoop loop;

    /** Creates the streams. Connections share a route if there are more of them, and else take several each. */
    public AppendLoad(List<Route> routes, int connections) throws IOException {
        origin = routes.getFirst().input();
        ClosedLoop.once("PUT", routes.size(), i -> routes.get(i).resource(), _ -> {});
        List<Lane> lanes = IntStream.range(0, Math.max(routes.size(), connections))
                .mapToObj(i -> new Lane(i, routes.get(i % routes.size())))
                .toList();
        lanesByConnection.addAll(lanes.stream()
                .collect(Collectors.groupingBy(lane -> lane.writer % connections))
                .values());
        lanes.stream()
                .collect(Collectors.groupingBy(lane -> lane.route))
                .values()
                .forEach(shared -> checks.add(new OutputCheck(shared)));
        loop = loopOf(1);
    }

    private ClosedLoop loopOf(int batch) {
        return new ClosedLoop(
                origin,
                lanesByConnection.stream()
                        .map(lanes -> new Appender(lanes, batch))
                        .toList());
    }

    public ClosedLoop.Round run(Duration duration) throws IOException {
        return loop.run(duration);
    }

    /** Like {@link #run}, but fails if more than {@code latePercentMax} of the items reach the outputs only after the round. */
    public ClosedLoop.Round runThrough(Duration duration, double latePercentMax) throws IOException {
        ClosedLoop.Round round = run(duration);
        // All marks come first, since reading would give the server time to catch up.
        for (OutputCheck check : checks) {
            check.mark();
        }
        long late = 0;
        for (OutputCheck check : checks) {
            late += check.countLate();
        }
        if (late > round.acknowledged() * latePercentMax / 100) {
            throw new BenchmarkException("The output did not keep up: " + late + " of " + round.acknowledged()
                    + " items were missing from it when the round ended");
        }
        return round;
    }

    /** Appends in batches until about that many items were acknowledged in all. */
    public void fillTo(long items) throws IOException {
        ClosedLoop batches = loopOf(FILL_BATCH);
        while (acknowledged() < items) {
            batches.run(Duration.ZERO);
        }
    }

    /** Checks the outputs as far as items were acknowledged, before retention removes them. */
    public void readOn() throws IOException {
        for (OutputCheck check : checks) {
            check.catchUp();
        }
    }

    public long acknowledged() {
        return lanesByConnection.stream()
                .flatMap(List::stream)
                .mapToLong(lane -> lane.acknowledged)
                .sum();
    }

    /** Closes the inputs, and fails unless the outputs end with exactly the acknowledged items, in each writer's order. */
    public void verify() throws IOException {
        for (OutputCheck check : checks) {
            check.finish();
        }
    }
}
