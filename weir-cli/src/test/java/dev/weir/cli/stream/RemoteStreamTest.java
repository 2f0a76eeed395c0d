package dev.weir.cli.stream;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;

class RemoteStreamTest {
    private static final String WHOLE = "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 3\r\n\r\n[1]";

    /** What the next connections get before they go silent. Any later one gets a whole answer. */
    private final Queue<String> beginnings = new ConcurrentLinkedQueue<>();

    private void serve(ServerSocket listener) {
        while (!listener.isClosed()) {
            try (Socket client = listener.accept()) {
                client.getInputStream().read();
                String beginning = beginnings.poll();
                client.getOutputStream().write((beginning == null ? WHOLE : beginning).getBytes(US_ASCII));
                // The next connection is taken only once the client has closed this one.
                client.getInputStream().readAllBytes();
            } catch (IOException _) {
                // The client or the test has gone.
            }
        }
    }

    @Test
    void aConnectionThatGoesSilentIsClosedAndTheRequestRepeated() throws Exception {
        try (ServerSocket listener = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
                RemoteStream stream =
                        new RemoteStream("http://127.0.0.1:" + listener.getLocalPort() + "/s", Duration.ofSeconds(1))) {
            Thread.startVirtualThread(() -> serve(listener));
            while (stream.poll(stream.request("")) == null) {}

            beginnings.add("");
            beginnings.add(WHOLE.substring(0, WHOLE.length() - 1));
            assertThat(stream.require(stream.request("").POST(HttpRequest.BodyPublishers.ofString("1")))
                            .body())
                    .asString(US_ASCII)
                    .isEqualTo("[1]");
            assertThat(beginnings).isEmpty();

            beginnings.add("");
            assertThat(stream.poll(stream.request("live=long-poll"))).isNull();
        }
    }
}
