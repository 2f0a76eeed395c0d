package dev.weir.benchmarks.load;

import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;

/** The connections of SSE readers, all on the calling thread. */
final class LiveReads implements AutoCloseable {
    interface Reader {
        /** Takes the next bytes of the events, which are cut anywhere. */
        void feed(ByteBuffer bytes);

        void ended(int status);
    }

    private record Connection(Reader reader, ResponseReader response) {}

    private final Selector selector = Selector.open();
    private final ByteBuffer scratch = ByteBuffer.allocateDirect(64 * 1024);
    private int unanswered;

    LiveReads() throws IOException {}

    /** Returns once the server has answered every reader. */
    void open(List<URI> streams, IntFunction<Reader> readers) throws IOException {
        for (int i = 0; i < streams.size(); i++) {
            Reader reader = readers.apply(i);
            SocketChannel channel = Requests.connect(streams.get(i));
            Requests.send(channel, ByteBuffer.wrap(Requests.get(StreamClient.at(streams.get(i), "-1", "&live=sse"))));
            channel.configureBlocking(false)
                    .register(selector, SelectionKey.OP_READ, new Connection(reader, new ResponseReader(reader::feed)));
            // More at once would overflow a server's queue of connections.
            if (++unanswered == 100 || i == streams.size() - 1) {
                readUntilNone(() -> unanswered, "answers");
            }
        }
    }

    /** Reads until nothing is missing, and fails if that gets no nearer for long. */
    void readUntilNone(LongSupplier missing, String what) throws IOException {
        for (long progress = System.nanoTime(); missing.getAsLong() > 0; ) {
            long before = missing.getAsLong();
            poll();
            progress = missing.getAsLong() < before ? System.nanoTime() : progress;
            if (System.nanoTime() - progress >= ClosedLoop.SILENCE_MAX.toNanos()) {
                throw new BenchmarkException(before + " " + what + " never reached their readers");
            }
        }
    }

    private void poll() throws IOException {
        selector.select(ClosedLoop.SILENCE_MAX.toMillis());
        for (SelectionKey key : selector.selectedKeys()) {
            Connection connection = (Connection) key.attachment();
            boolean wasAnswered = connection.response().hasHead();
            int status = connection.response().read((SocketChannel) key.channel(), scratch);
            unanswered -= !wasAnswered && connection.response().hasHead() ? 1 : 0;
            if (status != ResponseReader.INCOMPLETE) {
                key.channel().close();
                connection.reader().ended(status);
            }
        }
        selector.selectedKeys().clear();
    }

    @Override
    public void close() throws IOException {
        try (selector) {
            for (SelectionKey key : selector.keys()) {
                key.channel().close();
            }
        }
    }
}
