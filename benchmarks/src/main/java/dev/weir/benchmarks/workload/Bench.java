package dev.weir.benchmarks.workload;

import dev.weir.benchmarks.load.Route;
import dev.weir.benchmarks.report.Measure;
import dev.weir.benchmarks.report.Report;
import dev.weir.benchmarks.server.Peer;
import dev.weir.benchmarks.server.Servers;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** What every workload is handed. */
public record Bench(Plan plan, Servers servers, Report report) {
    static final int CONNECTIONS = 64;
    static final String AGENTS = "benchmarks/agents";

    private static final AtomicInteger NAMES = new AtomicInteger();

    /** One round of a measurement. Work of a fixed size ignores the duration. */
    interface Round<T> {
        T run(Duration duration) throws IOException;
    }

    /** One of the subjects that take turns. */
    record Entrant<T>(String subject, Duration warmUp, Round<T> round) {}

    List<Peer> among(Peer... candidates) {
        return Stream.of(candidates)
                .filter(peer -> plan.peers().contains(peer) && Servers.isInstalled(peer))
                .toList();
    }

    /** Only a JVM needs long to reach its speed. */
    Duration warmUp(Peer peer) {
        return peer == Peer.WEIR ? plan.warmUp() : plan.warmUp().dividedBy(5);
    }

    <T> Entrant<T> entrant(Peer peer, Round<T> round) {
        return new Entrant<>(peer.title(), warmUp(peer), round);
    }

    void measure(Measure measure, Peer peer, Round<Double> round) throws IOException {
        measure(measure, peer.title(), warmUp(peer), round);
    }

    void measure(Measure measure, String subject, Duration warmUp, Round<Double> round) throws IOException {
        report.add(measure, subject, rounds(warmUp, round));
    }

    <T> List<T> rounds(Duration warmUp, Round<T> round) throws IOException {
        return alternate(List.of(new Entrant<>("", warmUp, round)))
                .values()
                .iterator()
                .next();
    }

    void compare(Measure measure, List<Entrant<Double>> entrants) throws IOException {
        report.addAlternated(measure, alternate(entrants));
    }

    /** Warms each up, and then gives each one round at a time, so that a slow spell of the machine falls on all. */
    <T> Map<String, List<T>> alternate(List<Entrant<T>> entrants) throws IOException {
        Map<String, List<T>> results = new LinkedHashMap<>();
        for (Entrant<T> entrant : entrants) {
            for (long end = System.nanoTime() + entrant.warmUp().toNanos(); System.nanoTime() < end; ) {
                var _ = entrant.round().run(Collections.min(List.of(entrant.warmUp(), plan.round())));
            }
        }
        for (int repeat = 0; repeat < plan.repeats(); repeat++) {
            for (Entrant<T> entrant : entrants) {
                if (entrants.size() > 1 && !plan.smoke()) {
                    Servers.awaitQuiet();
                }
                results.computeIfAbsent(entrant.subject(), _ -> new ArrayList<>())
                        .add(entrant.round().run(plan.round()));
            }
        }
        return results;
    }

    static String newName() {
        return "b" + NAMES.incrementAndGet();
    }

    static List<Route> routes(int count, URI origin, BiFunction<URI, String, Route> kind) {
        return Stream.generate(() -> kind.apply(origin, newName())).limit(count).toList();
    }

    /** Each path has a new name in place of {@code %s}. */
    static List<String> paths(int count, String pattern) {
        return Stream.generate(() -> pattern.replace("%s", newName()))
                .limit(count)
                .toList();
    }

    static double secondsSince(long startNanos) {
        return (System.nanoTime() - startNanos) / 1e9;
    }
}
