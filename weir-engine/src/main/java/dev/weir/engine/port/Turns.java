package dev.weir.engine.port;

import static java.util.Objects.requireNonNull;

import dev.weir.api.internal.AgentHost;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.History;
import dev.weir.engine.stream.Stream;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.stream.Streams;
import dev.weir.engine.task.Fault;
import dev.weir.engine.task.Scheduler;
import dev.weir.engine.task.Unwind;
import dev.weir.schema.Binding;
import dev.weir.schema.InvalidValueException;
import dev.weir.schema.PlainJson;
import dev.weir.schema.StreamRefs;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The order of one run's events: first those recorded, then new ones from whatever has news. Guarded by the partition's
 * lock.
 */
public final class Turns {
    private final String agentName;
    private final Owner owner;
    private final Streams streams;
    private final History history;
    private final Listener listener;
    private final Scheduler scheduler;
    private final Set<EventSource> news = new LinkedHashSet<>();
    private final Map<StreamRef, Port> ports = new LinkedHashMap<>();
    private boolean turnOpen;
    private boolean hadStreams;

    /** The run that the turns belong to. */
    public interface Listener {
        /** Delivers an event that is not about a stream. */
        void deliver(Entry.Event event);

        /** Learns that the agent cannot go on. */
        void halted(Throwable cause);

        AgentHost agentHost();

        /** Whether a value that does not fit came from another revision. If not, the code has changed under its journal. */
        boolean toleratesMisfits();
    }

    /** {@code owner} has the streams that the code reads. */
    public Turns(
            String agentName, Owner owner, Streams streams, History history, ClassLoader loader, Listener listener) {
        this.agentName = agentName;
        this.owner = owner;
        this.streams = streams;
        this.history = history;
        this.listener = listener;
        this.scheduler = new Scheduler(streams.partition(), loader, new Scheduler.Events() {
            @Override
            public boolean deliverNext() {
                return Turns.this.deliverNext();
            }

            @Override
            public void halted(Throwable cause) {
                listener.halted(cause);
            }

            @Override
            public AgentHost agentHost() {
                return listener.agentHost();
            }

            @Override
            public boolean isLive() {
                return history.isLive();
            }
        });
    }

    private boolean deliverNext() {
        if (turnOpen) {
            turnOpen = false;
            history.take(new Entry.Idle());
        }
        Entry.Event event = history.nextRecorded();
        if (event == null) {
            event = nextNews();
            if (event == null) {
                return false;
            }
            history.record(event);
        }
        turnOpen = true;
        switch (event) {
            case Entry.Arrived e -> port(e.input(), InputPort.class).arrive(e.tail(), e.ending());
            case Entry.Cancelled(StreamRef ref) -> port(ref, OutputPort.class).cancel();
            case Entry.Resumed(StreamRef ref) -> port(ref, OutputPort.class).resumeTask();
            case Entry.TimedOut(StreamRef ref) -> port(ref, OutputPort.class).timeOutTask();
            default -> listener.deliver(event);
        }
        return true;
    }

    private Entry.@Nullable Event nextNews() {
        while (!news.isEmpty()) {
            EventSource oldest = news.iterator().next();
            Entry.Event event = oldest.event();
            news.remove(oldest);
            if (event != null) {
                return event;
            }
        }
        return null;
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
        return kind.cast(port);
    }

    void add(Port port) {
        ports.put(port.ref, port);
        // Only its own body ends an outcome in a way that matters to the agent.
        if (!port.ref.isOutcome()) {
            hadStreams = true;
            history.opened(port.ref);
            note(port);
        }
    }

    void remove(Port port) {
        ports.remove(port.ref);
        port.release();
    }

    /** Lets go of every stream, once the scheduler has stopped. */
    public void releaseStreams() {
        ports.values().forEach(Port::release);
    }

    /** Whether the code ever had a stream other than an outcome. */
    public boolean hadStreams() {
        return hadStreams;
    }

    /** Has the source asked for an event, after those that spoke up earlier, and not before the replay is over. */
    public void note(EventSource source) {
        news.add(source);
    }

    /** Like {@link #note}, from outside the agent's turn. */
    public void announce(EventSource source) {
        note(source);
        scheduler.dispatch();
    }

    public void forget(EventSource source) {
        news.remove(source);
    }

    /** Decodes something that was valid when it was stored. If it no longer is, the code changed, not the data. */
    public <T> T stored(String what, Supplier<T> decoder) {
        try {
            return decoder.get();
        } catch (InvalidValueException e) {
            throw changedTypes(what, e);
        }
    }

    /**
     * Runs as a task, and decodes what a caller or another agent sent. That may be on another revision, so members that
     * this code lacks are skipped, and any other misfit is thrown to the code. A replay throws it again, whatever its types,
     * and knows it by {@code what}, which has to differ between two values that are read with no step between.
     */
    public Object received(
            String what,
            Binding type,
            byte[] json,
            int offset,
            int length,
            @Nullable StreamRefs refs,
            Function<String, RuntimeException> failure) {
        boolean tolerant = listener.toleratesMisfits();
        Object value = null;
        InvalidValueException misfit = null;
        try {
            value = tolerant
                    ? PlainJson.decodeSkippingUnknown(type, json, offset, length, refs)
                    : PlainJson.decode(type, json, offset, length, refs);
        } catch (InvalidValueException e) {
            misfit = e;
        }
        Entry.Noted next = history.upcomingNote();
        if ((next != null
                        && next.fact() == Entry.Fact.MISFIT
                        && new In(next.value()).text().equals(what))
                || (misfit != null && tolerant && !history.isReplaying())) {
            Entry.Noted note = new Entry.Noted(
                    Entry.Fact.MISFIT,
                    new Out()
                            .text(what)
                            .text(misfit == null ? "" : misfit.path())
                            .toArray());
            In noted = new In(scheduler.call(_ -> history.recall(note)).value());
            throw failure.apply("The agent's revision cannot read " + noted.text() + " at " + noted.text()
                    + ", which was made for other types. See 'weir agent list'.");
        }
        if (misfit != null) {
            throw changedTypes(what, misfit);
        }
        return requireNonNull(value);
    }

    private Unwind changedTypes(String what, InvalidValueException misfit) {
        return scheduler.fail(new Fault(
                what + " no longer fits the code's types at " + misfit.path() + ". Restore the earlier types", misfit));
    }

    public String agentName() {
        return agentName;
    }

    public Owner owner() {
        return owner;
    }

    Stream stream(StreamRef ref) {
        return streams.get(new StreamId(owner, ref));
    }

    public Partition partition() {
        return streams.partition();
    }

    public long nowMillis() {
        return partition().platform().nowMillis();
    }

    public History history() {
        return history;
    }

    public Scheduler scheduler() {
        return scheduler;
    }
}
