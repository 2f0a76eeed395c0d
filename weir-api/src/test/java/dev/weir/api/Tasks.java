package dev.weir.api;

import dev.weir.api.internal.Gate;
import dev.weir.api.internal.Host;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** A host that runs one task at a time in FIFO order, as an agent's scheduler does. */
final class Tasks extends Host {
    private final Deque<Gate> ready = new ArrayDeque<>();
    private final Gate idle = Gate.create();
    private final List<Throwable> failures = new ArrayList<>();
    private int unfinished;

    /** Runs the first task and all that it spawns, and fails if one throws or is never woken. */
    void run(Runnable first) {
        spawn(first);
        while (!ready.isEmpty()) {
            ready.remove().open();
            idle.pass();
        }
        if (!failures.isEmpty()) {
            throw new AssertionError("A task failed", failures.get(0));
        }
        if (unfinished > 0) {
            throw new AssertionError(unfinished + " tasks wait for ever");
        }
    }

    void spawn(Runnable task) {
        Gate turn = Gate.create();
        ready.add(turn);
        unfinished++;
        startHelper(() -> {
            turn.pass();
            try {
                task.run();
            } catch (Throwable e) {
                failures.add(e);
            }
            unfinished--;
            idle.open();
        });
    }

    /** Lets the other ready tasks run. */
    void pause() {
        waitIn(ready);
    }

    private void waitIn(Deque<Gate> queue) {
        Gate turn = Gate.create();
        queue.add(turn);
        idle.open();
        turn.pass();
    }

    @Override
    public void startHelper(Runnable body) {
        Thread thread = new Thread(() -> {
            adoptThread();
            body.run();
        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public Gate newGate() {
        return Gate.create();
    }

    @Override
    public Signal newSignal() {
        Deque<Gate> waiting = new ArrayDeque<>();
        return new Signal() {
            @Override
            public boolean await() {
                waitIn(waiting);
                return true;
            }

            @Override
            public void wakeAll() {
                ready.addAll(waiting);
                waiting.clear();
            }
        };
    }
}
