package dev.weir.benchmarks.workload;

import dev.weir.benchmarks.load.AppendLoad;
import dev.weir.benchmarks.load.BenchmarkException;
import dev.weir.benchmarks.load.Items;
import dev.weir.benchmarks.load.Route;
import dev.weir.benchmarks.report.Measure;
import dev.weir.benchmarks.report.Subject;
import dev.weir.benchmarks.server.Peer;
import dev.weir.benchmarks.server.Postgres;
import dev.weir.benchmarks.server.WeirNode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Weir on PostgreSQL, which shares the machine with it. */
final class Shared {
    private static final int STREAMS = 64;

    private Shared() {}

    static void appends(Bench bench) throws IOException {
        try (Postgres postgres = bench.servers().newPostgres()) {
            if (postgres == null) {
                bench.report().leaveOut("postgres", "PostgreSQL with pgbench");
                return;
            }
            AppendLoad load = new AppendLoad(
                    Bench.routes(STREAMS, postgres.newNode(false).origin(), Route::plain), Bench.CONNECTIONS);
            bench.compare(
                    Measure.POSTGRES_APPENDS,
                    List.of(
                            bench.entrant(
                                    Peer.WEIR, duration -> load.run(duration).perSecond()),
                            new Bench.Entrant<>(
                                    Subject.PGBENCH,
                                    bench.plan().warmUp().dividedBy(5),
                                    duration -> postgres.pgbench(Bench.CONNECTIONS, Items.BYTES, duration))));
            load.verify();
        }
    }

    static void cluster(Bench bench) throws IOException {
        try (Postgres postgres = bench.servers().newPostgres()) {
            if (postgres == null) {
                bench.report().leaveOut("cluster", "PostgreSQL with pgbench");
                return;
            }
            WeirNode entry = postgres.newNode(true);
            WeirNode owner = postgres.newNode(true);
            Predicate<String> owned = postgres.ownedBy(owner);
            appendsThrough(bench, Subject.DIRECT, owner, owned);
            appendsThrough(bench, Subject.FORWARDED, entry, owned);

            // Of two nodes, only one could be the majority.
            WeirNode third = postgres.newNode(true);
            List<Double> seconds = new ArrayList<>();
            for (int round = 0; round < bench.plan().repeats(); round++) {
                if (round > 0) {
                    var _ = third.restart();
                }
                seconds.add(failOver(entry, third, postgres.ownedBy(third)));
            }
            bench.report().add(Measure.FAILOVER, Peer.WEIR.title(), seconds);
        }
    }

    private static List<Route> routes(int count, WeirNode entry, Predicate<String> owned) {
        return Stream.generate(() -> Route.plain(entry.origin(), Bench.newName()))
                .filter(route -> owned.test(route.input().getPath()))
                .limit(count)
                .toList();
    }

    private static void appendsThrough(Bench bench, String subject, WeirNode entry, Predicate<String> owned)
            throws IOException {
        AppendLoad load = new AppendLoad(routes(STREAMS, entry, owned), Bench.CONNECTIONS);
        bench.measure(
                Measure.CLUSTER_APPENDS,
                subject,
                bench.plan().warmUp(),
                duration -> load.run(duration).perSecond());
        load.verify();
    }

    /** Returns the seconds until a stream of the killed node takes an append again. */
    private static double failOver(WeirNode entry, WeirNode victim, Predicate<String> owned) throws IOException {
        AppendLoad load = new AppendLoad(routes(1, entry, owned), 1);
        var _ = load.run(Duration.ZERO);
        victim.close();
        long start = System.nanoTime();
        while (load.run(Duration.ZERO).acknowledged() == 0) {
            if (Bench.secondsSince(start) > 120) {
                throw new BenchmarkException("No node took over within two minutes");
            }
            LockSupport.parkNanos(50_000_000);
        }
        double seconds = Bench.secondsSince(start);
        load.verify();
        return seconds;
    }
}
