package dev.weir.benchmarks.workload;

import dev.weir.benchmarks.load.BenchmarkException;
import dev.weir.benchmarks.load.Download;
import dev.weir.benchmarks.load.Route;
import dev.weir.benchmarks.load.StreamClient;
import dev.weir.benchmarks.report.Measure;
import dev.weir.benchmarks.server.Peer;
import dev.weir.benchmarks.server.Servers;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.zip.CRC32C;

/** Reads a long stream of random bytes from its start. The operating system has its files in memory. */
final class CatchUp {
    private static final String BYTES = "application/octet-stream";

    private CatchUp() {}

    static void run(Bench bench) throws IOException {
        int mebibytes = bench.plan().size(1024);
        List<Bench.Entrant<Double>> entrants = new ArrayList<>();
        for (Peer peer : bench.among(Peer.WEIR, Peer.RUST, Peer.REFERENCE)) {
            URI stream = Route.plain(bench.servers().get(peer).origin(), Bench.newName())
                    .input();
            long written = fill(stream, mebibytes);
            entrants.add(new Bench.Entrant<>(peer.title(), bench.warmUp(peer).dividedBy(3), _ -> {
                long start = System.nanoTime();
                BenchmarkException.requireEqual(Download.checksumOf(stream), written, "The checksum of " + stream);
                return mebibytes / Bench.secondsSince(start);
            }));
        }
        Servers.awaitQuiet();
        bench.compare(Measure.CATCH_UP, entrants);
        bench.servers().stop(Peer.REFERENCE);
    }

    /** Returns the checksum of what it wrote. */
    static long fill(URI stream, int mebibytes) throws IOException {
        var _ = StreamClient.send("PUT", stream, BYTES, new byte[0]);
        SplittableRandom random = new SplittableRandom(1);
        CRC32C checksum = new CRC32C();
        byte[] block = new byte[1 << 20];
        for (int i = 0; i < mebibytes; i++) {
            random.nextBytes(block);
            checksum.update(block);
            var _ = StreamClient.send("POST", stream, BYTES, block);
        }
        return checksum.getValue();
    }
}
