package dev.weir.engine.core;

import dev.weir.api.internal.Gate;
import java.lang.ref.WeakReference;
import java.security.SecureRandom;
import java.util.Optional;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The real clock and real threads. */
public final class SystemPlatform implements Platform, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SystemPlatform.class);

    private final SecureRandom random = new SecureRandom();
    private final ThreadFactory agentThreads = Thread.ofVirtual()
            .name("weir-agent")
            .inheritInheritableThreadLocals(false)
            .factory();

    // Platform threads, because agent code that spins can occupy every carrier of virtual threads.
    private final ThreadPoolExecutor commitThread = pool("weir-commit-", 1);
    private final ThreadPoolExecutor background;
    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, daemons("weir-timer-"), new ThreadPoolExecutor.DiscardPolicy());

    public SystemPlatform() {
        this(4);
    }

    /** A store that is read over a network keeps more threads waiting. */
    public SystemPlatform(int backgroundThreadsMin) {
        background = pool(
                "weir-background-",
                Math.max(backgroundThreadsMin, Runtime.getRuntime().availableProcessors()));
        var _ = timer.scheduleWithFixedDelay(
                new Carriers(Thread::startVirtualThread),
                Carriers.CHECK_MILLIS,
                Carriers.CHECK_MILLIS,
                TimeUnit.MILLISECONDS);
    }

    /** A thread that an agent's first job started would inherit its context class loader, and keep that code loaded for good. */
    private static ThreadPoolExecutor pool(String name, int threads) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threads,
                threads,
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                daemons(name),
                new ThreadPoolExecutor.DiscardPolicy());
        pool.prestartAllCoreThreads();
        return pool;
    }

    private static ThreadFactory daemons(String name) {
        return Thread.ofPlatform()
                .name(name, 1)
                .daemon()
                .uncaughtExceptionHandler((thread, e) -> LOG.error("A job on {} failed", thread.getName(), e))
                .factory();
    }

    @Override
    public long nowMillis() {
        return System.currentTimeMillis();
    }

    @Override
    public long randomLong() {
        return random.nextLong();
    }

    @Override
    public void runInBackground(Runnable job) {
        background.execute(job);
    }

    @Override
    public void schedule(long delayMillis, Runnable job) {
        var _ = timer.schedule(() -> background.execute(job), delayMillis, TimeUnit.MILLISECONDS);
    }

    @Override
    public void runOnCommitThread(Runnable job) {
        commitThread.execute(job);
    }

    @Override
    public void startAgentThread(Runnable body) {
        SystemThreads.startCollectable(agentThreads, body);
    }

    @Override
    public void abandonThread() {
        SystemThreads.abandon();
    }

    @Override
    public void reclaim(Thread thread, long graceMillis) {
        if (graceMillis == 0) {
            SystemThreads.reclaim(this, thread);
        } else {
            // A thread that is kept also keeps its application's code loaded.
            WeakReference<Thread> later = new WeakReference<>(thread);
            schedule(graceMillis, () -> Optional.ofNullable(later.get()).ifPresent(found -> reclaim(found, 0)));
        }
    }

    @Override
    public void watchHeap(Runnable onExhausted) {
        HeapReserve reserve = new HeapReserve(onExhausted);
        repeat(HeapReserve.KEEP_MILLIS, () -> {
            reserve.keep();
            return true;
        });
    }

    @Override
    public Runnable startEffectThread(Runnable body) {
        // Interrupting a virtual thread closes the socket that it is blocked on.
        return Thread.ofVirtual()
                .name("weir-effect")
                .inheritInheritableThreadLocals(false)
                .start(body)::interrupt;
    }

    @Override
    public Gate newGate() {
        return Gate.create();
    }

    /** Waits for the jobs that were already given, so that the store can be closed afterwards. */
    @Override
    public void close() {
        timer.shutdownNow();
        commitThread.close();
        background.close();
    }
}
