package dev.weir.engine.core;

import dev.weir.api.internal.Gate;
import dev.weir.api.internal.Unwind;
import dev.weir.store.Batch;
import dev.weir.store.Store;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One key range's share of memory: the lock over it, and the operations that run under that lock.
 *
 * <p>This object is the lock. Whatever is changed while holding it goes into one commit. No I/O and no agent code runs
 * under it. When a commit fails the partition is closed, and with it all that ran ahead of the disk; a new object then
 * loads the same keys again.
 */
public final class Partition extends GuardedLock {
    public static final int COUNT = 256;

    /** The lease of a partition in a store that no other node shares. */
    public static final BooleanSupplier FOR_GOOD = () -> true;

    private final int number;
    private final BooleanSupplier leased;
    private final Store store;

    private final Committer committer;
    private final CommitRounds rounds;
    private final @Nullable Refusal readOnly;
    private final Records records = new Records(this);
    private final Fences fences = new Fences();
    private final Set<Consumer<Refusal>> closeListeners = new LinkedHashSet<>();

    private volatile @Nullable Refusal closed;
    private volatile @Nullable Error spoiledBy;
    private @Nullable List<Gate> gatesToOpen;
    private boolean draining;

    /** Guarded by the committer. */
    Committer.Stage stage = Committer.Stage.IDLE;

    /**
     * @param readOnly the answer to every write, if any
     * @param leased whether no other node can have the partition yet. Once false, it stays so.
     */
    public Partition(
            int number,
            Store store,
            Platform platform,
            Committer committer,
            @Nullable Refusal readOnly,
            BooleanSupplier leased) {
        super(platform);
        this.number = number;
        this.leased = leased;
        this.store = store;

        this.committer = committer;
        this.rounds = new CommitRounds(this, committer);
        this.readOnly = readOnly;
    }

    public int number() {
        return number;
    }

    public Store store() {
        return store;
    }

    public Records records() {
        return records;
    }

    public Fences fences() {
        return fences;
    }

    /**
     * Runs an operation under the lock, on this thread unless it throws {@link NotReady}. Its result or exception is
     * held back until everything that it changed or could have seen is durable.
     */
    public <T> CompletableFuture<T> submit(Supplier<T> operation) {
        CompletableFuture<T> outcome = new CompletableFuture<>();
        attempt(operation, outcome, true);
        return outcome;
    }

    /** Like {@link #submit}, for a read whose result may be ahead of the disk because it is shown to nobody. */
    public <T> CompletableFuture<T> peek(Supplier<T> read) {
        CompletableFuture<T> outcome = new CompletableFuture<>();
        attempt(read, outcome, false);
        return outcome;
    }

    private <T> void attempt(Supplier<T> operation, CompletableFuture<T> outcome, boolean heldBack) {
        Runnable reveal;
        CompletableFuture<Boolean> durable;
        List<Gate> woken = new ArrayList<>(1);
        synchronized (this) {
            gatesToOpen = woken;
            try {
                requireOpen();
                T result = operation.get();
                reveal = () -> outcome.complete(result);
            } catch (NotReady wait) {
                locked(() -> attemptLater(wait, operation, outcome, heldBack));
                woken.forEach(Gate::open);
                return;
            } catch (RuntimeException e) {
                reveal = () -> outcome.completeExceptionally(e);
            } catch (Error e) {
                spoil(e);
                reveal = () -> outcome.completeExceptionally(reloading());
            } finally {
                endOperation();
            }
            durable = heldBack ? durableLocked() : CommitRounds.DONE;
        }
        woken.forEach(Gate::open);
        Runnable onDurable = reveal;
        Futures.onOutcome(durable, (_, failure) -> {
            if (failure == null) {
                onDurable.run();
            } else {
                outcome.completeExceptionally(failure);
            }
        });
    }

    /** Like {@link #locked}, for a thread that holds no lock and may wake others. They are woken when the change is whole. */
    public void operate(Runnable change) {
        List<Gate> woken = new ArrayList<>(1);
        try {
            synchronized (this) {
                gatesToOpen = woken;
                try {
                    guarded(change);
                } finally {
                    endOperation();
                }
            }
        } finally {
            guarded(() -> woken.forEach(Gate::open));
        }
    }

    private void endOperation() {
        gatesToOpen = null;
        try {
            rounds.announce();
        } catch (Error e) {
            spoil(e);
        }
    }

    boolean isInOperation() {
        return gatesToOpen != null;
    }

    private <T> void attemptLater(
            NotReady wait, Supplier<T> operation, CompletableFuture<T> outcome, boolean heldBack) {
        Consumer<Refusal> refuse = reason -> runInBackground(() -> outcome.completeExceptionally(reason));
        closeListeners.add(refuse);
        whenOver(wait, failure -> {
            locked(() -> closeListeners.remove(refuse));
            if (failure == null) {
                attempt(operation, outcome, heldBack);
            } else {
                outcome.completeExceptionally(failure instanceof Error ? reloading() : failure);
            }
        });
    }

    /** Returns a future that completes when all changes so far are durable. */
    public CompletableFuture<Boolean> durableLocked() {
        assertLocked();
        return rounds.durable();
    }

    /** Has {@code onClose} called, under the lock, if the partition closes before the work is done. */
    public void whileOpen(CompletableFuture<?> work, Consumer<Refusal> onClose) {
        closeListeners.add(onClose);
        Futures.onOutcome(work, (_, _) -> {
            synchronized (this) {
                closeListeners.remove(onClose);
            }
        });
    }

    /** Reads the store in the background, then hands the result over under the lock. */
    public <T extends @Nullable Object> CompletableFuture<Boolean> load(Function<Store, T> read, Consumer<T> install) {
        CompletableFuture<Boolean> loaded = new CompletableFuture<>();
        runInBackground(() -> {
            try {
                requireOpen();
                T value = read.apply(store);
                locked(() -> {
                    requireOpen();
                    install.accept(value);
                });
                loaded.complete(true);
            } catch (RuntimeException | Error e) {
                loaded.completeExceptionally(e);
            }
        });
        return loaded;
    }

    /** Opens a task's gate, if possible only once the lock is free: the first thing that the task does is take it. */
    public void openLocked(Gate gate) {
        assertLocked();
        if (gatesToOpen == null) {
            gate.open();
        } else {
            gatesToOpen.add(gate);
        }
    }

    public void requireOpen() {
        Refusal reason = closed;
        if (reason != null) {
            throw reason;
        }
        if (!isLeased()) {
            throw Elsewhere.moving();
        }
        if (spoiledBy != null) {
            throw reloading();
        }
    }

    private static Refusal reloading() {
        return new Refusal(
                Refusal.Reason.UNAVAILABLE,
                "The server has met an error, such as lack of memory, and is loading its agents afresh. Retry.");
    }

    public boolean isOpen() {
        return closed == null && isLeased();
    }

    /** Without its lease, memory may be behind what another node has stored, so nothing is shown or started from it. */
    public boolean isLeased() {
        return leased.getAsBoolean();
    }

    public void requireWritable() {
        if (readOnly != null) {
            throw readOnly;
        }
    }

    /** From now on no effect starts, since the partition is about to close. */
    public void drainLocked() {
        assertLocked();
        draining = true;
    }

    public boolean isDraining() {
        return draining;
    }

    public boolean isWritable() {
        return readOnly == null && closed == null;
    }

    /** Refuses while the store cannot write, and makes the operation wait while too much is ahead of the disk. */
    public void requireRoomLocked() {
        assertLocked();
        requireWritable();
        rounds.requireRoom();
        committer.unsynced().requireRoom();
    }

    /** Makes the operation wait while too much of the whole node is ahead of the disk. */
    public void requireRoomOnNode() {
        committer.unsynced().requireRoom();
    }

    /** Puts something into the next commit. {@code bytes} is how much memory this change holds until then. */
    public void changedLocked(DirtyState dirty, long bytes) {
        assertChangeable();
        rounds.add(dirty, bytes);
    }

    private void assertChangeable() {
        assertLocked();
        if (!isWritable()) {
            throw new IllegalStateException("A partition that cannot write was changed");
        }
    }

    /**
     * Keeps the next commit from starting until the result is run, under the lock, so that changes made under several
     * holds of the lock go into one commit. That is given up after a moment, or when too much is waiting.
     *
     * @throws NotReady while a commit is late already, which a series of holds would otherwise starve
     */
    public Runnable holdCommitLocked() {
        assertChangeable();
        return rounds.hold();
    }

    /** Whether {@link #holdCommitLocked} would return at once. */
    public boolean takesHoldsLocked() {
        return isWritable() && rounds.takesHolds();
    }

    /** Adds writes to the next commit, after those of everything that has changed so far. */
    public void writeLocked(long bytes, Consumer<Batch> writes) {
        changedLocked(
                new DirtyState() {
                    @Override
                    protected void seal(Batch batch) {
                        writes.accept(batch);
                    }
                },
                bytes);
    }

    /** From now on no operation starts and the next commit fails, after which everything is loaded afresh. */
    @Override
    public synchronized void spoil(Error cause) {
        if (cause instanceof Unwind || !isWritable()) {
            return;
        }
        spoiledBy = spoiledBy == null ? cause : spoiledBy;
        rounds.begin();
        committer.enlist(this);
    }

    /** Has every partition of the node loaded afresh, with the next sweep at the latest. It takes no memory. */
    public void spoilNode(Throwable cause) {
        committer.spoil(cause);
    }

    public boolean isSpoiled() {
        return spoiledBy != null;
    }

    /** Asks for the failing commit again, since there may have been no memory to ask for it the first time. */
    public boolean remindIfSpoiled() {
        Error cause = spoiledBy;
        if (cause != null) {
            spoil(cause);
        }
        return cause != null;
    }

    synchronized void seal(Batch batch) {
        Error cause = spoiledBy;
        if (cause != null && closed == null) {
            throw cause;
        }
        rounds.seal(batch);
    }

    void committed() {
        rounds.committed();
    }

    /** Drops what is not durable and answers all who wait for it. {@code unload} runs under the lock. */
    public void close(Refusal reason, Consumer<List<Runnable>> unload) {
        List<Runnable> callbacks = new ArrayList<>();
        synchronized (this) {
            // It is called again if an error breaks it off.
            if (closed == null) {
                unload.accept(callbacks);
                List.copyOf(closeListeners).forEach(listener -> listener.accept(reason));
                closed = reason;
            }
            rounds.abandon(reason, callbacks);
        }
        callbacks.forEach(Runnable::run);
    }

    @Override
    public String toString() {
        return "partition " + number;
    }
}
