package dev.weir.benchmarks.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Future;

/** The requests around a measurement, whose own speed does not count. */
public final class StreamClient {
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .executor(Runnable::run)
            .build();

    record Page(byte[] body, String nextOffset, boolean closed) {}

    private StreamClient() {}

    /** Sends a request that has to succeed, and returns the answer's text. */
    public static String send(String method, URI url, String contentType, byte[] body) throws IOException {
        return new String(
                send(HttpRequest.newBuilder(url)
                                .header("Content-Type", contentType)
                                .method(method, HttpRequest.BodyPublishers.ofByteArray(body)))
                        .body(),
                UTF_8);
    }

    public static String get(URI url) throws IOException {
        return new String(send(HttpRequest.newBuilder(url)).body(), UTF_8);
    }

    static void put(URI url, Map<String, String> headers, String body) throws IOException {
        HttpRequest.Builder request = HttpRequest.newBuilder(url).PUT(HttpRequest.BodyPublishers.ofString(body));
        headers.forEach(request::header);
        send(request);
    }

    static void close(URI stream) throws IOException {
        send(HttpRequest.newBuilder(stream).header("Stream-Closed", "true").POST(HttpRequest.BodyPublishers.noBody()));
    }

    static String tailOffset(URI stream) throws IOException {
        return nextOffset(send(HttpRequest.newBuilder(stream).HEAD()));
    }

    static Page read(URI stream, String offset) throws IOException {
        return page(at(stream, offset, ""));
    }

    /** Like {@link #read}, but an empty page means that the stream is closed or the server tired of waiting. */
    static Page await(URI stream, String offset) throws IOException {
        return page(at(stream, offset, "&live=long-poll"));
    }

    static URI at(URI stream, String offset, String mode) {
        return URI.create(stream + "?offset=" + URLEncoder.encode(offset, UTF_8) + mode);
    }

    private static Page page(URI url) throws IOException {
        HttpResponse<byte[]> response = send(HttpRequest.newBuilder(url));
        return new Page(
                response.body(),
                nextOffset(response),
                response.headers().firstValue("Stream-Closed").isPresent());
    }

    /** Makes a call whose answer does not matter. Running the result hangs up. */
    public static Runnable start(URI endpoint) {
        Future<?> answer = HTTP.sendAsync(
                HttpRequest.newBuilder(endpoint)
                        .POST(HttpRequest.BodyPublishers.noBody())
                        .build(),
                HttpResponse.BodyHandlers.discarding());
        return () -> answer.cancel(true);
    }

    private static HttpResponse<byte[]> send(HttpRequest.Builder request) throws IOException {
        return requireSuccess(exchange(request));
    }

    static HttpResponse<byte[]> exchange(HttpRequest.Builder request) throws IOException {
        try {
            return HTTP.send(request.timeout(Duration.ofSeconds(90)).build(), HttpResponse.BodyHandlers.ofByteArray());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    static HttpResponse<byte[]> requireSuccess(HttpResponse<byte[]> response) {
        if (response.statusCode() / 100 != 2) {
            throw new BenchmarkException(response.request().method() + " " + response.uri() + " got "
                    + response.statusCode() + " " + new String(response.body(), UTF_8));
        }
        return response;
    }

    private static String nextOffset(HttpResponse<?> response) {
        return response.headers()
                .firstValue("Stream-Next-Offset")
                .orElseThrow(() -> new BenchmarkException(response.uri() + " gave no Stream-Next-Offset"));
    }
}
