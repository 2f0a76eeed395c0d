package dev.weir.benchmarks.load;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;

/**
 * Well-behaved clients on a fixed schedule: half call a counter, and half append to an agent that echoes. A request's time
 * counts from when it was due until it is acknowledged, retries included.
 */
public final class Bystanders {
    private static final int PER_SECOND = 200;
    private static final int PAIRS = 4;
    private static final long PERIOD_NANOS = 2 * PAIRS * 1_000_000_000L / PER_SECOND;

    private final Retrying client = new Retrying();
    private final List<Lane> lanes = new ArrayList<>();
    private final List<Step> steps = new ArrayList<>();

    private interface Step {
        void take(long index) throws IOException;
    }

    /** Creates agents whose names start with this one. */
    public Bystanders(URI origin, String name) throws IOException {
        for (int pair = 0; pair < PAIRS; pair++) {
            URI counter = origin.resolve("/counters/" + name + "-" + pair + "/increment");
            Lane lane = new Lane(pair, Route.echo(origin, name + "-" + pair));
            client.put(lane.route.resource());
            lanes.add(lane);
            steps.add(index -> BenchmarkException.requireEqual(
                    Long.parseLong(client.call(counter, "call-" + index)), index + 1, "A counter"));
            steps.add(index -> append(lane, index));
        }
    }

    private void append(Lane lane, long index) throws IOException {
        byte[] item = new byte[Items.BYTES];
        Items.write(lane.writer, index, item);
        var _ = client.send(HttpRequest.newBuilder(lane.route.input())
                .header("Content-Type", "application/json")
                .header("Producer-Id", "bystander")
                .header("Producer-Epoch", "0")
                .header("Producer-Seq", Long.toString(index))
                .POST(HttpRequest.BodyPublishers.ofByteArray(item)));
        lane.acknowledged++;
    }

    /** Returns the latencies in nanoseconds. It is called once. */
    public Histogram run(Duration duration) throws IOException {
        long count = Math.max(1, duration.toNanos() / PERIOD_NANOS);
        long start = System.nanoTime();
        List<Callable<Histogram>> clients = new ArrayList<>();
        for (Step step : steps) {
            long first = start + clients.size() * PERIOD_NANOS / steps.size();
            clients.add(() -> repeat(step, first, count));
        }
        Histogram latencies = new Histogram(3);
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (Future<Histogram> done : threads.invokeAll(clients)) {
                latencies.add(done.get());
            }
        } catch (ExecutionException e) {
            throw new BenchmarkException("A well-behaved client failed: " + e.getCause());
        } catch (InterruptedException _) {
            throw new InterruptedIOException();
        }
        return latencies;
    }

    private static Histogram repeat(Step step, long first, long count) throws IOException {
        Histogram latencies = new Histogram(3);
        for (long index = 0; index < count; index++) {
            long due = first + index * PERIOD_NANOS;
            while (System.nanoTime() < due) {
                LockSupport.parkNanos(due - System.nanoTime());
            }
            step.take(index);
            latencies.recordValue(System.nanoTime() - due);
        }
        return latencies;
    }

    public long refusals() {
        return client.refusals();
    }

    /** Fails unless every acknowledged item has come through once. */
    public void verify() throws IOException {
        for (Lane lane : lanes) {
            new OutputCheck(List.of(lane)).finish();
        }
    }
}
