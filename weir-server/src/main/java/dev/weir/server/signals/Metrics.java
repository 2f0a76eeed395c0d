package dev.weir.server.signals;

import dev.weir.engine.Engine;
import dev.weir.engine.agent.Observer;
import dev.weir.engine.core.Tracer;
import dev.weir.server.http.Traffic;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One node's metrics. No label holds a name that a user chose, so their number is bounded. Thread-safe. */
public final class Metrics implements Traffic {
    private static final long[] COMMIT_MICROS = {
        250, 500, 1_000, 2_000, 4_000, 8_000, 16_000, 32_000, 64_000, 125_000, 250_000, 1_000_000, 5_000_000
    };

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Counter items =
            counter("weir.appended.items", "Items that became durable, results included; a run of bytes counts as one");
    private final Counter bytes = counter("weir.appended.bytes", "The size of those items");
    private final Counter calls = counter("weir.calls", "Calls that agents have accepted");
    private final Counter replays = counter("weir.replays", "Times that an agent has replayed its journal");
    private final Counter failedCommits = counter("weir.commit.failures", "Commits that have failed");
    private final Timer commits = Timer.builder("weir.commit")
            .description("How long a group commit takes, its sync included")
            .serviceLevelObjectives(Arrays.stream(COMMIT_MICROS)
                    .mapToObj(micros -> Duration.ofNanos(micros * 1000))
                    .toArray(Duration[]::new))
            .register(registry);
    private final DistributionSummary batches = DistributionSummary.builder("weir.commit.batch.size")
            .description("The records that a group commit writes or deletes")
            .serviceLevelObjectives(1, 4, 16, 64, 256, 1024, 4096)
            .register(registry);
    private final AtomicLong readers = new AtomicLong();
    private final AtomicLong sockets = new AtomicLong();

    private Counter counter(String name, String description) {
        return Counter.builder(name).description(description).register(registry);
    }

    private void gauge(String name, String description, Supplier<Number> value) {
        Gauge.builder(name, value).description(description).register(registry);
    }

    /** Adds the figures that are read when they are asked for. */
    public void watch(Engine engine) {
        gauge("weir.readers", "Live readers over HTTP", readers::get);
        gauge("weir.websocket.sessions", "Attached WebSocket sessions", sockets::get);
        gauge("weir.agents.loaded", "Agents in memory", engine::agentsInMemory);
        gauge("weir.agents.paused", "Agents that are known to be paused", engine.agentIndex()::pausedCount);
        gauge("weir.store.writable", "1 while the store takes commits", () -> engine.isWritable() ? 1 : 0);
        gauge(
                "weir.store.held",
                "Whether the store waits to be released",
                () -> engine.storeRelease().isHeld() ? 1 : 0);
        Runtime jvm = Runtime.getRuntime();
        gauge("weir.heap.used.bytes", "The heap in use, garbage included", () -> jvm.totalMemory() - jvm.freeMemory());
        gauge("weir.heap.max.bytes", "The heap's limit", jvm::maxMemory);
    }

    /** Returns an observer that counts, has a tracer if any, and tells another observer of pauses. */
    public Observer observer(Observer other, @Nullable Tracer tracer) {
        return new Observer() {
            @Override
            public void paused(String why) {
                other.paused(why);
            }

            @Override
            public void appended(long itemCount, long byteCount) {
                items.increment((double) itemCount);
                bytes.increment((double) byteCount);
            }

            @Override
            public void commitFailed() {
                failedCommits.increment();
            }

            @Override
            public void called() {
                calls.increment();
            }

            @Override
            public void replayed() {
                replays.increment();
            }

            @Override
            public @Nullable Tracer tracer() {
                return tracer;
            }
        };
    }

    void committed(long nanos, int changes) {
        commits.record(nanos, TimeUnit.NANOSECONDS);
        batches.record(changes);
    }

    @Override
    public void refused(String code) {
        Counter.builder("weir.refusals")
                .description("Requests that were answered with an error")
                .tag("code", code)
                .register(registry)
                .increment();
    }

    @Override
    public void readers(int change) {
        readers.addAndGet(change);
    }

    @Override
    public void sockets(int change) {
        sockets.addAndGet(change);
    }

    /** Takes every partition's lock in turn. */
    String scrape() {
        return registry.scrape();
    }
}
