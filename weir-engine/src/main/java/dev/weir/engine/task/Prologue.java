package dev.weir.engine.task;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.RecordedSteps;
import dev.weir.state.fields.StateException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The steps of a constructor, of a method body, or of a producer before its first read. A checkpoint holds them, so that
 * the code can run again on them: it gets what it got then, and nothing that it does takes effect. Such a rerun is
 * recorded in its turn, since it may be of other code. Touched by its task, and under the lock while that waits.
 */
public final class Prologue {
    private static final int ENTRIES_MAX = 1024;
    private static final int BYTES_MAX = 4 << 20;

    private final String what;
    private final @Nullable Fields fields;
    private final @Nullable RecordedSteps source;
    private final boolean mayDraw;
    private final List<Entry> unused;
    private final List<Entry> entries = new ArrayList<>(0);
    private final NavigableMap<Integer, byte[]> fieldsFound = new TreeMap<>();
    /** The operations' own numbers, at their numbers here. */
    private final List<Long> begun = new ArrayList<>(0);
    /** The same, by their numbers in the source. */
    private final Map<Long, Long> begunAgain = new HashMap<>();

    private int outcomes;
    private long bytes;
    private boolean drew;
    private boolean usesOtherFields;
    private boolean ended;
    private int unfinished;
    private @Nullable String obstacle;

    /** The agent's fields, for code that reads them. Its methods run as the task. */
    public interface Fields {
        /** Returns those that the code may use, or null for all. */
        @Nullable
        List<String> names();

        /** Whether a rerun may interleave the call's tasks otherwise, so that each has to note what it finds at every turn. */
        boolean areSharedInCall();

        /** Gives the agent the fields of the checkpoint, for other code that uses more of them than the first run did. */
        void restoreLatest();

        /** @throws StateException if they cannot be stored */
        byte[] capture();

        void restore(byte[] stored);
    }

    /**
     * @param what names the code in a message
     * @param fields null if the code does not depend on them
     * @param source what it runs again on, or null for the first run
     * @param mayDraw whether a rerun may read the clock, chance or the configuration more often than the first run did.
     *     A checkpoint then has to follow before any event
     */
    public Prologue(String what, @Nullable Fields fields, @Nullable RecordedSteps source, boolean mayDraw) {
        this.what = what;
        this.fields = fields;
        this.source = source;
        this.mayDraw = mayDraw;
        this.unused = source == null ? List.of() : new ArrayList<>(source.entries());
    }

    public boolean isRerun() {
        return source != null;
    }

    void begin() {
        if (fields != null && source != null && !covers(source.names(), fields.names())) {
            fields.restoreLatest();
            usesOtherFields = true;
        }
        syncFields(true);
    }

    private static boolean covers(@Nullable List<String> some, @Nullable List<String> others) {
        return some == null || (others != null && some.containsAll(others));
    }

    /** Learns that the task has the turn again. */
    void resume(boolean followsAnother, boolean yielded) {
        if (yielded && followsAnother && fields != null) {
            spoil("other tasks ran while it read the agent's fields before its first read");
        } else {
            syncFields(followsAnother || (!yielded && fields != null && fields.areSharedInCall()));
        }
    }

    private void syncFields(boolean mayHaveChanged) {
        if (fields == null) {
            return;
        }
        byte[] then = source == null ? null : source.fields().get(outcomes);
        if (then != null) {
            fields.restore(then);
        }
        if (obstacle == null && ((source == null || usesOtherFields) ? mayHaveChanged : then != null)) {
            try {
                byte[] now = fields.capture();
                fieldsFound.put(outcomes, now);
                count(now.length);
            } catch (StateException e) {
                if (usesOtherFields) {
                    throw new Fault(
                            what + " now uses the agent's fields before its first read, and " + e.getMessage(),
                            e.getCause());
                }
                spoil("it used the agent's fields before its first read, when " + e.getMessage());
            }
        }
    }

    void end() {
        ended = true;
    }

    /** Returns the note that a rerun gets, or null if it may draw a new one. */
    public Entry.@Nullable Noted recall(Entry.Fact fact) {
        if (take(entry -> entry instanceof Entry.Noted noted && noted.fact() == fact) instanceof Entry.Noted found) {
            return found;
        }
        requireMayDraw("reads the clock, chance or its configuration");
        return null;
    }

    /** Lets a rerun have a value that the first run did not. */
    public void requireMayDraw(String step) {
        if (!mayDraw) {
            throw differs(step);
        }
        drew = true;
    }

    /** Whether the first run took a note, such as that of a guard. */
    public boolean had(Entry.Noted note) {
        return requireNonNull(source).entries().stream()
                .anyMatch(entry -> entry instanceof Entry.Noted then
                        && then.fact() == note.fact()
                        && Arrays.equals(then.value(), note.value()));
    }

    /** Returns the memo with which a rerun begins an operation. */
    public byte[] recall(Entry.Began step, String name) {
        if (take(entry -> entry instanceof Entry.Began then
                        && then.kind() == step.kind()
                        && then.hasTarget(step.target()))
                instanceof Entry.Began found) {
            begunAgain.put(found.operation(), step.operation());
            return found.memo();
        }
        throw differs("starts " + name);
    }

    private Fault differs(String step) {
        return new Fault(
                what + " now " + step
                        + ", which it did not when it first ran. Move that into a method, or put it behind Durable.isPatched",
                null);
    }

    /** Returns the next outcome that a rerun is owed, if it has begun that operation. */
    public Entry.@Nullable Finished nextOutcome() {
        return !ended
                        && take(entry -> entry instanceof Entry.Finished then
                                        && begunAgain.containsKey(then.operation()))
                                instanceof Entry.Finished found
                ? new Entry.Finished(requireNonNull(begunAgain.get(found.operation())), found.outcome())
                : null;
    }

    private @Nullable Entry take(Predicate<Entry> wanted) {
        for (int i = 0; i < unused.size(); i++) {
            if (wanted.test(unused.get(i))) {
                return unused.remove(i);
            }
        }
        return null;
    }

    public void record(Entry.Noted note) {
        add(note, note.value().length);
    }

    public void record(Entry.Began step) {
        unfinished += step.kind() == Entry.Kind.TRIGGER ? 0 : 1;
        add(new Entry.Began(begun.size(), step.kind(), step.target(), step.memo(), 0), step.memo().length);
        if (obstacle == null) {
            begun.add(step.operation());
        }
    }

    public void record(Entry.Finished event) {
        if (!ended) {
            outcomes++;
            add(new Entry.Finished(begun.indexOf(event.operation()), event.outcome()), event.outcome().length);
        }
    }

    /** Learns that an operation of its own has finished or was given up. */
    public void finished(Entry.Kind kind) {
        unfinished -= kind == Entry.Kind.TRIGGER ? 0 : 1;
    }

    /** Whether something that it began could still be waited for. */
    public boolean hasUnfinished() {
        return unfinished > 0;
    }

    /** Whether its task has waited for an outcome. */
    public boolean hasWaited() {
        return outcomes > 0;
    }

    private void add(Entry entry, int size) {
        if (obstacle == null) {
            entries.add(entry);
            count(size);
        }
    }

    private void count(int size) {
        bytes += size;
        if (entries.size() > ENTRIES_MAX || bytes > BYTES_MAX) {
            spoil("it took over " + ENTRIES_MAX + " steps, or needs over " + (BYTES_MAX >> 20)
                    + " MiB of results and fields, before its first read. Move that work into a method of its own");
        }
    }

    public long sizeBytes() {
        return obstacle == null ? bytes : 0;
    }

    /** Learns of something that a rerun could not be given. */
    public void spoil(String why) {
        if (obstacle == null) {
            obstacle = what + " cannot run again: " + why;
            entries.clear();
            fieldsFound.clear();
        }
    }

    public @Nullable String obstacle() {
        return source == null || drew ? obstacle : null;
    }

    /** Whether a rerun got a value that is stored nowhere yet. */
    public boolean hasDrawn() {
        return drew;
    }

    /** For one that has ended, and has no obstacle. */
    public RecordedSteps steps() {
        return obstacle == null
                ? new RecordedSteps(entries, fields == null ? List.of() : fields.names(), fieldsFound)
                : requireNonNull(source);
    }
}
