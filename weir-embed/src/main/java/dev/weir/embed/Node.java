package dev.weir.embed;

import dev.weir.server.Application;
import dev.weir.server.Server;
import dev.weir.server.ServerSettings;
import dev.weir.store.MemoryStore;
import dev.weir.store.RocksStore;
import dev.weir.store.Store;
import dev.weir.store.StoreException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One life of an embedded Weir, from a start to a close or a failure. */
final class Node implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Weir.class);
    private static final Duration RETRY_FOR = Duration.ofMinutes(1);

    /** How long a close waits for the store of a Weir that has failed. */
    private static final long RELEASE_SECONDS = 5;

    /** What every life starts from. */
    record Plan(Application application, ServerSettings settings, Stores stores, Duration drainTimeout) {}

    record Stores(Supplier<Store> open, Consumer<Store> release) {
        static Stores in(Path folder) {
            return new Stores(() -> RocksStore.open(folder), Store::close);
        }

        /** It is never closed, so that the next life finds the data. */
        static Stores inMemory() {
            Store store = new MemoryStore();
            return new Stores(() -> store, _ -> {});
        }
    }

    private record Parts(Store store, Server server, InProcessCaller caller) {}

    private final Plan plan;
    private final Pauses pauses = new Pauses();

    /** A resumed effect may call through Weir before the start has returned, and waits here. */
    private final CompletableFuture<Parts> parts = new CompletableFuture<>();

    /** Done when the store has been released. */
    private final CompletableFuture<Boolean> released = new CompletableFuture<>();

    private final CompletableFuture<Boolean> failed = new CompletableFuture<>();
    private volatile @Nullable String failure;
    private volatile boolean draining;

    Node(Plan plan) {
        this.plan = plan;
    }

    void start() {
        try {
            parts.complete(open());
        } catch (IOException | StoreException e) {
            parts.completeExceptionally(e);
            throw new IllegalStateException("Weir cannot start: " + e.getMessage(), e);
        } catch (RuntimeException | Error e) {
            parts.completeExceptionally(e);
            throw e;
        }
        LOG.info(
                "Weir runs {}. Port: {}. API port: {}.",
                String.join(", ", plan.application.agentTypes()),
                nameOf(server().port()),
                nameOf(server().apiPort()));
    }

    private static String nameOf(int port) {
        return port == ServerSettings.OFF ? "off" : Integer.toString(port);
    }

    private Parts open() throws IOException {
        Store store = plan.stores.open.get();
        try {
            Server server = Server.start(plan.settings.observer(pauses).onFailure(this::fail), store, plan.application);
            return new Parts(store, server, new InProcessCaller(server.engine(), RETRY_FOR));
        } catch (IOException | RuntimeException | Error e) {
            plan.stores.release.accept(store);
            throw e;
        }
    }

    private Parts parts() {
        try {
            return parts.join();
        } catch (CompletionException e) {
            throw new IllegalStateException("Weir has failed to start", e.getCause());
        }
    }

    Server server() {
        return parts().server;
    }

    InProcessCaller caller() {
        if (failure != null) {
            throw new IllegalStateException(stoppedBy(failure));
        }
        return parts().caller;
    }

    Health health() {
        if (!parts.isDone() || parts.isCompletedExceptionally()) {
            return new Health(Health.Status.STOPPED, List.of());
        }
        if (failure != null) {
            return new Health(Health.Status.STOPPED, pauses.latest());
        }
        Health.Status serving =
                server().engine().isWritable() && problem() == null ? Health.Status.UP : Health.Status.READ_ONLY;
        return new Health(draining ? Health.Status.DRAINING : serving, pauses.latest());
    }

    @Nullable
    String problem() {
        return failure != null || parts.state() != Future.State.SUCCESS ? failure : server().problem();
    }

    private static String stoppedBy(String reason) {
        return "Weir has failed, and has stopped: " + reason + ". Restart the program.";
    }

    /** Runs on the supervisor's thread, and again if it runs out of memory. */
    private void fail(String reason) {
        failure = reason;
        parts().caller.abandon(stoppedBy(reason));
        server().abandon();
        beginClosing();
        failed.complete(true);
        LOG.error("{}", stoppedBy(reason));
    }

    @Override
    public void close() {
        beginClosing();
        // An interrupt is a common way to be told to stop, and join does not let it cut short the commits on their way.
        CompletableFuture.anyOf(released, failed).join();
        if (!released.copy()
                .completeOnTimeout(false, RELEASE_SECONDS, TimeUnit.SECONDS)
                .join()) {
            LOG.warn("Some of Weir's threads are stuck. Its data stays in use until they end, or the program does.");
        }
    }

    /** On a thread of its own, which may never return if one of the server's is stuck. */
    private synchronized void beginClosing() {
        if (!draining) {
            var _ = released.completeAsync(
                    this::release, Thread.ofPlatform().name("weir-close").daemon()::start);
            draining = true;
        }
    }

    private boolean release() {
        try (Server server = server();
                InProcessCaller _ = parts().caller) {
            if (failure == null && !server.drain(plan.drainTimeout)) {
                LOG.warn(
                        "Some effects were still running, and are interrupted. To wait longer, raise the drain timeout.");
            }
        } finally {
            plan.stores.release.accept(parts().store);
        }
        return true;
    }
}
