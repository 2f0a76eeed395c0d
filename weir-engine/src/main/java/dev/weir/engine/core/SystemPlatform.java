package dev.weir.engine.core;

import dev.weir.api.internal.Gate;
import dev.weir.api.internal.Hooks;
import java.lang.ref.WeakReference;
import java.security.SecureRandom;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The real clock and real threads. No job's failure ends a thread or a repeat. */
public final class SystemPlatform implements Platform, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SystemPlatform.class);

    /** The pulse of the job that a thread is running. */
    private static final ThreadLocal<Pulse> OWN_PULSE = new ThreadLocal<>();

    private final SecureRandom random = new SecureRandom();
    private final HeapShortages shortages = new HeapShortages();

    /** The threads that have been stopped, and still have time to end by themselves. Guarded by itself. */
    private final Set<Thread> ending = Collections.newSetFromMap(new WeakHashMap<>());

    private final ThreadFactory agentThreads = Thread.ofVirtual()
            .name("weir-agent")
            .inheritInheritableThreadLocals(false)
            .factory();
    private final ClassLoader ownLoader = Thread.currentThread().getContextClassLoader();

    // Platform threads, because agent code that spins can occupy every carrier of virtual threads.
    private final List<CommitThread> commitThreads;
    private final ThreadPoolExecutor background;
    private final ScheduledThreadPoolExecutor timer = timer("weir-timer-");

    /** Not the timer thread, which may wait for a lock until a virtual thread gets a carrier. */
    private final ScheduledThreadPoolExecutor carriers = timer("weir-carriers-");

    private final Carriers carrierCheck = new Carriers(Thread::startVirtualThread);
    private final Pulse backgroundPulse;
    private final Pulse timerPulse = new Pulse(timer);
    private final List<Vital> vitals = new CopyOnWriteArrayList<>();
    private volatile BooleanSupplier storeIsWriting = () -> false;
    private volatile Consumer<Error> onLostJob = _ -> {};

    private record CommitThread(ThreadPoolExecutor executor, Pulse pulse) {}

    /** With few cores, a second commit at once only halves the batches. */
    public SystemPlatform() {
        this(4, 1 + Runtime.getRuntime().availableProcessors() / 4);
    }

    /** A store that is used over a network keeps more threads waiting. */
    public SystemPlatform(int backgroundThreadsMin, int commitThreadCount) {
        commitThreads = IntStream.rangeClosed(1, commitThreadCount)
                .mapToObj(number -> pool("weir-commit-" + number + "-", 1))
                .map(executor -> new CommitThread(executor, new Pulse(executor)))
                .toList();
        background = pool(
                "weir-background-",
                Math.max(backgroundThreadsMin, Runtime.getRuntime().availableProcessors()));
        backgroundPulse = new Pulse(background);
        commitThreads.forEach(
                thread -> watch("the commit thread has stalled", thread.executor, () -> commitsProgress(thread.pulse)));
        watch("the timer thread has stalled", timer, timerPulse);
        watch("all background threads have stalled", background, backgroundPulse);
        repeat(carriers, new Pulse(carriers), Carriers.CHECK_MILLIS, () -> {
            carrierCheck.run();
            return true;
        });
    }

    private ThreadPoolExecutor pool(String name, int threads) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threads,
                threads,
                0,
                TimeUnit.SECONDS,
                new JobQueue(),
                daemons(name),
                new ThreadPoolExecutor.DiscardPolicy());
        pool.prestartAllCoreThreads();
        return pool;
    }

    private ScheduledThreadPoolExecutor timer(String name) {
        return new ScheduledThreadPoolExecutor(1, daemons(name), new ThreadPoolExecutor.DiscardPolicy());
    }

    /** A thread that an agent's job started would inherit its context class loader, and keep that code loaded for good. */
    private ThreadFactory daemons(String name) {
        ThreadFactory threads = Thread.ofPlatform().name(name, 1).daemon().factory();
        return body -> {
            Thread thread = threads.newThread(body);
            thread.setContextClassLoader(ownLoader);
            return thread;
        };
    }

    private void watch(String trouble, ExecutorService pool, BooleanSupplier pulse) {
        watch(new Vital(trouble, () -> pool.isTerminated() || pulse.getAsBoolean()));
    }

    private boolean commitsProgress(Pulse pulse) {
        if (pulse.getAsBoolean()) {
            return true;
        }
        runInBackground(() -> {
            if (storeIsWriting.getAsBoolean()) {
                commitThreads.forEach(thread -> thread.pulse.progressed());
            }
        });
        return false;
    }

    /** Sets how to tell a slow commit from one that hangs. The test may block. */
    public void storeIsWriting(BooleanSupplier sinceLastAsked) {
        storeIsWriting = sinceLastAsked;
    }

    /** Notes that this thread's job, however long it takes, is getting on. */
    public void progressed() {
        Pulse pulse = Thread.currentThread().isVirtual() ? null : OWN_PULSE.get();
        if (pulse != null) {
            pulse.progressed();
        }
    }

    @Override
    public void watch(Vital vital) {
        vitals.add(vital);
    }

    /** Returns a view of all that is to be watched, which only grows. */
    public List<Vital> vitals() {
        return vitals;
    }

    @Override
    public void onLostJob(Consumer<Error> handler) {
        onLostJob = handler;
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
        background.execute(() -> run(job, backgroundPulse));
    }

    @Override
    public void schedule(long delayMillis, Runnable job) {
        var _ = timer.schedule(() -> run(job, timerPulse), delayMillis, TimeUnit.MILLISECONDS);
    }

    @Override
    public void repeat(long intervalMillis, BooleanSupplier job) {
        repeat(timer, timerPulse, intervalMillis, job);
    }

    /** The executor reuses its task, so the next round needs no memory. */
    private static void repeat(ScheduledThreadPoolExecutor on, Pulse pulse, long intervalMillis, BooleanSupplier job) {
        Runnable round = () -> {
            boolean again = true;
            try {
                again = job.getAsBoolean();
            } catch (RuntimeException | Error e) {
                log(e);
            }
            pulse.progressed();
            if (!again) {
                throw new CancellationException("This is how a periodic task ends itself");
            }
        };
        long millis = Math.max(1, intervalMillis);
        var _ = on.scheduleWithFixedDelay(round, millis, millis, TimeUnit.MILLISECONDS);
    }

    @Override
    public int commitThreads() {
        return commitThreads.size();
    }

    @Override
    public void runOnCommitThread(int number, Runnable job) {
        CommitThread thread = commitThreads.get(number);
        thread.executor.execute(() -> run(job, thread.pulse));
    }

    private void run(Runnable job, Pulse pulse) {
        try {
            OWN_PULSE.set(pulse);
            job.run();
        } catch (OutOfMemoryError e) {
            onLostJob.accept(e);
            log(e);
        } catch (RuntimeException | Error e) {
            log(e);
        }
        pulse.progressed();
    }

    private static void log(Throwable failure) {
        try {
            LOG.error("A job on {} failed", Thread.currentThread().getName(), failure);
        } catch (OutOfMemoryError _) {
            // The thread matters more than the line.
        }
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
            synchronized (ending) {
                ending.add(thread);
            }
            WeakReference<Thread> later = new WeakReference<>(thread);
            schedule(graceMillis, () -> Optional.ofNullable(later.get()).ifPresent(found -> reclaim(found, 0)));
        }
    }

    @Override
    public List<Thread> reclaimAllNow() {
        List<Thread> computing;
        synchronized (ending) {
            computing = ending.stream().filter(Hooks::isComputing).toList();
        }
        computing.forEach(thread -> reclaim(thread, 0));
        return computing;
    }

    @Override
    public void watchHeap(LongConsumer onExhausted) {
        HeapReserve reserve = new HeapReserve(onExhausted);
        // A leak can fill a small heap before the first round.
        reserve.keep(nowMillis());
        repeat(HeapReserve.KEEP_MILLIS, () -> {
            var _ = shortages.count();
            reserve.keep(nowMillis());
            return true;
        });
    }

    @Override
    public long heapShortages() {
        return shortages.count();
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
        Gate gate = Gate.create();
        return new Gate() {
            @Override
            public void open() {
                gate.open();
            }

            @Override
            public void pass() {
                carrierCheck.noteWait();
                gate.pass();
            }
        };
    }

    /** Takes no more jobs, so no further commit starts. It waits for nothing. */
    public void shutDown() {
        carriers.shutdownNow();
        timer.shutdownNow();
        commitThreads.forEach(thread -> thread.executor.shutdown());
        background.shutdown();
    }

    /** Waits for the jobs that were already given, so that the store can be closed afterwards. */
    @Override
    public void close() {
        carriers.shutdownNow();
        timer.shutdownNow();
        commitThreads.forEach(thread -> thread.executor.close());
        background.close();
    }
}
