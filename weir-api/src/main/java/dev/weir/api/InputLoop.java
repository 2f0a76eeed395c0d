package dev.weir.api;

import dev.weir.api.internal.Carried;
import dev.weir.api.internal.Source;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A producer's loop over an input, as it was when it began.
 *
 * @param frames from the loop out to the producer's own code, or null if a stream's operator is among them
 * @param action what runs for each item, unless that is the body of a for loop
 */
record InputLoop(
        Source<?> source,
        @Nullable List<StackWalker.StackFrame> frames,
        @Nullable Object action,
        @Nullable Carried carried) {
    private static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
    private static final Source.Inspector NOBODY = new Source.Inspector() {};

    /** Tells the producer that runs on this thread, if any, that it begins to read a source to its end. */
    static void begin(Source<?> source, @Nullable Object action, @Nullable Carried carried) {
        ProducerSource<?> producer = ProducerSource.current();
        if (producer != null && mayReadInput(source)) {
            producer.loopsOver(new InputLoop(source, applicationFrames(), action, carried));
        }
    }

    /** A producer that has not started cannot say yet what it reads. */
    private static boolean mayReadInput(Source<?> source) {
        Source<?> next = source;
        while (next != null && !(next instanceof Source.Stored || next instanceof ProducerSource)) {
            next = next.upstream(NOBODY);
        }
        return next != null;
    }

    private static @Nullable List<StackWalker.StackFrame> applicationFrames() {
        List<StackWalker.StackFrame> frames = new ArrayList<>(
                WALKER.walk(stack -> stack.takeWhile(frame -> frame.getDeclaringClass() != ProducerSource.class)
                        .dropWhile(InputLoop::isOwn)
                        .toList()));
        while (!frames.isEmpty() && isOwn(frames.get(frames.size() - 1))) {
            frames.remove(frames.size() - 1);
        }
        return frames.stream().anyMatch(InputLoop::isOwn) ? null : frames;
    }

    private static boolean isOwn(StackWalker.StackFrame frame) {
        return frame.getDeclaringClass().getPackageName().equals(InputLoop.class.getPackageName());
    }

    Source<?> describeTo(Source.Inspector inspector) {
        if (frames == null) {
            inspector.obstacle(
                    "it loops over its input inside another stream's function. Put the loop into the producer itself");
        } else {
            inspector.loop(frames);
        }
        if (action != null) {
            inspector.function(action);
        }
        if (carried != null) {
            inspector.carried(carried);
        }
        return source;
    }
}
