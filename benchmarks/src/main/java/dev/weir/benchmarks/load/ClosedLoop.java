package dev.weir.benchmarks.load;

import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Sends requests as fast as the server answers: one in flight on each connection, all on the calling thread. */
public final class ClosedLoop {
    static final Duration SILENCE_MAX = Duration.ofSeconds(60);

    private final URI origin;
    private final List<? extends Client> clients;
    private final ByteBuffer scratch = ByteBuffer.allocateDirect(256 * 1024);

    /** The traffic of one connection. */
    public interface Client {
        /** Writes its next request, or nothing if it is done. A request that was not acknowledged goes again. */
        void request(ByteBuffer into);

        void acknowledged(Response response);
    }

    /** What one round achieved. Its time ends with the answer to its last request. */
    public record Round(long acknowledged, long refused, Duration elapsed) {
        void requireAcknowledged() {
            if (acknowledged == 0) {
                throw new BenchmarkException("The server refused every request");
            }
        }

        public double perSecond() {
            requireAcknowledged();
            return acknowledged * 1e9 / elapsed.toNanos();
        }
    }

    public ClosedLoop(URI origin, List<? extends Client> clients) {
        this.origin = origin;
        this.clients = clients;
    }

    /** Has each of {@code count} requests without a body acknowledged, on several connections. */
    public static void once(String method, int count, IntFunction<URI> urls, Consumer<String> check)
            throws IOException {
        once(urls.apply(0), count, i -> Requests.json(method, urls.apply(i), 0), check);
    }

    static void once(URI origin, int count, IntFunction<byte[]> requests, Consumer<String> check) throws IOException {
        int connections = Math.min(count, 64);
        List<Client> clients = IntStream.range(0, connections)
                .<Client>mapToObj(first -> new Client() {
                    private int next = first;

                    @Override
                    public void request(ByteBuffer into) {
                        if (next < count) {
                            into.put(requests.apply(next));
                        }
                    }

                    @Override
                    public void acknowledged(Response response) {
                        check.accept(response.text());
                        next += connections;
                    }
                })
                .toList();
        new ClosedLoop(origin, clients).finish();
    }

    /** Runs until every client is done. */
    void finish() throws IOException {
        run(Duration.ofDays(1));
    }

    public Round run(Duration duration) throws IOException {
        try (Selector selector = Selector.open()) {
            try {
                // Each round connects afresh, since a server may drop connections that idle between rounds.
                for (Client client : clients) {
                    SocketChannel channel = Requests.connect(origin);
                    channel.configureBlocking(false)
                            .register(selector, SelectionKey.OP_READ, new Connection(client, channel));
                }
                return drive(selector, duration);
            } finally {
                for (SelectionKey key : selector.keys()) {
                    key.channel().close();
                }
            }
        }
    }

    private Round drive(Selector selector, Duration duration) throws IOException {
        long acknowledged = 0;
        long refused = 0;
        long start = System.nanoTime();
        long progress = start;
        int inFlight = 0;
        for (SelectionKey key : selector.keys()) {
            inFlight += ((Connection) key.attachment()).send() ? 1 : 0;
        }
        while (inFlight > 0) {
            selector.select(SILENCE_MAX.toMillis());
            long now = System.nanoTime();
            if (now - progress >= SILENCE_MAX.toNanos()) {
                throw new BenchmarkException("No request was acknowledged for " + SILENCE_MAX.toSeconds() + " s");
            }
            for (SelectionKey key : selector.selectedKeys()) {
                Connection connection = (Connection) key.attachment();
                int status = connection.receive();
                if (status == ResponseReader.INCOMPLETE) {
                    continue;
                }
                if (status / 100 == 2) {
                    acknowledged++;
                    progress = now;
                } else {
                    refused++;
                }
                if (now - start >= duration.toNanos() || !connection.send()) {
                    key.interestOps(0);
                    inFlight--;
                }
            }
            selector.selectedKeys().clear();
        }
        return new Round(acknowledged, refused, Duration.ofNanos(System.nanoTime() - start));
    }

    private final class Connection {
        private final Client client;
        private final SocketChannel channel;
        private final Response response = new Response();

        Connection(Client client, SocketChannel channel) {
            this.client = client;
            this.channel = channel;
        }

        boolean send() throws IOException {
            client.request(scratch.clear());
            Requests.send(channel, scratch.flip());
            return scratch.limit() > 0;
        }

        int receive() throws IOException {
            int status = response.read(channel, scratch);
            if (status / 100 == 2) {
                client.acknowledged(response);
            } else if (status != ResponseReader.INCOMPLETE && status != 429 && status < 500) {
                throw new BenchmarkException("A request got " + status + " " + response.text());
            }
            return status;
        }
    }
}
