package dev.weir.benchmarks.load;

import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;

/** Calls one counter, and fails unless each answer is one step more than the last. */
public final class Incrementer implements ClosedLoop.Client {
    private final byte[] request;
    private final int step;
    private long count;

    private Incrementer(URI endpoint, int step) {
        this.request = Requests.json("POST", endpoint, 0);
        this.step = step;
    }

    /** Gives each counter a connection. */
    public static ClosedLoop loop(URI origin, List<String> paths, int step) {
        return new ClosedLoop(
                origin,
                paths.stream()
                        .map(path -> new Incrementer(origin.resolve(path), step))
                        .toList());
    }

    @Override
    public void request(ByteBuffer into) {
        into.put(request);
    }

    @Override
    public void acknowledged(Response response) {
        count += step;
        BenchmarkException.requireEqual(Long.parseLong(response.text()), count, "A counter");
    }
}
