package dev.weir.benchmarks.workload;

import dev.weir.benchmarks.load.AppendLoad;
import dev.weir.benchmarks.load.ClosedLoop;
import dev.weir.benchmarks.load.Content;
import dev.weir.benchmarks.load.Incrementer;
import dev.weir.benchmarks.load.Route;
import dev.weir.benchmarks.load.Transcripts;
import dev.weir.benchmarks.report.Measure;
import dev.weir.benchmarks.server.Peer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Small requests, as many as a server answers. */
final class Throughput {
    static final String COUNTER = "/counters/%s/increment";

    private Throughput() {}

    static void fewStreams(Bench bench) throws IOException {
        List<Peer> peers = bench.among(Peer.WEIR, Peer.RUST, Peer.REFERENCE);
        appends(bench, Measure.APPENDS_64, peers, 64, Bench.CONNECTIONS);
        appends(bench, Measure.APPENDS_1, peers, 1, Bench.CONNECTIONS);
        appends(bench, Measure.APPENDS_ALONE, bench.among(Peer.WEIR, Peer.RUST), 1, 1);
    }

    /** The reference server keeps 100 files open, and fails appends under load on more streams than that. */
    static void manyStreams(Bench bench) throws IOException {
        appends(
                bench,
                Measure.APPENDS_10_000,
                bench.among(Peer.WEIR, Peer.RUST),
                bench.plan().size(10_000),
                Bench.CONNECTIONS);
    }

    private static void appends(Bench bench, Measure measure, List<Peer> peers, int streams, int connections)
            throws IOException {
        List<AppendLoad> loads = new ArrayList<>();
        List<Bench.Entrant<Double>> entrants = new ArrayList<>();
        for (Peer peer : peers) {
            AppendLoad load = new AppendLoad(
                    Bench.routes(streams, bench.servers().get(peer).origin(), Route::plain), connections);
            loads.add(load);
            entrants.add(bench.entrant(peer, duration -> load.run(duration).perSecond()));
        }
        bench.compare(measure, entrants);
        for (AppendLoad load : loads) {
            load.verify();
        }
    }

    static void tokens(Bench bench) throws IOException {
        values(bench, Measure.TOKENS, Content.TOKENS, 500, 1);
    }

    static void batches(Bench bench) throws IOException {
        values(bench, Measure.BATCHES, Content.RECORDS, 64, 80);
    }

    private static void values(Bench bench, Measure measure, Content content, int streams, int batch)
            throws IOException {
        List<Transcripts> loads = new ArrayList<>();
        List<Bench.Entrant<Double>> entrants = new ArrayList<>();
        for (Peer peer : bench.among(Peer.WEIR, Peer.RUST)) {
            Transcripts load = new Transcripts(
                    Bench.routes(streams, bench.servers().get(peer).origin(), Route::plain),
                    content,
                    Bench.CONNECTIONS);
            loads.add(load);
            entrants.add(bench.entrant(peer, duration -> load.append(batch, duration)));
        }
        bench.compare(measure, entrants);
        for (Transcripts load : loads) {
            load.verify();
        }
    }

    static void agentItems(Bench bench) throws IOException {
        AppendLoad load =
                new AppendLoad(Bench.routes(64, bench.servers().weir().origin(), Route::echo), Bench.CONNECTIONS);
        bench.measure(
                Measure.AGENT_ITEMS,
                Peer.WEIR,
                duration ->
                        load.runThrough(duration, bench.plan().latePercentMax()).perSecond());
        load.verify();
    }

    static void calls(Bench bench) throws IOException {
        List<Bench.Entrant<Double>> entrants = new ArrayList<>();
        for (Peer peer : bench.among(Peer.WEIR, Peer.RESTATE)) {
            ClosedLoop loop = Incrementer.loop(
                    bench.servers().get(peer).origin(),
                    Bench.paths(Bench.CONNECTIONS, peer == Peer.WEIR ? COUNTER : "/Counter/%s/increment"),
                    1);
            // Restate's handler is compiled as it runs, too.
            entrants.add(new Bench.Entrant<>(
                    peer.title(),
                    bench.plan().warmUp(),
                    duration -> loop.run(duration).perSecond()));
        }
        bench.compare(Measure.CALLS, entrants);
        bench.servers().stop(Peer.RESTATE);
    }
}
