package dev.weir.cluster;

import dev.weir.cluster.holding.Heartbeat;
import dev.weir.cluster.postgres.NodeAddress;
import dev.weir.cluster.postgres.NodeState;
import dev.weir.cluster.postgres.Registry;
import dev.weir.cluster.postgres.Roster;
import dev.weir.cluster.postgres.StoreUrl;
import dev.weir.engine.core.Backoff;
import dev.weir.engine.core.Refusal;
import dev.weir.store.StoreException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** What a starting node and a deploy wait for. All of it is read from the roster. */
final class Waits {
    private static final Duration POLL = Duration.ofMillis(20);
    private static final Backoff BACKOFF = new Backoff(20, 500);
    private static final Duration CLAIMING_MAX = Duration.ofSeconds(30);
    private static final Duration BALANCING_MAX = Duration.ofSeconds(15);
    private static final Duration CATCHING_UP_MAX = Duration.ofSeconds(60);

    private volatile boolean cancelled;

    void cancel() {
        cancelled = true;
    }

    /** Returns false if the time runs out. */
    private boolean until(BooleanSupplier condition, Duration timeMax) throws IOException {
        long began = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (Duration.ofNanos(System.nanoTime() - began).compareTo(timeMax) > 0) {
                return false;
            }
            pause(POLL.toMillis());
        }
        return true;
    }

    private void pause(long millis) throws IOException {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            cancelled = true;
        }
        if (cancelled) {
            throw new InterruptedIOException("The node was stopped before it was ready.");
        }
    }

    <T> T insist(Supplier<CompletableFuture<T>> request) throws IOException {
        for (int failures = 1; ; failures++) {
            try {
                return request.get().join();
            } catch (CompletionException e) {
                boolean mayPass = e.getCause() instanceof StoreException
                        || (e.getCause() instanceof Refusal refusal && refusal.reason() == Refusal.Reason.UNAVAILABLE);
                if (!mayPass) {
                    throw e;
                }
                pause(BACKOFF.pauseMillis(failures, ThreadLocalRandom.current().nextLong()));
            }
        }
    }

    /** A node without a cluster port shares with nobody. The lease of one that was killed runs out meanwhile. */
    void forRoom(Heartbeat heartbeat, StoreUrl url) throws IOException {
        boolean alone = heartbeat.state() == NodeState.ALONE;
        BooleanSupplier hasRoom = () -> heartbeat.roster().nodes().stream()
                .noneMatch(node ->
                        !node.id().equals(heartbeat.tenure().id()) && (alone || node.state() == NodeState.ALONE));
        if (!until(hasRoom, Registry.LEASE.plusSeconds(2))) {
            throw new IOException("Another node is using " + url + ". Stop it, or give every node a --cluster-port.");
        }
    }

    /** Waits until the node has joined. Then it waits for a while until every partition has an owner, and none is about to move. */
    void forShare(Heartbeat heartbeat) throws IOException {
        until(() -> heartbeat.state() != NodeState.JOINING, ChronoUnit.FOREVER.getDuration());
        BooleanSupplier isOwned = () -> heartbeat.roster().unowned().isEmpty();
        // A partition whose row is locked must not keep the node from starting.
        until(isOwned, CLAIMING_MAX);
        until(
                () -> isOwned.getAsBoolean()
                        && isBalanced(heartbeat.roster(), heartbeat.tenure().id()),
                BALANCING_MAX);
    }

    private static boolean isBalanced(Roster roster, UUID self) {
        IntSummaryStatistics counts = roster.nodes().stream()
                .filter(node -> node.state() == NodeState.UP || node.id().equals(self))
                .mapToInt(roster::countOf)
                .summaryStatistics();
        return counts.getSum() == roster.partitions().size() && counts.getMax() - counts.getMin() <= 1;
    }

    /** The roster is read afresh, since a node may have registered just before the version was stored. */
    void forShelf(Registry registry, long version) throws IOException {
        Supplier<List<NodeAddress>> behind = () -> registry.read().nodes().stream()
                .filter(node -> node.shelfVersion() < version)
                .map(Roster.Node::address)
                .toList();
        // The deploy has happened, so it is seen through even on a node that is stopping.
        if (!new Waits().until(() -> behind.get().isEmpty(), CATCHING_UP_MAX)) {
            throw new Refusal(
                    Refusal.Reason.CONFLICT,
                    "The revision is current, but these nodes have not loaded it: " + behind.get()
                            + ". See their logs.");
        }
    }
}
