package dev.weir.cli.stream;

import dev.weir.cli.agent.InvokeException;
import dev.weir.cli.agent.Report;
import dev.weir.client.wire.ApiException;
import dev.weir.engine.core.Backoff;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The requests to one stream. Each is harmless to repeat, and is repeated while the server is away, silent or busy. */
final class RemoteStream implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** Longer than a server's long poll, unless that was raised. */
    private static final Duration IDLE_MAX = Duration.ofSeconds(40);

    private static final Backoff BACKOFF = new Backoff(200, 2000);
    private static final Set<Integer> PASSING = Set.of(429, 502, 503, 504);

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10))
            .build();
    private final URI url;
    private final Duration idleMax;
    private final String token =
            System.getenv().getOrDefault("WEIR_STREAM_TOKEN", "").strip();
    private boolean wasReached;

    RemoteStream(String text) {
        this(text, IDLE_MAX);
    }

    RemoteStream(String text, Duration idleMax) {
        this.idleMax = idleMax;
        try {
            url = new URI(text.strip());
            HttpRequest.newBuilder(url);
        } catch (URISyntaxException | IllegalArgumentException e) {
            throw InvokeException.usage(
                    "That is not a stream's URL. Write one like http://localhost:9006/v1/stream/news, with %20 for a space.");
        }
        if (!token.matches("[!-~]*")) {
            throw InvokeException.usage("WEIR_STREAM_TOKEN is not one word of ASCII characters.");
        }
    }

    /** Takes more of the query, which is encoded already and may be empty. */
    HttpRequest.Builder request(String query) {
        HttpRequest.Builder request = HttpRequest.newBuilder(
                query.isEmpty()
                        ? url
                        : URI.create(
                                url.toString().split("#", 2)[0] + (url.getRawQuery() == null ? "?" : "&") + query));
        return token.isEmpty() ? request : request.header("Authorization", "Bearer " + token);
    }

    /** Returns an answer with a status of 2xx or the failure of the stream, and throws for any other. */
    HttpResponse<byte[]> require(HttpRequest.Builder request) throws IOException, InterruptedException {
        return successful(send(request));
    }

    /**
     * The same for a long poll. It gives null if nothing comes, since only a request that is answered at
     * once can tell a silent connection from a quiet stream.
     */
    @Nullable
    HttpResponse<byte[]> poll(HttpRequest.Builder request) throws IOException, InterruptedException {
        try {
            return successful(send(request, false));
        } catch (HttpTimeoutException _) {
            return null;
        }
    }

    private static HttpResponse<byte[]> successful(HttpResponse<byte[]> response) {
        if (response.statusCode() / 100 == 2 || isFailure(response)) {
            return response;
        }
        if (response.statusCode() == 409 && isClosed(response)) {
            throw new InvokeException("The stream has ended, and takes no more.");
        }
        throw new InvokeException(Report.harmless(
                ApiException.of(response.statusCode(), response.body()).getMessage()
                        + (response.statusCode() == 401 ? " Set WEIR_STREAM_TOKEN." : "")));
    }

    HttpResponse<byte[]> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return send(request, true);
    }

    /** A server that has never answered is more likely misnamed than restarting, so it is not waited for. */
    private HttpResponse<byte[]> send(HttpRequest.Builder request, boolean repeatsOnSilence)
            throws IOException, InterruptedException {
        long deadlineNanos = 0;
        for (int failures = 0; ; ) {
            boolean isLast = failures > 0 && System.nanoTime() - deadlineNanos >= 0;
            try {
                HttpResponse<byte[]> response = Transfer.run(http, request.build(), idleMax);
                wasReached = true;
                if (isLast || !PASSING.contains(response.statusCode())) {
                    return response;
                }
            } catch (IOException e) {
                if (e instanceof HttpTimeoutException && !repeatsOnSilence) {
                    throw e;
                }
                if (isLast || !wasReached) {
                    throw new IOException(
                            "Cannot reach " + url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort())
                                    + ". Check the URL, and that the server runs.",
                            e);
                }
            }
            if (failures++ == 0) {
                deadlineNanos = System.nanoTime() + PATIENCE.toNanos();
            }
            Thread.sleep(
                    BACKOFF.pauseMillis(failures, ThreadLocalRandom.current().nextLong()));
        }
    }

    /** Whether it is the answer to a read at the tail of a failed stream. */
    static boolean isFailure(HttpResponse<?> response) {
        return response.request().method().equals("GET")
                && response.statusCode() / 100 == 4
                && response.headers().firstValue("Stream-Error").isPresent();
    }

    static boolean isClosed(HttpResponse<?> response) {
        return response.headers().firstValue("Stream-Closed").isPresent();
    }

    static String nextOffset(HttpResponse<?> response) {
        return response.headers()
                .firstValue("Stream-Next-Offset")
                .orElseThrow(() -> new InvokeException(
                        "What answers at this URL is not a stream. Name a slot, or a path under /v1/stream/."));
    }

    @Override
    public void close() {
        http.shutdownNow();
    }
}
