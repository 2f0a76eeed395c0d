package dev.weir.state.fields;

import java.util.Collections;
import java.util.List;

/** An agent with one field, of any type. */
final class Box {
    static final FieldCodec CODEC = FieldCodec.of(Box.class, false);

    Object value;

    Box(Object value) {
        this.value = value;
    }

    static byte[] bytesOf(Object value) {
        return CODEC.capture(new Box(value), List.of());
    }

    static int digestOf(Object value) {
        return CODEC.digests(new Box(Collections.singletonList(value))).get("value");
    }

    @SuppressWarnings("unchecked")
    static <T> T copy(T value) {
        Box box = new Box("initial");
        var _ = CODEC.restore(box, bytesOf(value));
        return (T) box.value;
    }

    static <T> T reload(T agent, T fresh) {
        FieldCodec codec = FieldCodec.of(agent.getClass(), false);
        var _ = codec.restore(fresh, codec.capture(agent, List.of()));
        return fresh;
    }
}
