package dev.weir.engine.stream;

import dev.weir.api.RefusedException;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.protocol.streams.Ending;

/** The stored form of an {@link Ending}. */
public final class Endings {
    private static final int FAILED_IN_PUBLIC = 3;

    private Endings() {}

    public static void write(Out out, Ending ending) {
        boolean hasPublicMessage = ending.isRefusal() || !ending.publicMessage().isEmpty();
        if (hasPublicMessage) {
            out.oneByte(FAILED_IN_PUBLIC).text(ending.publicMessage()).number(ending.status());
        } else {
            writeKind(out, ending.kind());
        }
        if (ending.isFailure()) {
            out.text(ending.code()).text(ending.message());
        }
    }

    public static Ending read(In in) {
        int tag = in.oneByte();
        if (tag == FAILED_IN_PUBLIC) {
            String publicMessage = in.text();
            int status = (int) in.number();
            return new Ending(Ending.Kind.FAILED, in.text(), in.text(), publicMessage, status);
        }
        return switch (kindOf(tag)) {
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
        return kindOf(in.oneByte());
    }

    private static Ending.Kind kindOf(int tag) {
        return switch (tag) {
            case 0 -> Ending.Kind.COMPLETED;
            case 1 -> Ending.Kind.FAILED;
            case 2 -> Ending.Kind.CANCELLED;
            default -> throw In.damaged("a stream has an unknown ending");
        };
    }

    /** For an ending that is a refusal. */
    public static RefusedException refusalOf(Ending ending) {
        return new RefusedException(ending.status(), ending.code(), ending.publicMessage());
    }
}
