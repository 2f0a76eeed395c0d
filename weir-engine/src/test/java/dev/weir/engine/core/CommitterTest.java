package dev.weir.engine.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.store.Batch;
import dev.weir.store.MemoryStore;
import dev.weir.store.Store;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** The group commit, with Errors from everything that it calls. */
class CommitterTest {
    @Property(tries = 300)
    void afterAnyErrorsEveryCallerIsAnsweredTrulyAndCommitsGoOn(
            @ForAll long seed, @ForAll @IntRange(min = 1, max = 40) int errorPercent) {
        Node node = new Node(seed, errorPercent);
        List<CompletableFuture<Boolean>> writes = new ArrayList<>();
        while (writes.size() < 40) {
            switch (node.random.nextInt(4)) {
                case 0 -> writes.add(node.write(writes.size()));
                case 1 -> node.survive(node.committer::nudge);
                default -> node.runJob();
            }
        }
        node.errorPercent = 0;
        node.settle();
        CompletableFuture<Boolean> last = node.write(writes.size());
        node.settle();

        assertThat(last).isCompletedWithValue(true);
        for (int i = 0; i < writes.size(); i++) {
            assertThat(writes.get(i)).isDone();
            if (!writes.get(i).isCompletedExceptionally()) {
                assertThat(node.disk.get(new byte[] {(byte) i})).isNotNull();
            }
        }
        assertThat(node.wroteAfterFailure).isFalse();
        assertThat(node.counted).isGreaterThanOrEqualTo(node.failedWrites);
        assertThat(node.committer.works()).isTrue();
    }

    @Test
    void aCommitThatFailsWhileItIsSealedIsCountedOnce() {
        Node node = new Node(1, 0);
        var _ = node.partition.submit(() -> {
            throw new StackOverflowError();
        });
        node.settle();

        assertThat(node.counted).isEqualTo(1);
        assertThat(node.committer.works()).isTrue();
    }

    @Test
    void itDoesNotWorkWhileAFailureCannotBeDealtWith() {
        Node node = new Node(1, 0);
        node.handlerFails = true;
        node.committer.spoil(new OutOfMemoryError());
        node.settle();
        node.settle();

        assertThat(node.committer.works()).isFalse();
    }

    private static final class Node implements Meter {
        static final int LANES = 2;

        final Random random;
        final Store disk = new MemoryStore();
        final Queue<Runnable> jobs = new ArrayDeque<>();
        final Platform platform = proxy(Platform.class, "runOnCommitThread", job -> jobs.add((Runnable) job));
        final Store store = proxy(Store.class, "commit", batch -> disk.commit((Batch) batch));
        final Committer committer = new Committer(store, platform, this, (_, _) -> reload());
        Partition partition = open();
        int errorPercent;
        boolean handlerFails;
        boolean failureIsOpen;
        boolean wroteAfterFailure;
        int failedWrites;
        int counted;

        Node(long seed, int errorPercent) {
            this.random = new Random(seed);
            this.errorPercent = errorPercent;
        }

        private <T> T proxy(Class<T> type, String name, Consumer<Object> action) {
            return type.cast(Proxy.newProxyInstance(
                    type.getClassLoader(), new Class<?>[] {type}, (_, method, given) -> {
                        if (!method.getName().equals(name)) {
                            return method.getName().equals("commitThreads") ? (Object) LANES : (Object) 0L;
                        }
                        boolean writes = type == Store.class;
                        wroteAfterFailure |= writes && failureIsOpen;
                        try {
                            maybeFail();
                            action.accept(given[given.length - 1]);
                            maybeFail();
                        } catch (OutOfMemoryError e) {
                            failureIsOpen |= writes;
                            failedWrites += writes ? 1 : 0;
                            throw e;
                        }
                        return null;
                    }));
        }

        private void maybeFail() {
            if (random.nextInt(100) < errorPercent) {
                throw new OutOfMemoryError("injected");
            }
        }

        private Partition open() {
            return new Partition(0, store, platform, committer, null, Partition.FOR_GOOD);
        }

        private void reload() {
            if (handlerFails) {
                throw new NoClassDefFoundError("injected");
            }
            maybeFail();
            partition.close(new Refusal(Refusal.Reason.UNAVAILABLE, "closed"), _ -> {});
            maybeFail();
            partition = open();
            failureIsOpen = false;
        }

        @Override
        public void commitFailed() {
            maybeFail();
            counted++;
        }

        CompletableFuture<Boolean> write(int key) {
            try {
                return partition.submit(() -> {
                    partition.writeLocked(1, batch -> batch.put(new byte[] {(byte) key}, new byte[0]));
                    return true;
                });
            } catch (OutOfMemoryError e) {
                return CompletableFuture.failedFuture(e);
            }
        }

        void runJob() {
            if (!jobs.isEmpty()) {
                survive(jobs.remove());
            }
        }

        void survive(Runnable job) {
            try {
                job.run();
            } catch (OutOfMemoryError _) {
                // The platform's threads live through it too.
            }
        }

        void settle() {
            committer.nudge();
            while (!jobs.isEmpty()) {
                runJob();
            }
        }
    }
}
