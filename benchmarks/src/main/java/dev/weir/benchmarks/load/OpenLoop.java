package dev.weir.benchmarks.load;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;

/**
 * Appends on a fixed schedule and times each item's way to SSE readers. The time counts from when the item was due, so a
 * stall shows in every item that it delayed.
 */
public final class OpenLoop {
    private OpenLoop() {}

    /** Creates the route, and returns the latencies in nanoseconds. */
    public static Histogram run(Route route, int readers, int perSecond, Duration duration) throws IOException {
        ClosedLoop.once("PUT", 1, _ -> route.resource(), _ -> {});
        long period = 1_000_000_000L / perSecond;
        long count = Math.max(1, duration.toNanos() / period);
        Histogram latencies = new Histogram(3);
        try (Followers followers = new Followers(Collections.nCopies(readers, route.output()));
                SocketChannel channel = Requests.connect(route.input())) {
            long start = System.nanoTime() + Duration.ofMillis(50).toNanos();
            CompletableFuture<Void> writer = CompletableFuture.runAsync(
                    () -> write(channel, route, start, period, count),
                    Thread.ofPlatform().daemon()::start);
            followers.receive(
                    count * readers, index -> latencies.recordValue(System.nanoTime() - start - index * period));
            writer.join();
        }
        return latencies;
    }

    private static void write(SocketChannel channel, Route route, long start, long period, long count) {
        Appender appender = new Appender(List.of(new Lane(0, route)), 1);
        Response response = new Response();
        ByteBuffer scratch = ByteBuffer.allocateDirect(4096);
        try {
            for (long index = 0; index < count; index++) {
                appender.request(scratch.clear());
                for (long due = start + index * period; System.nanoTime() < due; ) {
                    LockSupport.parkNanos(due - System.nanoTime());
                }
                Requests.send(channel, scratch.flip());
                int status = ResponseReader.INCOMPLETE;
                while (status == ResponseReader.INCOMPLETE) {
                    status = response.read(channel, scratch);
                }
                BenchmarkException.requireEqual(status, 204, "The status of an append");
                appender.acknowledged(response);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
