package dev.weir.engine.port;

import dev.weir.api.AgentStream;
import dev.weir.api.ByteStream;
import dev.weir.api.UByte;
import dev.weir.engine.core.NotReady;
import dev.weir.engine.stream.Stream;
import dev.weir.engine.stream.StreamRef;
import dev.weir.protocol.streams.Ending;
import dev.weir.schema.Binding;
import dev.weir.schema.StreamRefs;
import java.util.ArrayList;
import java.util.List;

/** Swaps streams for numbers in one value. It is used by the task that reads or writes the value. */
public final class NestedStreams implements StreamRefs {
    private final Ports group;
    private final List<Exported> exported = new ArrayList<>(0);

    /** A stream that was taken over from the code, so that nothing else can read it. */
    private record Exported(StreamRef ref, AgentStream<?> stream, Binding element) {}

    public NestedStreams(Ports group) {
        this.group = group;
    }

    @Override
    public AgentStream<?> open(int number, Binding element) {
        return group.turns.call(_ -> {
            InputPort input = group.input(number + group.indexShift());
            group.carried(input, element);
            return input.asStream(element);
        });
    }

    @Override
    @SuppressWarnings("unchecked") // The binding says that the items are u8.
    public int export(AgentStream<?> stream, Binding element) {
        StreamRef ref = group.nextOutput();
        exported.add(new Exported(
                ref,
                element.isByte() ? ByteStream.wrap((AgentStream<UByte>) stream) : AgentStream.from(stream),
                element));
        return ref.index() - group.indexShift();
    }

    /** Called under the lock, with the step that stores the value. */
    public void startProducers() {
        if (exported.isEmpty()) {
            return;
        }
        List<Ports.Producer> producers = new ArrayList<>();
        for (Exported next : exported) {
            OutputPort output = group.output(next.ref().index());
            group.carried(output, next.element());
            producers.add(new Ports.Producer(output, next.stream(), next.element()));
        }
        group.startProducers(producers);
    }

    /** Ends the streams as a reader would. May throw {@link NotReady}, before it has ended any. */
    void cancelStreams() {
        List<Stream> streams =
                exported.stream().map(next -> group.turns.stream(next.ref())).toList();
        streams.forEach(stream -> stream.end(Ending.CANCELLED));
        exported.forEach(
                next -> group.turns.sources().add(group.output(next.ref().index())));
    }
}
