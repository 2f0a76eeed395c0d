package dev.weir.server.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A port with memory for one large head. */
@Timeout(45)
class HeadMemoryTest {
    private static final String LARGE = "GET / HTTP/1.1\r\nCookie: " + "a".repeat(40_000);

    private final Vertx vertx = Vertx.vertx();
    private final HeadMemory heads = new HeadMemory(HeadMemory.costOf(41_000));
    private final int port = vertx.createHttpServer(new HttpServerOptions()
                    .setHttp2ClearTextEnabled(false)
                    .setMaxHeaderSize(Entrance.HEADER_BYTES_READ_MAX))
            .connectionHandler(heads::watch)
            .requestHandler(request -> {
                boolean admitted = heads.admit(request, HeadMemory.sizeOf(request.headers()));
                request.endHandler(_ ->
                        request.response().setStatusCode(admitted ? 200 : 503).end());
            })
            .listen(0, "127.0.0.1")
            .await()
            .actualPort();

    @AfterEach
    void close() {
        vertx.close().await();
    }

    private Socket connect() throws IOException {
        return new Socket(InetAddress.ofLiteral("127.0.0.1"), port);
    }

    private static boolean isServed(Socket client, String request) throws IOException {
        try {
            client.getOutputStream().write(request.getBytes(US_ASCII));
            return new String(client.getInputStream().readNBytes(12), US_ASCII).endsWith("200");
        } catch (SocketException reset) {
            return false;
        }
    }

    private boolean isServed(String request) throws IOException {
        try (Socket client = connect()) {
            return isServed(client, request);
        }
    }

    @Test
    void largeHeadsWaitForTheConnectionThatHasTheRoomAndOthersDoNot() throws IOException {
        try (Socket first = connect()) {
            assertThat(isServed(first, LARGE + "\r\n\r\n")).isTrue();

            assertThat(isServed(LARGE + "\r\n\r\n")).isFalse();
            assertThat(isServed(LARGE)).as("a head that never ends").isFalse();
            assertThat(isServed("POST / HTTP/1.1\r\nContent-Length: 500000\r\n\r\n" + "a".repeat(500_000)))
                    .isTrue();
        }
        while (!isServed(LARGE + "\r\n\r\n")) {}
    }
}
