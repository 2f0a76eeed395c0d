package dev.weir.engine.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.core.In;
import dev.weir.engine.journal.Checkpoint;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.JournalPage;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.stream.StreamRef;
import dev.weir.protocol.streams.Ending;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A journal in words. Each page is told by itself, so an operation is named where it begins and numbered after that. */
public final class Timeline {
    private static final int DETAIL_CHARS_MAX = 2000;

    private Timeline() {}

    /**
     * One entry.
     *
     * @param kind a word for programs
     * @param detail the start of a value or of a failure's message
     */
    public record Line(String kind, String text, @Nullable String detail) {}

    /** {@code heads} gives the agent's streams, which hold why they failed. */
    public static List<Line> of(JournalPage page, Function<StreamRef, StreamHead> heads) {
        List<Entry> entries = new ArrayList<>();
        // Neighbouring counts have no order, so they are summed, and what was read is told first.
        Map<StreamRef, Long> moved = new TreeMap<>(Comparator.comparing((StreamRef ref) -> !ref.isInput())
                .thenComparingLong(StreamRef::invocation)
                .thenComparingInt(StreamRef::index));
        for (Entry entry : page.entries()) {
            if (entry instanceof Entry.Moved(StreamRef stream, long count, int _)) {
                moved.merge(stream, count, Long::sum);
            } else {
                drain(moved, entries);
                entries.add(entry);
            }
        }
        drain(moved, entries);
        return entries.stream()
                .map(entry -> tell(entry, heads))
                .filter(Objects::nonNull)
                .toList();
    }

    private static void drain(Map<StreamRef, Long> moved, List<Entry> into) {
        moved.forEach((stream, count) -> into.add(new Entry.Moved(stream, count, 0)));
        moved.clear();
    }

    /** Returns null for what only orders the tasks. */
    private static @Nullable Line tell(Entry entry, Function<StreamRef, StreamHead> heads) {
        return switch (entry) {
            case Entry.Started _,
                    Entry.Idle _,
                    Entry.Resumed _,
                    Entry.Released _,
                    Entry.Linked _,
                    Entry.Spent _,
                    Entry.Yielded _,
                    Entry.Restored _,
                    Entry.Audited _ -> null;
            case Entry.Aborted(long call) ->
                line("aborted", "Call " + call + " was cancelled in the middle of its code");
            // A small state has one in nearly every page.
            case Entry.Checkpointed(Checkpoint changes) ->
                changes == null ? line("checkpoint", "Stored a whole checkpoint") : null;
            case Entry.Suspended(long operation) ->
                line("suspended", "An orderly stop broke off the attempt of operation " + operation);
            case Entry.Snapshot snapshot ->
                line(
                        "snapshot",
                        "Took a snapshot of " + count(snapshot.state().length, "byte") + " after call "
                                + snapshot.lastInvocation());
            case Entry.Revised revised -> line("revised", "Moved to revision " + revised.revision());
            case Entry.Invoked call
            when call.isWithdrawn() ->
                line("withdrawn", "Call " + call.invocation() + " was cancelled before it started");
            case Entry.Invoked call ->
                new Line(
                        "invoked",
                        "Call " + call.invocation() + " started: " + call.method(),
                        excerpt(call.arguments()));
            case Entry.Arrived(StreamRef input, long tail, Ending ending) ->
                new Line(
                        "arrived",
                        "Got " + name(input) + " up to position " + tail
                                + (ending == null ? "" : ", where it " + verb(ending.kind())),
                        ending != null && ending.isFailure() ? ending.message() : null);
            case Entry.Cancelled(StreamRef output) -> line("cancelled", "Somebody cancelled " + name(output));
            case Entry.TimedOut(StreamRef task) -> line("timed-out", "Call " + task.invocation() + " waited too long");
            case Entry.Attempted attempt -> line("attempted", "Started an attempt of operation " + attempt.operation());
            case Entry.Postponed retry ->
                line(
                        "postponed",
                        "Operation " + retry.operation() + " failed, and is tried again at "
                                + Instant.ofEpochMilli(retry.dueMillis()));
            case Entry.Finished finished -> outcome(finished);
            case Entry.Erased(long operation) ->
                line("erased", "Operation " + operation + " finished, and its outcome is erased");
            case Entry.Noted noted -> line("noted", fact(noted));
            case Entry.Began began -> line("began", "Operation " + began.operation() + " began: " + operation(began));
            case Entry.Dropped dropped -> line("dropped", "Gave up operation " + dropped.operation());
            case Entry.Moved(StreamRef stream, long _, int _)
            when stream.isOutcome() && !stream.isOfOperation() -> null;
            case Entry.Ended(StreamRef stream, Ending.Kind kind)
            when stream.isOutcome() && kind == Ending.Kind.COMPLETED ->
                line("returned", "Call " + stream.invocation() + " returned");
            case Entry.Moved(StreamRef stream, long count, int _) ->
                stream.isInput()
                        ? line("read", "Read " + count(count, "item") + " from " + name(stream))
                        : line("emitted", "Emitted " + count(count, "item") + " to " + name(stream));
            case Entry.Ended(StreamRef stream, Ending.Kind kind)
            when kind == Ending.Kind.FAILED -> {
                Ending ending = heads.apply(stream).ending();
                yield new Line(
                        "failed",
                        capitalized(name(stream)) + " failed",
                        ending != null && ending.isFailure() ? ending.message() : null);
            }
            case Entry.Ended(StreamRef stream, Ending.Kind kind) ->
                line("ended", capitalized(name(stream)) + " " + verb(kind));
            case Entry.Done(long call) -> line("done", "Call " + call + " is over");
        };
    }

    /** Every kind of outcome is empty, or a flag and then the value or the failure's type. */
    private static Line outcome(Entry.Finished finished) {
        String operation = "Operation " + finished.operation();
        In outcome = new In(finished.outcome());
        if (!outcome.hasMore()) {
            return line("finished", operation + " finished");
        }
        return outcome.flag()
                ? new Line("finished", operation + " finished", excerpt(outcome.bytes()))
                : new Line("failed", operation + " failed", outcome.text());
    }

    /** A configuration's values are left out. */
    private static String fact(Entry.Noted noted) {
        return switch (noted.fact()) {
            case TIME -> "Read the clock";
            case CHANCE -> "Drew a random value";
            case CONFIG -> "Read its configuration";
            case PHANTOM_ID -> "Read its phantom id";
            case PATCH -> "Passed the guard " + new In(noted.value()).text();
            case MISFIT -> "Refused a value from another revision";
        };
    }

    private static String operation(Entry.Began began) {
        return switch (began.kind()) {
            case TIMER -> "a timer";
            case EFFECT -> "the effect " + began.target();
            case STREAMING_EFFECT -> "the streaming effect " + began.target();
            case CALL -> "a call of " + began.target();
            case TRIGGER -> "a trigger of " + began.target();
            case FORK -> "a fork of itself";
        };
    }

    private static String name(StreamRef stream) {
        String of =
                stream.isOfOperation() ? " of operation " + -stream.invocation() : " of call " + stream.invocation();
        return (stream.isOutcome() ? "the result" : (stream.isInput() ? "input " : "output ") + stream.index()) + of;
    }

    private static String verb(Ending.Kind kind) {
        return switch (kind) {
            case COMPLETED -> "completed";
            case FAILED -> "failed";
            case CANCELLED -> "was cancelled";
        };
    }

    private static String capitalized(String text) {
        return Character.toUpperCase(text.charAt(0)) + text.substring(1);
    }

    private static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    private static @Nullable String excerpt(byte[] json) {
        String text = new String(json, 0, Math.min(json.length, DETAIL_CHARS_MAX), UTF_8);
        return text.isBlank() || text.equals("{}") ? null : json.length > DETAIL_CHARS_MAX ? text + "..." : text;
    }

    private static Line line(String kind, String text) {
        return new Line(kind, text, null);
    }
}
