package dev.weir.engine.port;

import dev.weir.engine.journal.Checkpoint;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.task.Fault;
import java.util.LinkedHashMap;
import java.util.Map;

/** The ports that one execution has open, by their streams. Guarded by the partition's lock. */
public final class PortTable {
    private final Map<StreamRef, Port> ports = new LinkedHashMap<>();
    private boolean hadStreams;

    void add(Port port) {
        ports.put(port.ref, port);
        hadStreams |= !port.ref.isOutcome();
    }

    void remove(Port port) {
        ports.remove(port.ref);
        port.release();
    }

    /** Delivers an event, and returns false if it is about no stream. */
    boolean deliver(Entry.Event event) {
        switch (event) {
            case Entry.Arrived e -> port(e.input(), InputPort.class).arrive(e.tail(), e.ending());
            case Entry.Cancelled(StreamRef ref) -> port(ref, OutputPort.class).cancel();
            case Entry.Resumed(StreamRef ref) -> port(ref, OutputPort.class).resumeTask();
            case Entry.TimedOut(StreamRef ref) -> port(ref, OutputPort.class).timeOutTask();
            default -> {
                return false;
            }
        }
        return true;
    }

    private <P extends Port> P port(StreamRef ref, Class<P> kind) {
        Port port = ports.get(ref);
        if (port == null) {
            throw new Fault(
                    "its journal names a stream of "
                            + (ref.isOfOperation() ? "an effect or a call" : "call " + ref.invocation())
                            + " that the code no longer has. Restore it",
                    null);
        }
        port.touch();
        return kind.cast(port);
    }

    /** Lets go of every stream, once the scheduler has stopped. */
    void release() {
        ports.values().forEach(Port::release);
    }

    /** Whether the code ever had a stream other than an outcome. */
    public boolean hadStreams() {
        return hadStreams;
    }

    public void restore(Checkpoint checkpoint) {
        hadStreams = checkpoint.hadStreams();
    }
}
