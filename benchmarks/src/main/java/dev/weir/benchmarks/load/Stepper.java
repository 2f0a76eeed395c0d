package dev.weir.benchmarks.load;

import agents.Worker;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;

/** Runs one key's workflows, each from the result of the last, and fails unless each has taken all its steps. */
public final class Stepper implements ClosedLoop.Client {
    private final URI key;
    private int value;

    private Stepper(URI key) {
        this.key = key;
    }

    /** Gives each key a connection. */
    public static ClosedLoop loop(URI origin, List<String> paths) {
        return new ClosedLoop(
                origin,
                paths.stream().map(path -> new Stepper(origin.resolve(path))).toList());
    }

    /** The peers keep each workflow's result under its id, so Weir is made to keep it under a key. */
    @Override
    public void request(ByteBuffer into) {
        into.put(Requests.callOnce(URI.create(key + "/steps/" + value), Integer.toString(value)));
    }

    @Override
    public void acknowledged(Response response) {
        value += Worker.STEPS;
        BenchmarkException.requireEqual(response.text(), Integer.toString(value), "The result of a workflow");
    }
}
