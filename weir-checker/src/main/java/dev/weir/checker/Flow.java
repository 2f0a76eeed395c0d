package dev.weir.checker;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The things that a parameter, field or expression may hold. It only grows, so the analysis comes to an end. */
final class Flow {
    private final Queue<Runnable> work;
    private final Set<Thing> known = new HashSet<>(2);
    private final List<Thing> things = new ArrayList<>(0);
    private final List<Listener> listeners = new ArrayList<>(0);
    private boolean queued;

    private static final class Listener {
        final Consumer<Thing> consumer;
        int told;

        Listener(Consumer<Thing> consumer) {
            this.consumer = consumer;
        }
    }

    /** Listeners are called from the queue, so that a long chain of calls needs no deep stack. */
    Flow(Queue<Runnable> work) {
        this.work = work;
    }

    Flow add(Thing thing) {
        if (known.add(thing)) {
            things.add(thing);
            enqueue();
        }
        return this;
    }

    /** Returns what is known so far, which is all only once the work is done. */
    List<Thing> things() {
        return Collections.unmodifiableList(things);
    }

    /** Passes on each thing once, be it here already or added later. */
    void each(Consumer<Thing> listener) {
        listeners.add(new Listener(listener));
        enqueue();
    }

    private void enqueue() {
        if (!queued && !things.isEmpty() && !listeners.isEmpty()) {
            queued = true;
            work.add(this::tell);
        }
    }

    private void tell() {
        queued = false;
        for (int i = 0; i < listeners.size(); i++) {
            Listener listener = listeners.get(i);
            while (listener.told < things.size()) {
                listener.consumer.accept(things.get(listener.told++));
            }
        }
    }

    <T extends Thing> void each(Class<T> kind, Consumer<T> listener) {
        each(thing -> {
            if (kind.isInstance(thing)) {
                listener.accept(kind.cast(thing));
            }
        });
    }

    void into(Flow other) {
        each(other::add);
    }

    void into(Flow other, Predicate<Thing> test) {
        each(thing -> {
            if (test.test(thing)) {
                other.add(thing);
            }
        });
    }
}
