package dev.weir.engine.core;

import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A lock, and the jobs that work on what it guards. An error can strike at any allocation, so none of them can undo what it
 * breaks off. It is reported instead, and all that the lock guards is thrown away.
 */
public abstract class GuardedLock {
    final Platform platform;

    GuardedLock(Platform platform) {
        this.platform = platform;
    }

    /** Learns that an error may have broken a change off half made, or lost the job that something waits for. */
    public abstract void spoil(Error cause);

    public Platform platform() {
        return platform;
    }

    /** Makes a change under the lock. An error is reported before anybody can see what it has left. */
    public synchronized void locked(Runnable change) {
        guarded(change);
    }

    /** Like {@link #locked}, with a result. */
    public synchronized <T extends @Nullable Object> T lockedGet(Supplier<T> change) {
        try {
            return change.get();
        } catch (Error e) {
            spoil(e);
            throw e;
        }
    }

    /** Runs a step of work that nothing would take up again if an error broke it off. */
    public void guarded(Runnable step) {
        try {
            step.run();
        } catch (Error e) {
            spoil(e);
            throw e;
        }
    }

    /** The platform's method, for a {@link #guarded} step. */
    public void runInBackground(Runnable step) {
        guarded(() -> platform.runInBackground(() -> guarded(step)));
    }

    /** The platform's method, for a {@link #guarded} step. */
    public void schedule(long delayMillis, Runnable step) {
        guarded(() -> platform.schedule(delayMillis, () -> guarded(step)));
    }

    /** Returns a wait that is over after a time. */
    public NotReady pause(long millis) {
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        schedule(millis, () -> over.complete(true));
        return new NotReady(over);
    }

    /** As {@link Futures#onOutcome}, for a {@link #guarded} step. */
    public <T extends @Nullable Object> void onOutcome(
            CompletableFuture<T> future, BiConsumer<@Nullable T, @Nullable Throwable> step) {
        Futures.onOutcome(future, (value, failure) -> guarded(() -> step.accept(value, failure)));
    }

    /** Goes on in the background once a wait is over, with its failure if it has one. */
    public void whenOver(NotReady wait, Consumer<@Nullable Throwable> step) {
        wait.whenOver(failure -> runInBackground(() -> step.accept(failure)));
    }

    /** Checks the rule of a method that changes or reads what this lock guards. */
    public void assertLocked() {
        if (!Thread.holdsLock(this)) {
            throw new AssertionError("The lock of " + this + " is not held");
        }
    }

    /** Checks the rule of a method that blocks or runs an application's code. */
    public void assertUnlocked() {
        if (Thread.holdsLock(this)) {
            throw new AssertionError("The lock of " + this + " is held");
        }
    }
}
