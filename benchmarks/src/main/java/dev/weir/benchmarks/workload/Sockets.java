package dev.weir.benchmarks.workload;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.ByteStream;
import dev.weir.benchmarks.load.BenchmarkException;
import dev.weir.benchmarks.report.Measure;
import dev.weir.benchmarks.report.Subject;
import dev.weir.benchmarks.server.Peer;
import dev.weir.client.WeirClient;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;

/** Streams over one WebSocket session of the Java client. */
final class Sockets {
    private static final int MEBIBYTE = 1 << 20;

    /** The parts of the showcase's agents that are called here. */
    @AgentDefinition
    public interface MediaAgent {
        record Id(String name) {}

        long upload(ByteStream samples);
    }

    @AgentDefinition
    public interface Ledger {
        record Id(String name) {}

        int add(AgentStream<Integer> amounts);
    }

    private Sockets() {}

    static void upload(Bench bench) throws IOException {
        byte[] bytes = new byte[bench.plan().size(256) * MEBIBYTE];
        new SplittableRandom(2).nextBytes(bytes);
        try (WeirClient client = bench.servers().weir().newClient()) {
            bench.compare(
                    Measure.UPLOAD,
                    List.of(
                            new Bench.Entrant<>(
                                    Peer.WEIR.title(), bench.plan().warmUp().dividedBy(2), _ -> upload(client, bytes)),
                            new Bench.Entrant<>(
                                    Subject.BARE_FILE,
                                    Duration.ZERO,
                                    _ -> writeAndSync(bench.servers().newFolder(), bytes))));
        }
    }

    private static double upload(WeirClient client, byte[] bytes) {
        MediaAgent media =
                client.get(MediaAgent.class, new MediaAgent.Id(Bench.newName())).call();
        long start = System.nanoTime();
        BenchmarkException.requireEqual(
                media.upload(ByteStream.fromInputStream(new ByteArrayInputStream(bytes))),
                (long) bytes.length,
                "The size of an upload");
        return bytes.length / Bench.secondsSince(start) / MEBIBYTE;
    }

    private static double writeAndSync(Path folder, byte[] bytes) throws IOException {
        try (FileChannel file =
                FileChannel.open(folder.resolve("bare"), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            long start = System.nanoTime();
            for (int from = 0; from < bytes.length; from += MEBIBYTE) {
                file.write(ByteBuffer.wrap(bytes, from, MEBIBYTE));
                file.force(false);
            }
            return bytes.length / Bench.secondsSince(start) / MEBIBYTE;
        }
    }

    static void smallItems(Bench bench) throws IOException {
        int count = bench.plan().size(300_000);
        try (WeirClient client = bench.servers().weir().newClient()) {
            bench.measure(Measure.SMALL_ITEMS, Peer.WEIR, _ -> {
                Ledger ledger =
                        client.get(Ledger.class, new Ledger.Id(Bench.newName())).call();
                long start = System.nanoTime();
                BenchmarkException.requireEqual(ledger.add(ones(count)), count, "The total");
                return count / Bench.secondsSince(start);
            });
        }
    }

    private static AgentStream<Integer> ones(int count) {
        return AgentStream.from(Collections.nCopies(count, 1));
    }
}
