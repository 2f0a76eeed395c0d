package dev.weir.benchmarks.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/** Repeats a request after a 503 that says to, and takes any other error for a failure. Thread-safe. */
public final class Retrying {
    private static final long PAUSE_NANOS = 20_000_000;

    private final LongAdder refusals = new LongAdder();

    /** Makes a call that runs once however often it is sent, and returns its answer. */
    public String call(URI endpoint, String key) throws IOException {
        return send(HttpRequest.newBuilder(endpoint)
                .header("Idempotency-Key", key)
                .POST(HttpRequest.BodyPublishers.noBody()));
    }

    public void put(URI url) throws IOException {
        var _ = send(HttpRequest.newBuilder(url).PUT(HttpRequest.BodyPublishers.noBody()));
    }

    String send(HttpRequest.Builder request) throws IOException {
        long start = System.nanoTime();
        HttpResponse<byte[]> response = StreamClient.exchange(request);
        while (response.statusCode() == 503
                && response.headers().firstValue("Retry-After").isPresent()
                && System.nanoTime() - start < ClosedLoop.SILENCE_MAX.toNanos()) {
            refusals.increment();
            LockSupport.parkNanos(PAUSE_NANOS);
            response = StreamClient.exchange(request);
        }
        return new String(StreamClient.requireSuccess(response).body(), UTF_8);
    }

    public long refusals() {
        return refusals.sum();
    }
}
