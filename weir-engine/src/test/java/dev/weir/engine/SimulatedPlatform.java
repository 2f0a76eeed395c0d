package dev.weir.engine;

import dev.weir.api.internal.Gate;
import dev.weir.engine.core.Platform;
import dev.weir.engine.core.SystemThreads;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/**
 * A platform on which only one thing happens at a time, chosen by a seed. Agent threads are real, but the thread that
 * calls {@link #step} lets each run only until it blocks at a gate, so a seed always gives the same interleaving.
 */
final class SimulatedPlatform implements Platform {
    private static final ThreadLocal<SimulatedPlatform> OF_AGENT_THREAD = new ThreadLocal<>();

    private static final ThreadLocal<Interruption> OF_EFFECT_THREAD = new ThreadLocal<>();

    static final String INJECTED = "injected";

    private record Timer(long dueMillis, long order, Runnable job) {}

    final Random random;
    private final List<Runnable> ready = new ArrayList<>();
    private final List<Deque<Runnable>> commitJobs;
    private final PriorityQueue<Timer> timers =
            new PriorityQueue<>(Comparator.comparingLong(Timer::dueMillis).thenComparingLong(Timer::order));
    private final Semaphore agentThreadBlocked = new Semaphore(0);
    private long nowMillis = 1_800_000_000_000L;
    private long timersSet;
    int agentThreadsAlive;
    int agentThreadsAbandoned;
    boolean commitsHeld;
    long syncMillis;

    /** What has ended a thread, which nothing should. */
    Throwable escaped;

    SimulatedPlatform(long seed) {
        this.random = new Random(seed);
        this.commitJobs = Stream.<Deque<Runnable>>generate(ArrayDeque::new)
                .limit(1 + Math.floorMod(seed, 3))
                .toList();
    }

    static boolean isInjected(Throwable failure) {
        return failure instanceof Error && INJECTED.equals(failure.getMessage());
    }

    /** Called by agent code, to let commits and requests fall in the middle of a turn. */
    static void maybePreempt() {
        SimulatedPlatform platform = OF_AGENT_THREAD.get();
        if (platform.random.nextInt(3) == 0) {
            Gate gate = platform.newGate();
            platform.ready.add(gate::open);
            gate.pass();
        }
    }

    /** Called by agent code, to take simulated time without a step. */
    static void block(Duration time) {
        SimulatedPlatform platform = OF_AGENT_THREAD.get();
        Gate gate = platform.newGate();
        platform.schedule(time.toMillis(), gate::open);
        gate.pass();
    }

    /** Runs one job that is ready. Returns false if there is none. */
    boolean step() {
        List<Deque<Runnable>> commits = commitJobs.stream()
                .filter(jobs -> !jobs.isEmpty() && !commitsHeld)
                .toList();
        int choices = ready.size() + commits.size();
        if (choices == 0) {
            return false;
        }
        int choice = random.nextInt(choices);
        (choice >= ready.size() ? commits.get(choice - ready.size()).remove() : ready.remove(choice)).run();
        return true;
    }

    /** Moves the clock to the next timer, but not past {@code limitMillis}. */
    void advance(long limitMillis) {
        nowMillis = Math.max(nowMillis, Math.min(limitMillis, timers.element().dueMillis()));
        while (!timers.isEmpty() && timers.peek().dueMillis() <= nowMillis) {
            ready.add(timers.remove().job());
        }
    }

    void skip(long millis) {
        nowMillis += millis;
    }

    @Override
    public long nowMillis() {
        return nowMillis;
    }

    @Override
    public long randomLong() {
        return random.nextLong();
    }

    @Override
    public void runInBackground(Runnable job) {
        ready.add(job);
    }

    @Override
    public void schedule(long delayMillis, Runnable job) {
        timers.add(new Timer(nowMillis + delayMillis, timersSet++, job));
    }

    @Override
    public int commitThreads() {
        return commitJobs.size();
    }

    @Override
    public void runOnCommitThread(int number, Runnable job) {
        if (syncMillis == 0) {
            commitJobs.get(number).add(job);
        } else {
            // A commit is two jobs, one after the other.
            schedule(syncMillis / 2, () -> commitJobs.get(number).add(job));
        }
    }

    @Override
    public void startAgentThread(Runnable body) {
        agentThreadsAlive++;
        ready.add(() -> {
            SystemThreads.startCollectable(Thread.ofVirtual().factory(), () -> {
                OF_AGENT_THREAD.set(this);
                try {
                    body.run();
                } catch (RuntimeException | Error e) {
                    escaped = isInjected(e) ? escaped : e;
                } finally {
                    agentThreadsAlive--;
                    agentThreadBlocked.release();
                }
            });
            agentThreadBlocked.acquireUninterruptibly();
        });
    }

    @Override
    public void abandonThread() {
        agentThreadsAlive--;
        agentThreadsAbandoned++;
        agentThreadBlocked.release();
        SystemThreads.abandon();
    }

    @Override
    public Runnable startEffectThread(Runnable body) {
        Interruption interruption = new Interruption(newGate());
        startAgentThread(() -> {
            OF_EFFECT_THREAD.set(interruption);
            body.run();
        });
        return interruption::raise;
    }

    /** Called by an effect, to take simulated time. */
    static void pause(Duration time) throws InterruptedException {
        Interruption interruption = OF_EFFECT_THREAD.get();
        if (!interruption.raised) {
            OF_AGENT_THREAD.get().schedule(time.toMillis(), interruption.gate::open);
            interruption.gate.pass();
        }
        if (interruption.raised) {
            throw new InterruptedException();
        }
    }

    private static final class Interruption {
        final Gate gate;
        boolean raised;

        Interruption(Gate gate) {
            this.gate = gate;
        }

        void raise() {
            raised = true;
            gate.open();
        }
    }

    @Override
    public Gate newGate() {
        return new Gate() {
            private final Semaphore released = new Semaphore(0);
            private int permits;

            @Override
            public void open() {
                if (permits++ < 0) {
                    ready.add(() -> {
                        released.release();
                        agentThreadBlocked.acquireUninterruptibly();
                    });
                }
            }

            @Override
            public void pass() {
                if (--permits < 0) {
                    agentThreadBlocked.release();
                    released.acquireUninterruptibly();
                }
            }
        };
    }
}
