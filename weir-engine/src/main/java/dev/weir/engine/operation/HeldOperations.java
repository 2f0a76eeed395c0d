package dev.weir.engine.operation;

import dev.weir.engine.core.Hold;
import dev.weir.engine.port.Turns;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The operations of one run that wait for the store's release. They go on in the order in which they came, and before any
 * later one, since calls to an agent keep their order. Guarded by the partition's lock.
 */
final class HeldOperations {
    private final Turns turns;
    private final Set<Operation> waiting = new LinkedHashSet<>(0);

    /** Null for a run that is never live. */
    private @Nullable Hold hold;

    HeldOperations(Turns turns) {
        this.turns = turns;
    }

    void obey(Hold given) {
        hold = given;
    }

    private boolean isOn() {
        return hold != null && hold.isOn();
    }

    /** Tells whether an operation has to wait. If so, it is asked for news again after the release. */
    boolean detain(Operation operation) {
        if (isOn() || (!waiting.isEmpty() && !operation.equals(first()))) {
            waiting.add(operation);
            return true;
        }
        remove(operation);
        return false;
    }

    void remove(Operation operation) {
        if (waiting.remove(operation)) {
            var _ = letFirstGo();
        }
    }

    /** Returns whether there is one to go on. */
    boolean letFirstGo() {
        boolean goes = !waiting.isEmpty() && !isOn();
        if (goes) {
            turns.sources().add(first());
        }
        return goes;
    }

    private Operation first() {
        return waiting.iterator().next();
    }

    boolean isEmpty() {
        return waiting.isEmpty();
    }
}
