package dev.weir.testkit;

import static java.util.Objects.requireNonNull;

import dev.weir.api.AgentCallException;
import dev.weir.engine.Engine;
import dev.weir.engine.agent.Observer;
import dev.weir.engine.caller.Caller;
import dev.weir.engine.core.Limits;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.stream.StreamId;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The parts of one run of a test, from an empty store to the end of its last thread. */
final class Harness implements Caller, AutoCloseable {
    /** Streams are in the heap here, and nothing else stops an endless producer. */
    private static final long STREAM_BYTES_MAX = 128L << 20;

    final TestPlatform platform;
    final Disk disk;
    final Node node;
    final Waits waits;
    private final Pace pace;
    private final Duration timeout;
    private final @Nullable Transcript transcript;
    private final AtomicLong keys = new AtomicLong();

    /** What one run does differently from a plain one. With a transcript, it keeps what the test is given. */
    record Setup(
            CrashPoint crash,
            Limits.Checkpointing checkpointing,
            @Nullable Transcript transcript) {
        static Setup crashingAt(CrashPoint crash) {
            return new Setup(crash, Limits.Checkpointing.AS_NEEDED, null);
        }
    }

    Harness(List<AgentType> types, long seed, Duration timeout, Setup setup) {
        Limits limits = new Limits()
                // No item may have to wait for a clock that stands still.
                .effectDeliveriesPerSecond(Integer.MAX_VALUE)
                .commitsAwaitQuickTurns(false)
                .streamBytesMax(STREAM_BYTES_MAX)
                .checkpointing(setup.checkpointing())
                .suspectDelay(null);
        this.transcript = setup.transcript();
        this.timeout = timeout;
        this.platform = new TestPlatform(seed, limits);
        this.disk = new Disk(platform.loop, setup.crash());
        this.pace = new Pace(platform);
        this.waits = new Waits(platform, pace, timeout);
        this.node = new Node(platform, disk, limits, types, observer(), pace::notePlannedCrash);
        platform.loop.post(node::restart);
        platform.loop.start(pace);
    }

    private Observer observer() {
        return new Observer() {
            @Override
            public void paused(String why) {
                fail(new Pace.Problem(why, null));
            }

            @Override
            public void checkpointFailed(String why) {
                // An agent works without one, so only a test that asks for them minds.
                if (transcript != null) {
                    fail(new Pace.Problem(why, null));
                }
            }

            @Override
            public void replayed() {
                if (transcript != null) {
                    transcript.restored();
                }
            }
        };
    }

    @Override
    public <T> CompletableFuture<T> request(Function<Engine, CompletableFuture<T>> request) {
        return node.request(request);
    }

    @Override
    public void execute(Runnable job) {
        platform.loop.post(job);
    }

    @Override
    public long nowMillis() {
        return platform.nowMillis();
    }

    @Override
    public InputThread newInputThread() {
        return new Pump(platform.lockstep);
    }

    /** So that a crash can fall between any two items. */
    @Override
    public int inputWindowBytes() {
        return 0;
    }

    @Override
    public void settle() {
        waits.settle();
    }

    @Override
    public void inputFailed(String why, Error error) {
        fail(new Pace.Problem(why, error));
    }

    @Override
    public void saw(StreamId stream, Supplier<String> what, byte[] bytes, int offset, int length) {
        if (transcript != null) {
            transcript.add(stream, what.get(), bytes, offset, length);
        }
    }

    @Override
    public void sawValue(StreamId stream, Supplier<String> what, byte[] json, int offset, int length) {
        saw(stream, what, json, offset, length);
        saw(stream, what, new byte[] {'\n'}, 0, 1);
    }

    @Override
    public String newKey() {
        return "test-" + keys.incrementAndGet();
    }

    /** Fails the test from any thread. */
    void fail(Pace.Problem problem) {
        platform.loop.post(() -> pace.report(problem));
    }

    @Override
    public <T> T await(CompletableFuture<T> answer, String what) {
        waits.until(answer, what);
        try {
            return answer.join();
        } catch (CompletionException e) {
            if (!(e.getCause() instanceof Refusal refusal)) {
                throw e;
            }
            if (refusal.reason() == Refusal.Reason.PAUSED) {
                throw new AssertionError(refusal.getMessage());
            }
            throw new AgentCallException(AgentCallException.Reason.REFUSED, requireNonNull(refusal.getMessage()));
        }
    }

    void restart() {
        waits.requireUsable();
        platform.loop.post(node::restart);
        waits.settle();
    }

    /** Ends every thread, and throws what went wrong since the test last waited. */
    @Override
    public void close() {
        waits.end();
        platform.loop.post(() -> {
            node.kill();
            pace.close();
        });
        Thread blocked = platform.lockstep.running();
        if (blocked != null) {
            blocked.interrupt();
        }
        requireEnd();
        Pace.Problem problem = pace.firstUnreported();
        if (problem != null) {
            throw problem.toError();
        }
    }

    private void requireEnd() {
        // A test that timed out in JUnit has been interrupted, and its threads have to end all the same.
        boolean interrupted = Thread.interrupted();
        try {
            if (!platform.loop.join(timeout)) {
                platform.loop.post(platform.loop::stop);
                Thread inTurn = platform.lockstep.running();
                List<Thread> left = inTurn != null ? List.of(inTurn) : platform.effects.alive();
                throw new AssertionError("A thread is still running " + timeout
                        + " after the test interrupted it. Let it end on an interrupt, or close what it waits for in"
                        + " Effect.Context.onCancel."
                        + (left.isEmpty() ? "" : Threads.stackOf(left.getFirst())));
            }
        } catch (InterruptedException _) {
            interrupted = true;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
