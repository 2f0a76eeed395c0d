package dev.weir.engine.journal;

import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Adds a series of checkpoints up to one, in time that follows the size of each. The sum is whole if the first is. */
final class CheckpointMerger {
    private final NavigableMap<Long, OpenCall> calls = new TreeMap<>();
    private final Set<Long> closed = new TreeSet<>();
    private byte @Nullable [] context;
    private byte @Nullable [] state;
    private @Nullable Checkpoint last;

    void add(Checkpoint next) {
        context = next.context() != null ? next.context() : context;
        state = next.state() != null ? next.state() : state;
        for (OpenCall call : next.calls()) {
            calls.merge(
                    call.number(),
                    call,
                    (before, now) -> now.opening() != null
                            ? now
                            : new OpenCall(now.number(), before.opening(), now.lastOutput(), now.ports()));
        }
        next.closed().forEach(calls::remove);
        closed.addAll(next.closed());
        last = next;
    }

    /** Returns a call as it would be after one more checkpoint, if it would be open. */
    @Nullable
    OpenCall callAfter(Checkpoint next, long number) {
        OpenCall changed = next.call(number);
        return changed != null || next.closed().contains(number) ? changed : calls.get(number);
    }

    /** Returns null if nothing was added. */
    @Nullable
    Checkpoint sum(boolean whole) {
        return last == null
                ? null
                : new Checkpoint(
                        last.lastInvocation(),
                        last.lastOperation(),
                        last.hadStreams(),
                        context,
                        state,
                        List.copyOf(calls.values()),
                        whole ? List.of() : List.copyOf(closed),
                        last.triggers());
    }
}
