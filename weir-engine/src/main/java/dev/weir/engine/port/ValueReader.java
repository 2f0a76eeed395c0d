package dev.weir.engine.port;

import static java.util.Objects.requireNonNull;

import dev.weir.api.internal.Unwind;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.History;
import dev.weir.engine.task.Fault;
import dev.weir.schema.Binding;
import dev.weir.schema.InvalidValueException;
import dev.weir.schema.PlainJson;
import dev.weir.schema.StreamRefs;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decodes the values that an agent's code is given, which other code may have written. Its methods run as tasks. */
public final class ValueReader {
    private final Turns turns;
    private final boolean tolerant;

    /** With {@code tolerant}, a value that does not fit came from another revision. Otherwise the code has changed. */
    ValueReader(Turns turns, boolean tolerant) {
        this.turns = turns;
        this.tolerant = tolerant;
    }

    /** Decodes something that was valid when it was stored. If it no longer is, the code changed, not the data. */
    public <T> T stored(String what, Supplier<T> decoder) {
        try {
            return decoder.get();
        } catch (InvalidValueException e) {
            throw changedTypes(what, e);
        }
    }

    /**
     * Decodes what a caller or another agent sent. That may be on another revision, so members that this code lacks are
     * skipped, and any other misfit is thrown to the code. A replay throws it again, whatever its types, and knows it by
     * {@code what}, which has to differ between two values that are read with no step between.
     */
    public Object received(
            String what,
            Binding type,
            byte[] json,
            int offset,
            int length,
            @Nullable StreamRefs refs,
            Function<String, RuntimeException> failure) {
        Object value = null;
        InvalidValueException misfit = null;
        try {
            value = tolerant
                    ? PlainJson.decodeSkippingUnknown(type, json, offset, length, refs)
                    : PlainJson.decode(type, json, offset, length, refs);
        } catch (InvalidValueException e) {
            misfit = e;
        }
        History history = turns.history();
        if ((history.upcoming() instanceof Entry.Noted next
                        && next.fact() == Entry.Fact.MISFIT
                        && new In(next.value()).text().equals(what))
                || (misfit != null && tolerant && history.isLive())) {
            Entry.Noted note = new Entry.Noted(
                    Entry.Fact.MISFIT,
                    new Out()
                            .text(what)
                            .text(misfit == null ? "" : misfit.path())
                            .toArray());
            In noted = new In(turns.call(task -> {
                        task.spoilPrologue("it was given a value that it could not read");
                        return history.recall(note);
                    })
                    .value());
            throw failure.apply("The agent's revision cannot read " + noted.text() + " at " + noted.text()
                    + ", which was made for other types. See 'weir agent list'.");
        }
        if (misfit != null) {
            throw changedTypes(what, misfit);
        }
        return requireNonNull(value);
    }

    private Unwind changedTypes(String what, InvalidValueException misfit) {
        return turns.fail(new Fault(
                what + " no longer fits the code's types at " + misfit.path() + ". Restore the earlier types", misfit));
    }
}
