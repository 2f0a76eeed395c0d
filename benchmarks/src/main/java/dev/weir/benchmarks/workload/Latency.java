package dev.weir.benchmarks.workload;

import dev.weir.benchmarks.load.OpenLoop;
import dev.weir.benchmarks.load.Route;
import dev.weir.benchmarks.report.Measure;
import dev.weir.benchmarks.server.Peer;
import dev.weir.benchmarks.server.Servers;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.HdrHistogram.Histogram;

/** The time from when an append is due until live readers have it. */
final class Latency {
    static final int DELIVERIES_PER_SECOND = 200;
    static final int FAN_OUTS_PER_SECOND = 20;

    private Latency() {}

    /** On Weir the item passes through an agent, and on the others it does not. */
    static void delivery(Bench bench) throws IOException {
        List<Bench.Entrant<Histogram>> entrants = new ArrayList<>();
        for (Peer peer : bench.among(Peer.WEIR, Peer.RUST, Peer.REFERENCE)) {
            URI origin = bench.servers().get(peer).origin();
            Supplier<Route> routes = () ->
                    peer == Peer.WEIR ? Route.echo(origin, Bench.newName()) : Route.plain(origin, Bench.newName());
            var _ = OpenLoop.run(routes.get(), 1, peer == Peer.WEIR ? 1000 : DELIVERIES_PER_SECOND, bench.warmUp(peer));
            entrants.add(new Bench.Entrant<>(
                    peer.title(),
                    Duration.ZERO,
                    duration -> OpenLoop.run(routes.get(), 1, DELIVERIES_PER_SECOND, duration)));
        }
        Servers.awaitQuiet();
        Map<String, List<Histogram>> rounds = bench.alternate(entrants);
        bench.report().addAlternated(Measure.DELIVERY_P50, millisAt(50, rounds));
        bench.report().addAlternated(Measure.DELIVERY_P99, millisAt(99, rounds));
    }

    static void fanOut(Bench bench) throws IOException {
        int readers = bench.plan().size(1000);
        List<Bench.Entrant<Histogram>> entrants = new ArrayList<>();
        for (Peer peer : bench.among(Peer.WEIR, Peer.RUST)) {
            URI origin = bench.servers().get(peer).origin();
            // In a shorter round, the last percent would be the readers of one append.
            entrants.add(bench.entrant(
                    peer,
                    duration -> OpenLoop.run(
                            Route.plain(origin, Bench.newName()),
                            readers,
                            FAN_OUTS_PER_SECOND,
                            duration.multipliedBy(3))));
        }
        bench.report().addAlternated(Measure.FAN_OUT_P99, millisAt(99, bench.alternate(entrants)));
    }

    private static Map<String, List<Double>> millisAt(double percentile, Map<String, List<Histogram>> rounds) {
        Map<String, List<Double>> millis = new LinkedHashMap<>();
        rounds.forEach((subject, own) -> millis.put(subject, millisAt(percentile, own)));
        return millis;
    }

    static List<Double> millisAt(double percentile, List<Histogram> rounds) {
        return rounds.stream()
                .map(round -> round.getValueAtPercentile(percentile) / 1e6)
                .toList();
    }
}
