package dev.weir.schema;

import dev.weir.api.AgentStream;
import dev.weir.api.ByteStream;
import dev.weir.api.UByte;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An {@link AgentStream} or {@link ByteStream}. */
final class StreamShape extends Shape {
    private final Shape item;
    private final boolean bulk;
    private @Nullable Binding element;

    StreamShape(Shape item, boolean bulk) {
        super(Kind.STREAM, AgentStream.class);
        this.item = item;
        this.bulk = bulk;
    }

    /** Binds the items, which has to wait until every shape they lead to is whole. */
    void finish() {
        element = new Binding(item);
    }

    Binding element() {
        return Objects.requireNonNull(element);
    }

    int export(Object stream, @Nullable StreamRefs refs) {
        return required(refs).export((AgentStream<?>) stream, element());
    }

    @SuppressWarnings("unchecked") // A bulk stream was opened with the binding of u8.
    Object open(int ref, StreamRefs refs) {
        AgentStream<?> stream = refs.open(ref, element());
        return bulk && !(stream instanceof ByteStream) ? ByteStream.wrap((AgentStream<UByte>) stream) : stream;
    }

    static StreamRefs required(@Nullable StreamRefs refs) {
        if (refs == null) {
            throw misplaced();
        }
        return refs;
    }

    static InvalidValueException misplaced() {
        return new InvalidValueException(
                "a stream cannot be part of this value; pass it as a parameter or result of its own");
    }

    @Override
    List<Shape> parts() {
        return List.of(item);
    }

    @Override
    SchemaType describe(GraphBuilder graph) {
        return new SchemaType.StreamType(item.describe(graph));
    }
}
