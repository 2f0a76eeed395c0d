package dev.weir.server.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.core.Elsewhere;
import dev.weir.engine.core.Limits;
import dev.weir.engine.core.MemoryBudget;
import dev.weir.engine.core.SystemPlatform;
import dev.weir.engine.port.Port;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.WebSocket;
import io.vertx.core.http.WebSocketConnectOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A node between clients and an owner, with memory for 32 requests and for one client that does not keep up. */
@Timeout(45)
class ForwarderTest {
    private static final long HEAP_BYTES = 2560 * 1024;

    private final SystemPlatform platform = new SystemPlatform();
    private final Vertx vertx = Vertx.vertx();
    private final BlockingQueue<HttpServerRequest> atOwner = new LinkedBlockingQueue<>();
    private final int ownerPort = listen(atOwner::add);
    private final HttpClient link = vertx.createHttpClient(new PoolOptions().setHttp1MaxSize(100));
    private final Exchanges exchanges = new Exchanges(
            new HttpLimits(),
            new MemoryBudget(platform, new Limits()),
            new Forwarder(new Owner(), Neighbours.Port.AGENTS, new HttpLimits(), HEAP_BYTES),
            new Uncounted());
    private final int port = listen(request -> exchanges.refuse(request, new Elsewhere(0)));
    private final List<Socket> clients = new ArrayList<>();

    private final class Owner implements Neighbours {
        @Override
        public Future<HttpClientRequest> request(int partition, Port port, HttpMethod method, String uri) {
            return link.request(method, ownerPort, "127.0.0.1", uri);
        }

        @Override
        public Future<WebSocket> connect(int partition, WebSocketConnectOptions options) {
            throw new UnsupportedOperationException();
        }
    }

    private static final class Uncounted implements Traffic {
        @Override
        public void refused(String code) {}

        @Override
        public void readers(int change) {}

        @Override
        public void sockets(int change) {}
    }

    private int listen(Handler<HttpServerRequest> handler) {
        return vertx.createHttpServer()
                .requestHandler(handler)
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
    }

    private Socket ask() throws IOException {
        Socket client = new Socket(InetAddress.getLoopbackAddress(), port);
        clients.add(client);
        client.getOutputStream().write("GET / HTTP/1.1\r\nHost: h\r\nConnection: close\r\n\r\n".getBytes(US_ASCII));
        return client;
    }

    private static String answerTo(Socket client) throws IOException {
        return new String(client.getInputStream().readAllBytes(), US_ASCII);
    }

    @AfterEach
    void close() throws IOException {
        for (Socket client : clients) {
            client.close();
        }
        vertx.close().await();
        platform.close();
    }

    @Test
    void aRequestTooManyIsRefusedUntilAnotherIsOver() throws Exception {
        List<HttpServerRequest> waiting = new ArrayList<>();
        while (waiting.size() < 32) {
            ask();
            waiting.add(atOwner.take());
        }

        assertThat(answerTo(ask())).contains("503", "passing on as many requests as it has memory for");

        waiting.getFirst().response().end("first");
        assertThat(answerTo(clients.getFirst())).endsWith("first");
        Socket next = ask();
        atOwner.take().response().end("next");
        assertThat(answerTo(next)).endsWith("next");
    }

    private static void pour(HttpServerResponse response) {
        Vertx.currentContext()
                .runOnContext(
                        _ -> response.write(Buffer.buffer(new byte[64 * 1024])).onSuccess(_ -> pour(response)));
    }

    @Test
    void clientsThatTakeNothingAreCutOffPastTheBoundAndOthersAreServed() throws Exception {
        BlockingQueue<Boolean> cutOff = new LinkedBlockingQueue<>();
        for (int i = 0; i < 3; i++) {
            ask();
            HttpServerResponse response = atOwner.take().response();
            vertx.runOnContext(_ -> pour(response.setChunked(true).closeHandler(_ -> cutOff.add(true))));
        }
        cutOff.take();
        cutOff.take();

        Socket reader = ask();
        atOwner.take().response().setChunked(true).end("whole");
        assertThat(answerTo(reader)).endsWith("whole\r\n0\r\n\r\n");
    }
}
