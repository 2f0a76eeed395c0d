package dev.weir.benchmarks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** Appends as fast as the server answers: one connection a lane, one item a request, all on the calling thread. */
final class AppendLoad {
    private static final Duration SILENCE_MAX = Duration.ofSeconds(60);

    /** What one round achieved. Its time ends with the answer to its last request. */
    record Round(long acknowledged, long refused, Duration elapsed) {
        double perSecond() {
            return acknowledged * 1e9 / elapsed.toNanos();
        }
    }

    private final List<Lane> lanes;
    private final long[] acknowledgedByLane;

    AppendLoad(List<Lane> lanes) {
        this.lanes = lanes;
        this.acknowledgedByLane = new long[lanes.size()];
    }

    /** The number of the lane's appends that got a 2xx status, over all rounds. */
    long acknowledged(Lane lane) {
        return acknowledgedByLane[lane.number()];
    }

    Round run(Duration duration) throws IOException {
        try (Selector selector = Selector.open()) {
            try {
                // Each round connects afresh, since a server may drop connections that idle between rounds.
                for (Lane lane : lanes) {
                    URI url = lane.input();
                    SocketChannel.open(new InetSocketAddress(url.getHost(), url.getPort()))
                            .setOption(StandardSocketOptions.TCP_NODELAY, true)
                            .configureBlocking(false)
                            .register(selector, SelectionKey.OP_READ, new Appender(lane));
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
        for (SelectionKey key : selector.keys()) {
            ((Appender) key.attachment()).send((SocketChannel) key.channel());
        }
        int inFlight = lanes.size();
        while (inFlight > 0) {
            if (selector.select(SILENCE_MAX.toMillis()) == 0) {
                throw new BenchmarkException("No append was answered for " + SILENCE_MAX.toSeconds() + " s");
            }
            boolean timeIsUp = System.nanoTime() - start >= duration.toNanos();
            for (SelectionKey key : selector.selectedKeys()) {
                Appender appender = (Appender) key.attachment();
                SocketChannel channel = (SocketChannel) key.channel();
                int status = appender.responses.read(channel);
                if (status == ResponseReader.INCOMPLETE) {
                    continue;
                }
                if (status / 100 == 2) {
                    acknowledged++;
                    acknowledgedByLane[appender.lane.number()]++;
                } else {
                    refused++;
                }
                if (timeIsUp) {
                    key.interestOps(0);
                    inFlight--;
                } else {
                    appender.send(channel);
                }
            }
            selector.selectedKeys().clear();
        }
        return new Round(acknowledged, refused, Duration.ofNanos(System.nanoTime() - start));
    }

    private final class Appender {
        final Lane lane;
        final ResponseReader responses = new ResponseReader();
        private final ByteBuffer request;

        Appender(Lane lane) {
            this.lane = lane;
            byte[] head = ("POST " + lane.input().getRawPath() + " HTTP/1.1\r\nHost: "
                            + lane.input().getAuthority() + "\r\nContent-Type: application/json\r\nContent-Length: "
                            + Items.BYTES + "\r\n\r\n")
                    .getBytes(US_ASCII);
            this.request = ByteBuffer.wrap(Arrays.copyOf(head, head.length + Items.BYTES));
        }

        /** Sends the lane's first item that is not acknowledged, so a refused one goes again. */
        void send(SocketChannel channel) throws IOException {
            Items.write(lane.number(), acknowledged(lane), request.array(), request.capacity() - Items.BYTES);
            request.clear();
            // The socket's buffer is empty and far larger than a request, so this does not spin.
            while (request.hasRemaining()) {
                channel.write(request);
            }
        }
    }
}
