package dev.weir.benchmarks.workload;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.weir.benchmarks.load.Content;
import dev.weir.benchmarks.load.Route;
import dev.weir.benchmarks.load.Transcripts;
import dev.weir.benchmarks.report.Measure;
import dev.weir.benchmarks.server.Peer;
import dev.weir.benchmarks.server.ServerProcess;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads of finished answers from their start, as after the refresh of a page. */
final class Reload {
    private static final int TOKENS = 1500;

    /** One token in each request would take an hour for the many answers. */
    private static final int TOKENS_IN_A_BATCH = 500;

    /** What a server needs for its log and its connections. */
    private static final int SPARE_FILES = 1000;

    private Reload() {}

    static void run(Bench bench) throws IOException {
        Map<Peer, ServerProcess> servers = new LinkedHashMap<>();
        try {
            Map<Peer, Transcripts> few = new LinkedHashMap<>();
            for (Peer peer : bench.among(Peer.WEIR, Peer.RUST)) {
                ServerProcess server = bench.servers().newServer(peer);
                servers.put(peer, server);
                few.put(peer, answers(server, 64, 1, bench.plan().size(TOKENS)));
            }
            compare(bench, Measure.RELOAD, few);

            for (ServerProcess server : servers.values()) {
                var _ = server.restart();
            }
            compare(bench, Measure.RELOAD_RESTARTED, few);

            Map<Peer, Transcripts> many = new LinkedHashMap<>();
            for (Map.Entry<Peer, ServerProcess> server : servers.entrySet()) {
                many.put(
                        server.getKey(),
                        answers(server.getValue(), many(bench, server.getKey()), TOKENS_IN_A_BATCH, TOKENS));
            }
            compare(bench, Measure.RELOAD_AMONG_MANY, many);
        } finally {
            servers.values().forEach(ServerProcess::close);
        }
    }

    private static int many(Bench bench, Peer peer) {
        int answers = bench.plan().size(100_000);
        long files =
                ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getMaxFileDescriptorCount();
        if (peer != Peer.RUST || answers <= files - SPARE_FILES) {
            return answers;
        }
        int fewer = (int) Math.max(1, files - SPARE_FILES);
        bench.report()
                .note("The Rust server reloads among only " + fewer + " answers, not " + answers
                        + ". It keeps a file open for each, and a process may have " + files + " here (ulimit -Hn).");
        return fewer;
    }

    private static Transcripts answers(ServerProcess server, int count, int batch, int tokens) throws IOException {
        Transcripts answers =
                new Transcripts(Bench.routes(count, server.origin(), Route::plain), Content.TOKENS, Bench.CONNECTIONS);
        answers.fill(batch, tokens);
        answers.verify();
        return answers;
    }

    private static void compare(Bench bench, Measure measure, Map<Peer, Transcripts> answers) throws IOException {
        bench.compare(
                measure,
                answers.entrySet().stream()
                        .map(own -> bench.entrant(own.getKey(), own.getValue()::reload))
                        .toList());
    }
}
