package dev.weir.benchmarks.workload;

import dev.weir.benchmarks.load.AppendLoad;
import dev.weir.benchmarks.load.BenchmarkException;
import dev.weir.benchmarks.load.Route;
import dev.weir.benchmarks.report.Measure;
import dev.weir.benchmarks.report.Subject;
import dev.weir.benchmarks.server.Peer;
import dev.weir.benchmarks.server.ServerProcess;
import dev.weir.benchmarks.server.WeirNode;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Starts of the server and of the CLI, launcher included. */
final class StartUp {
    private StartUp() {}

    /** The warm-up is for the load tool, since each round has a server of its own. */
    static void firstAppends(Bench bench) throws IOException {
        bench.compare(
                Measure.COLD_APPENDS,
                bench.among(Peer.WEIR, Peer.RUST).stream()
                        .map(peer -> new Bench.Entrant<>(
                                peer.title(), bench.plan().warmUp().dividedBy(15), _ -> firstAppends(bench, peer)))
                        .toList());
    }

    private static double firstAppends(Bench bench, Peer peer) throws IOException {
        try (ServerProcess server = bench.servers().newServer(peer)) {
            AppendLoad load = new AppendLoad(Bench.routes(64, server.origin(), Route::plain), Bench.CONNECTIONS);
            var _ = server.restart();
            double rate = load.run(Duration.ofMillis(bench.plan().size(3000))).perSecond();
            load.verify();
            return rate;
        }
    }

    static void run(Bench bench) throws IOException {
        Duration warmUp = bench.plan().warmUp().dividedBy(10);
        try (WeirNode weir = bench.servers().newWeir(Map.of())) {
            bench.measure(Measure.START, Peer.WEIR.title(), warmUp, _ -> weir.restart());
            AtomicInteger calls = new AtomicInteger();
            bench.measure(Measure.CLI_CALL, Peer.WEIR.title(), warmUp, _ -> {
                long start = System.nanoTime();
                BenchmarkException.requireEqual(
                        weir.cli("agent", "invoke", "showcase/local/CounterAgent(\"c\")", "increment")
                                .strip(),
                        Integer.toString(calls.incrementAndGet()),
                        "The counter");
                return Bench.secondsSince(start);
            });
        }
        bench.measure(Measure.START, Subject.IDLE_VERTX, warmUp, _ -> {
            long start = System.nanoTime();
            try (ServerProcess _ = bench.servers().newIdleVertx()) {
                return Bench.secondsSince(start);
            }
        });
    }
}
