package dev.weir.benchmarks.workload;

import dev.weir.benchmarks.load.ClosedLoop;
import dev.weir.benchmarks.load.Stepper;
import dev.weir.benchmarks.report.Measure;
import dev.weir.benchmarks.report.Subject;
import dev.weir.benchmarks.server.Peer;
import dev.weir.benchmarks.server.Postgres;
import dev.weir.benchmarks.server.ServerProcess;
import dev.weir.benchmarks.server.WeirNode;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A workflow of ten steps, on Weir's two stores and on the engines that a Java team would weigh beside it. */
final class Workflows {
    private static final String WORKERS = "/workers/%s";

    private record Engine(String subject, URI origin, String paths) {}

    private Workflows() {}

    static void run(Bench bench) throws IOException {
        List<Peer> peers = bench.among(Peer.DBOS, Peer.TEMPORAL);
        try (Postgres postgres = bench.servers().newPostgres();
                WeirNode weir = bench.servers().newWeirWith(Bench.AGENTS, Map.of());
                ServerProcess dbos = postgres != null && peers.contains(Peer.DBOS) ? postgres.newDbos() : null) {
            List<Engine> engines = new ArrayList<>();
            engines.add(new Engine(Peer.WEIR.title(), weir.origin(), WORKERS));
            if (postgres == null) {
                bench.report().leaveOut("workflow on PostgreSQL, and DBOS", "PostgreSQL with pgbench");
            } else {
                engines.add(new Engine(
                        Subject.WEIR_ON_POSTGRES,
                        bench.servers().newWeirWith(Bench.AGENTS, postgres).origin(),
                        WORKERS));
            }
            if (dbos != null) {
                engines.add(new Engine(Peer.DBOS.title(), dbos.origin(), WORKERS));
            }
            if (peers.contains(Peer.TEMPORAL)) {
                URI temporal = bench.servers().get(Peer.TEMPORAL).origin();
                engines.add(new Engine(Peer.TEMPORAL.title(), temporal, WORKERS));
                engines.add(new Engine(Subject.TEMPORAL_LOCAL, temporal, "/local/%s"));
            }
            // The busier load comes first, since it warms a JVM sooner.
            compare(
                    bench,
                    Measure.WORKFLOWS_64,
                    engines,
                    Bench.CONNECTIONS,
                    bench.plan().warmUp());
            compare(
                    bench,
                    Measure.WORKFLOWS_1,
                    engines,
                    1,
                    bench.plan().warmUp().dividedBy(3));
        } finally {
            bench.servers().stop(Peer.TEMPORAL);
        }
    }

    private static void compare(Bench bench, Measure measure, List<Engine> engines, int keys, Duration warmUp)
            throws IOException {
        List<Bench.Entrant<Double>> entrants = new ArrayList<>();
        for (Engine engine : engines) {
            ClosedLoop loop = Stepper.loop(engine.origin(), Bench.paths(keys, engine.paths()));
            entrants.add(new Bench.Entrant<>(
                    engine.subject(), warmUp, duration -> loop.run(duration).perSecond()));
        }
        bench.compare(measure, entrants);
    }
}
