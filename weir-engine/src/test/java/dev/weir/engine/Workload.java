package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.core.Futures;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.stream.Appended;
import dev.weir.protocol.streams.Ending;
import dev.weir.protocol.streams.ProducerTuple;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Clients that run at once and retry whatever fails, as real ones do across a crash. */
final class Workload {
    private final World world;
    private final List<Throwable> problems = new ArrayList<>();
    private int running;

    Workload(World world) {
        this.world = world;
    }

    void runToEnd() {
        world.expose(() -> world.runUntil(() -> running == 0 || !problems.isEmpty()));
        if (!problems.isEmpty()) {
            throw new AssertionError("A client met something that must not happen", problems.getFirst());
        }
    }

    /** Repeats a request until the engine answers it, after a pause that is sometimes long enough for an eviction. */
    <T> void request(Supplier<CompletableFuture<T>> request, Consumer<T> next) {
        running++;
        int pauseMillis = world.platform.random.nextInt(5) == 0 ? world.platform.random.nextInt(4) * 300 : 0;
        Runnable send = () -> Futures.onOutcome(send(request), (value, failure) -> {
            running--;
            try {
                if (failure == null) {
                    next.accept(value);
                } else if (SimulatedPlatform.isInjected(failure)
                        || (failure instanceof Refusal refusal && refusal.reason() == Refusal.Reason.UNAVAILABLE)) {
                    running++;
                    world.platform.schedule(300, () -> {
                        running--;
                        request(request, next);
                    });
                } else {
                    problems.add(failure);
                }
            } catch (RuntimeException | AssertionError e) {
                problems.add(e);
            }
        });
        if (pauseMillis == 0) {
            world.platform.runInBackground(send);
        } else {
            world.platform.schedule(pauseMillis, send);
        }
    }

    /** An error that strikes in a caller's own thread is that caller's, as a server's 503. */
    private static <T> CompletableFuture<T> send(Supplier<CompletableFuture<T>> request) {
        try {
            return request.get();
        } catch (Error e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Runs something that is no request, such as a deploy, apart from any callback of the engine. */
    void later(Runnable action) {
        running++;
        world.platform.schedule(world.platform.random.nextInt(20), () -> {
            running--;
            action.run();
        });
    }

    /** Appends the bodies as one idempotent producer, closing with the last. */
    void produce(Session session, List<String> bodies, Consumer<String> onAcknowledged) {
        produce(session, bodies, 0, onAcknowledged);
    }

    private void produce(Session session, List<String> bodies, int seq, Consumer<String> onAcknowledged) {
        boolean last = seq == bodies.size() - 1;
        request(() -> session.startAppend("input", bodies.get(seq), last, new ProducerTuple("p", 0, seq)), appended -> {
            assertThat(appended.outcome()).isIn(Appended.Outcome.STORED, Appended.Outcome.ALREADY_DONE);
            onAcknowledged.accept(bodies.get(seq));
            if (!last) {
                produce(session, bodies, seq + 1, onAcknowledged);
            }
        });
    }

    /** Follows a slot live to its completion. */
    void follow(Session session, String slot, long from, Consumer<String> onText) {
        request(
                () -> world.engine
                        .streams()
                        .openLive(session.address(slot), 10)
                        .thenCompose(reader -> reader.await(from, 2000).whenComplete((_, _) -> reader.close())),
                page -> {
                    onText.accept(session.textOf(slot, page));
                    if (page.ending() == null) {
                        follow(session, slot, page.to(), onText);
                    } else {
                        assertThat(page.ending()).isEqualTo(Ending.COMPLETED);
                    }
                });
    }
}
