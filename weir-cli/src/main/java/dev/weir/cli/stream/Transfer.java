package dev.weir.cli.stream;

import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * One request, which fails once no byte has moved for a while. The client's own timeout would cut a slow upload short, and
 * ends with the response's headers.
 */
final class Transfer {
    private volatile long movedNanos = System.nanoTime();

    private Transfer() {}

    /** @throws HttpTimeoutException if the connection has gone silent */
    static HttpResponse<byte[]> run(HttpClient http, HttpRequest request, Duration idleMax)
            throws IOException, InterruptedException {
        Transfer transfer = new Transfer();
        CompletableFuture<HttpResponse<byte[]>> response =
                http.sendAsync(transfer.watching(request), _ -> transfer.watchingBody());
        try {
            for (long leftNanos = idleMax.toNanos();
                    leftNanos > 0;
                    leftNanos = transfer.movedNanos + idleMax.toNanos() - System.nanoTime()) {
                try {
                    return response.get(leftNanos, TimeUnit.NANOSECONDS);
                } catch (TimeoutException _) {
                    // Bytes may have moved meanwhile.
                }
            }
            throw new HttpTimeoutException("Nothing has moved for " + idleMax.toSeconds() + " s");
        } catch (ExecutionException e) {
            throw new IOException(e.getCause());
        } finally {
            // This closes the connection of a request that is not over.
            response.cancel(true);
        }
    }

    private HttpRequest watching(HttpRequest request) {
        return request.bodyPublisher()
                .filter(body -> body.contentLength() > 0)
                .map(body -> {
                    Flow.Publisher<ByteBuffer> watched = subscriber -> body.subscribe(new Tap<>(subscriber));
                    return HttpRequest.newBuilder(request, (_, _) -> true)
                            .method(
                                    request.method(),
                                    HttpRequest.BodyPublishers.fromPublisher(watched, body.contentLength()))
                            .build();
                })
                .orElse(request);
    }

    private HttpResponse.BodySubscriber<byte[]> watchingBody() {
        movedNanos = System.nanoTime();
        HttpResponse.BodySubscriber<byte[]> bytes = HttpResponse.BodySubscribers.ofByteArray();
        return HttpResponse.BodySubscribers.fromSubscriber(
                new Tap<>(bytes), _ -> bytes.getBody().toCompletableFuture().join());
    }

    private final class Tap<T> implements Flow.Subscriber<T> {
        private final Flow.Subscriber<? super T> next;

        Tap(Flow.Subscriber<? super T> next) {
            this.next = next;
        }

        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            next.onSubscribe(subscription);
        }

        @Override
        public void onNext(T bytes) {
            movedNanos = System.nanoTime();
            next.onNext(bytes);
        }

        @Override
        public void onError(Throwable failure) {
            next.onError(failure);
        }

        @Override
        public void onComplete() {
            next.onComplete();
        }
    }
}
