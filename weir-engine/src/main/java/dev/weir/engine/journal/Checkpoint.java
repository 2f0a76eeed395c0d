package dev.weir.engine.journal;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.stream.StreamRef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An agent at a moment when all its tasks were at rest points: whole, or as the changes since the checkpoint before.
 *
 * @param hadStreams whether the code ever had a stream other than an outcome
 * @param context an encoded {@link Context}, or null if that is unchanged
 * @param state the fields and the values that loops carry, or null if they are unchanged
 * @param calls the open calls that have changed, oldest first
 * @param closed the calls that were open in the checkpoint before, and are over
 * @param triggers all the triggered calls that their agents have yet to take
 */
public record Checkpoint(
        long lastInvocation,
        long lastOperation,
        boolean hadStreams,
        byte @Nullable [] context,
        byte @Nullable [] state,
        List<OpenCall> calls,
        List<Long> closed,
        List<byte[]> triggers) {
    public static final Codec<Checkpoint> CODEC = new Codec<>(Checkpoint::write, Checkpoint::read);

    /**
     * What seldom changes.
     *
     * @param constructor null while the agent has no object
     * @param config the configuration that the journal noted last
     * @param patches the version guards that the code has passed
     */
    public record Context(@Nullable RecordedSteps constructor, byte[] config, List<String> patches) {
        public static final Codec<Context> CODEC = new Codec<>(
                (out, context) -> out.optional(context.constructor, RecordedSteps::write)
                        .bytes(context.config)
                        .list(context.patches, Out::text),
                in -> new Context(in.optional(RecordedSteps::read), in.bytes(), in.list(In::text)));
    }

    static void write(Out out, Checkpoint checkpoint) {
        out.number(checkpoint.lastInvocation)
                .number(checkpoint.lastOperation)
                .flag(checkpoint.hadStreams)
                .optional(checkpoint.context, Out::bytes)
                .optional(checkpoint.state, Out::bytes)
                .list(checkpoint.calls, OpenCall::write)
                .list(checkpoint.closed, Out::number)
                .list(checkpoint.triggers, Out::bytes);
    }

    static Checkpoint read(In in) {
        return new Checkpoint(
                in.number(),
                in.number(),
                in.flag(),
                in.<byte[]>optional(In::bytes),
                in.<byte[]>optional(In::bytes),
                in.list(OpenCall::read),
                in.list(In::number),
                in.list(In::bytes));
    }

    public @Nullable OpenCall call(long number) {
        return calls.stream().filter(call -> call.number() == number).findAny().orElse(null);
    }

    /** Returns the position from which a replay of what follows may read an input, or {@link Long#MAX_VALUE}. For a whole one. */
    public long firstUnread(StreamRef input) {
        if (input.isOfOperation() ? -input.invocation() > lastOperation : input.invocation() > lastInvocation) {
            return 0;
        }
        OpenCall call = call(input.invocation());
        if (call == null) {
            return Long.MAX_VALUE;
        }
        // One without a port is inside an item, which the code may not have come to.
        PortState port = call.port(input.index());
        return port == null ? 0 : port.isOpen() ? port.position() : Long.MAX_VALUE;
    }

    public Checkpoint withCalls(List<OpenCall> others) {
        return new Checkpoint(lastInvocation, lastOperation, hadStreams, context, state, others, closed, triggers);
    }

    /** Returns about how long it is when it is stored. */
    public long sizeBytes() {
        long bytes = 8L + (context == null ? 0 : context.length) + (state == null ? 0 : state.length);
        for (OpenCall call : calls) {
            bytes += call.sizeBytes();
        }
        for (byte[] trigger : triggers) {
            bytes += trigger.length;
        }
        return bytes;
    }
}
