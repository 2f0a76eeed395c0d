package dev.weir.engine.journal;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.stream.Endings;
import dev.weir.engine.stream.StreamRef;
import dev.weir.protocol.streams.Ending;
import org.jspecify.annotations.Nullable;

/** The agent's end of one stream, in a checkpoint. */
public sealed interface PortState {
    /** As in {@link StreamRef}. */
    int index();

    /** How many items the code has read or emitted. */
    long position();

    boolean isOpen();

    /**
     * @param arrived how far the code has been told of items
     * @param ending the ending that it has been told of, which it may not have read
     */
    record Input(
            int index,
            long position,
            long arrived,
            @Nullable Ending ending,
            boolean endingRead,
            boolean closed) implements PortState {
        @Override
        public boolean isOpen() {
            return !endingRead && !closed;
        }
    }

    /**
     * @param cancelled whether the code has been told that it was ended from outside
     * @param spent how much of its quantum the task has used
     * @param carried how many values of the state belong to its loops
     */
    record Output(int index, long position, Producer producer, boolean cancelled, long spent, int carried)
            implements PortState {
        @Override
        public boolean isOpen() {
            return producer != Producer.DONE;
        }
    }

    /** Where the task of an output is. The order is stored. */
    enum Producer {
        DONE,
        WAITS_FOR_INPUT,
        /** For the task that reads the other side of a partitioned stream. */
        WAITS_FOR_TASK,
        /** At its read, with items waiting. */
        YIELDED,
        /** At its read, where a fork's replay was stopped. It goes on as if it had yielded. */
        RUNNING
    }

    static void write(Out out, PortState port) {
        out.number(port.index()).number(port.position());
        switch (port) {
            case Input input ->
                out.number(input.arrived - input.position)
                        .optional(input.ending, Endings::write)
                        .flag(input.endingRead)
                        .flag(input.closed);
            case Output output ->
                out.choice(output.producer)
                        .flag(output.cancelled)
                        .number(output.spent)
                        .number(output.carried);
        }
    }

    static PortState read(In in) {
        int index = (int) in.number();
        long position = in.number();
        return index % 2 == 1
                ? new Input(index, position, position + in.number(), in.optional(Endings::read), in.flag(), in.flag())
                : new Output(index, position, in.choice(Producer.values()), in.flag(), in.number(), (int) in.number());
    }
}
