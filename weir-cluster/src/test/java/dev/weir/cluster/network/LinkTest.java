package dev.weir.cluster.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.cluster.FreezingProxy;
import dev.weir.cluster.postgres.NodeAddress;
import dev.weir.server.http.Neighbours;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.WebSocketConnectOptions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class LinkTest {
    private static <T> CompletableFuture<T> plain(Future<T> future) {
        return future.toCompletionStage().toCompletableFuture();
    }

    @Test
    @Timeout(60)
    void waitsOutliveTheIdleTimeoutButNotAFrozenConnection() throws Exception {
        // With one event loop, a pause of this process silences neither end for the other.
        Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
        Network network = new Network(vertx, "127.0.0.1", null, "secret", Duration.ofMillis(600));
        BlockingQueue<HttpServerRequest> calls = new LinkedBlockingQueue<>();
        PeerPort port = new PeerPort(
                network,
                0,
                message ->
                        message.length == 0 ? CompletableFuture.completedFuture(message) : new CompletableFuture<>());
        port.serve(calls::add, HttpServerRequest::toWebSocket);
        try (FreezingProxy proxy = new FreezingProxy(port.port())) {
            Link link = new Link(network, new NodeAddress("127.0.0.1", 0, proxy.port()));
            // Loading the classes can take longer than this test's timeouts.
            while (link.send(new byte[0]).handle((reply, _) -> reply == null).join()) {}

            CompletableFuture<byte[]> message = link.send(new byte[] {1});
            CompletableFuture<Boolean> socketClosed = new CompletableFuture<>();
            plain(link.connect(new WebSocketConnectOptions().setURI("/")))
                    .join()
                    .closeHandler(_ -> socketClosed.complete(true));
            CountDownLatch hints = new CountDownLatch(IdleWatch.SILENT_INTERVALS_MAX + 2);
            CompletableFuture<String> answered = call(link, hints);
            HttpServerRequest first = calls.take();
            CompletableFuture<String> unanswered = call(link, new CountDownLatch(0));

            hints.await();
            first.response().end("late");
            assertThat(answered.join()).isEqualTo("late");
            assertThat(List.of(message, socketClosed, unanswered)).noneMatch(CompletableFuture::isDone);

            proxy.freeze();
            assertThatThrownBy(message::join).isInstanceOf(CompletionException.class);
            assertThatThrownBy(unanswered::join).isInstanceOf(CompletionException.class);
            socketClosed.join();
            while (link.send(new byte[0]).handle((reply, _) -> reply == null).join()) {}
        } finally {
            plain(vertx.close()).join();
        }
    }

    private static CompletableFuture<String> call(Link link, CountDownLatch hints) {
        return plain(link.request(Neighbours.Port.AGENTS, HttpMethod.POST, "/")
                .compose(request ->
                        request.earlyHintsHandler(_ -> hints.countDown()).send().compose(HttpClientResponse::body))
                .map(Object::toString));
    }
}
