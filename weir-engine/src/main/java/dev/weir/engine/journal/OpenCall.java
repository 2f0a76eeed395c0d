package dev.weir.engine.journal;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A call in a checkpoint. Its body has returned, and its producers are at rest points or done.
 *
 * @param opening an encoded {@link Opening}, or null if the checkpoint before has it
 * @param lastOutput the highest number that the call has given to an output
 * @param ports its outcome, and the streams of its arguments and its result, ended or not
 */
public record OpenCall(long number, byte @Nullable [] opening, int lastOutput, List<PortState> ports) {
    /**
     * What it takes to run a call again up to its rest points.
     *
     * @param slots the names and kinds of its streams, which other code has to keep
     * @param initialClasses of the values that its folds start with
     * @param prologues the steps of the body, and of each producer before its first read, by the stream that it writes
     */
    public record Opening(
            Entry.Invoked call,
            List<String> slots,
            List<String> initialClasses,
            NavigableMap<Integer, RecordedSteps> prologues) {
        public static final Codec<Opening> CODEC = new Codec<>(
                (out, opening) -> {
                    Entries.write(out, opening.call);
                    out.list(opening.slots, Out::text)
                            .list(opening.initialClasses, Out::text)
                            .number(opening.prologues.size());
                    opening.prologues.forEach((output, steps) -> RecordedSteps.write(out.number(output), steps));
                },
                in -> {
                    Opening opening = new Opening(
                            (Entry.Invoked) Entries.read(in), in.list(In::text), in.list(In::text), new TreeMap<>());
                    for (int left = in.count(); left > 0; left--) {
                        opening.prologues.put((int) in.number(), RecordedSteps.read(in));
                    }
                    return opening;
                });
    }

    static void write(Out out, OpenCall call) {
        out.number(call.number)
                .optional(call.opening, Out::bytes)
                .number(call.lastOutput)
                .list(call.ports, PortState::write);
    }

    static OpenCall read(In in) {
        return new OpenCall(in.number(), in.<byte[]>optional(In::bytes), (int) in.number(), in.list(PortState::read));
    }

    /** For a call in a whole checkpoint. */
    public Opening decodeOpening() {
        if (opening == null) {
            throw In.damaged("a checkpoint lacks the start of call " + number);
        }
        return Opening.CODEC.decode(opening);
    }

    public @Nullable PortState port(int index) {
        return ports.stream().filter(port -> port.index() == index).findAny().orElse(null);
    }

    public OpenCall withPort(PortState changed) {
        return new OpenCall(
                number,
                opening,
                lastOutput,
                ports.stream()
                        .map(port -> port.index() == changed.index() ? changed : port)
                        .toList());
    }

    long sizeBytes() {
        return 4L + (opening == null ? 0 : opening.length) + 8L * ports.size();
    }
}
