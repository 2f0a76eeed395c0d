package dev.weir.benchmarks.load;

import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.LongConsumer;

/** SSE readers, each of which must get the items of its stream's one writer once and in order. */
final class Followers implements AutoCloseable {
    private final LiveReads reads = new LiveReads();
    private LongConsumer onItem = _ -> {};
    private long received;

    /** Returns once the server has answered every reader. */
    Followers(List<URI> streams) throws IOException {
        reads.open(streams, _ -> new Follower());
    }

    /** Reads until the readers have that many more items among them, and tells the index of each as it comes. */
    void receive(long count, LongConsumer listener) throws IOException {
        onItem = listener;
        long total = received + count;
        reads.readUntilNone(() -> total - received, "items");
    }

    @Override
    public void close() throws IOException {
        reads.close();
    }

    private final class Follower implements LiveReads.Reader {
        private final ItemScanner scanner = new ItemScanner((_, index) -> found(index));
        private long next;

        @Override
        public void feed(ByteBuffer bytes) {
            scanner.feed(bytes);
        }

        private void found(long index) {
            BenchmarkException.requireEqual(index, next++, "The index of a reader's next item");
            received++;
            onItem.accept(index);
        }

        @Override
        public void ended(int status) {
            throw new BenchmarkException("The server ended a live read, with status " + status);
        }
    }
}
