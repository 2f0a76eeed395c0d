package dev.weir.engine.stream;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.protocol.streams.Ending;

/** The stored form of an {@link Ending}. */
public final class Endings {
    private Endings() {}

    public static void write(Out out, Ending ending) {
        writeKind(out, ending.kind());
        if (ending.isFailure()) {
            out.text(ending.code()).text(ending.message());
        }
    }

    public static Ending read(In in) {
        return switch (readKind(in)) {
            case COMPLETED -> Ending.COMPLETED;
            case CANCELLED -> Ending.CANCELLED;
            case FAILED -> Ending.failed(in.text(), in.text());
        };
    }

    public static void writeKind(Out out, Ending.Kind kind) {
        out.oneByte(
                switch (kind) {
                    case COMPLETED -> 0;
                    case FAILED -> 1;
                    case CANCELLED -> 2;
                });
    }

    public static Ending.Kind readKind(In in) {
        return switch (in.oneByte()) {
            case 0 -> Ending.Kind.COMPLETED;
            case 1 -> Ending.Kind.FAILED;
            case 2 -> Ending.Kind.CANCELLED;
            default -> throw In.damaged("a stream has an unknown ending");
        };
    }
}
