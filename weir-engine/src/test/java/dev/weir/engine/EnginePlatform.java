package dev.weir.engine;

import dev.weir.api.internal.Gate;
import dev.weir.engine.core.Platform;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The simulated platform as the engine sees it. Each use of it or of the store is a step, at which an error can strike. Its
 * background jobs can be made to share a few threads, which wait for the store.
 */
final class EnginePlatform implements Platform {
    private static final ThreadLocal<Boolean> IN_POOL = ThreadLocal.withInitial(() -> false);

    private final SimulatedPlatform platform;
    private final Deque<Runnable> queued = new ArrayDeque<>();
    private int threads;

    /** Steps count only while this is set. */
    boolean counting;

    int steps;
    int failingStep;
    Function<String, Error> error = OutOfMemoryError::new;

    /** With 0, every background job is one indivisible step of the simulation. */
    int threadsMax;

    long readMillis;
    long heapShortages;
    Consumer<Error> onLostJob = _ -> {};

    EnginePlatform(SimulatedPlatform platform) {
        this.platform = platform;
    }

    void step() {
        if (counting && ++steps == failingStep) {
            throw error.apply(SimulatedPlatform.INJECTED);
        }
    }

    void read() {
        step();
        if (readMillis > 0 && IN_POOL.get()) {
            Gate done = platform.newGate();
            platform.schedule(1 + platform.random.nextLong(2 * readMillis), done::open);
            done.pass();
        }
    }

    boolean isBusy() {
        return threads > 0;
    }

    /** As on the real platform, a job that fails ends no thread. */
    private Runnable surviving(Runnable job) {
        return () -> {
            try {
                job.run();
            } catch (Error e) {
                if (!SimulatedPlatform.isInjected(e)) {
                    throw e;
                }
                if (e instanceof OutOfMemoryError) {
                    onLostJob.accept(e);
                }
            }
        };
    }

    @Override
    public void onLostJob(Consumer<Error> handler) {
        onLostJob = handler;
    }

    @Override
    public long nowMillis() {
        step();
        return platform.nowMillis();
    }

    @Override
    public long heapShortages() {
        return heapShortages;
    }

    @Override
    public long randomLong() {
        step();
        return platform.randomLong();
    }

    @Override
    public void runInBackground(Runnable job) {
        step();
        if (threadsMax == 0) {
            platform.runInBackground(surviving(job));
            return;
        }
        queued.add(surviving(job));
        if (threads < threadsMax) {
            threads++;
            platform.startAgentThread(() -> {
                IN_POOL.set(true);
                while (!queued.isEmpty()) {
                    queued.remove().run();
                }
                threads--;
            });
        }
    }

    @Override
    public void schedule(long delayMillis, Runnable job) {
        step();
        platform.schedule(delayMillis, surviving(job));
    }

    @Override
    public void repeat(long intervalMillis, BooleanSupplier job) {
        step();
        platform.repeat(intervalMillis, () -> {
            boolean[] again = {true};
            surviving(() -> again[0] = job.getAsBoolean()).run();
            return again[0];
        });
    }

    @Override
    public int commitThreads() {
        return platform.commitThreads();
    }

    @Override
    public void runOnCommitThread(int number, Runnable job) {
        step();
        platform.runOnCommitThread(number, surviving(job));
    }

    @Override
    public void startAgentThread(Runnable body) {
        step();
        platform.startAgentThread(body);
    }

    @Override
    public Runnable startEffectThread(Runnable body) {
        step();
        return platform.startEffectThread(body);
    }

    @Override
    public void abandonThread() {
        platform.abandonThread();
    }

    @Override
    public Gate newGate() {
        step();
        return platform.newGate();
    }
}
