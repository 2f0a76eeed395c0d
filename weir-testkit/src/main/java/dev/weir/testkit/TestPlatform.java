package dev.weir.testkit;

import dev.weir.api.internal.Gate;
import dev.weir.engine.core.Limits;
import dev.weir.engine.core.Platform;
import java.util.Random;
import java.util.function.BooleanSupplier;

/** The engine's time, chance and threads in a test. It outlasts crashes. */
final class TestPlatform implements Platform {
    final Loop loop = new Loop();
    final EffectThreads effects = new EffectThreads(loop);
    final VirtualClock clock;
    final Lockstep lockstep;
    private final Random random;

    TestPlatform(long seed, Limits limits) {
        this.random = new Random(seed);
        this.clock = new VirtualClock(loop, limits.inputWaitTimeout());
        this.lockstep = new Lockstep(loop, clock::noteTurn);
    }

    @Override
    public long nowMillis() {
        return clock.nowMillis();
    }

    @Override
    public long randomLong() {
        return random.nextLong();
    }

    @Override
    public void runInBackground(Runnable job) {
        loop.post(job);
    }

    @Override
    public void schedule(long delayMillis, Runnable job) {
        clock.schedule(delayMillis, job);
    }

    @Override
    public void repeat(long intervalMillis, BooleanSupplier job) {
        clock.atEveryStop(job);
    }

    @Override
    public void runOnCommitThread(int number, Runnable job) {
        loop.post(job);
    }

    @Override
    public void startAgentThread(Runnable body) {
        lockstep.start("weir-agent", body);
    }

    @Override
    public void abandonThread() {
        lockstep.abandon();
    }

    @Override
    public Runnable startEffectThread(Runnable body) {
        return effects.start(body);
    }

    @Override
    public Gate newGate() {
        return lockstep.newGate();
    }
}
