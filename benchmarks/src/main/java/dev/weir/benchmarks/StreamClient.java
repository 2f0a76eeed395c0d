package dev.weir.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;

/** The Durable Streams requests around a measurement, whose own speed does not count. */
final class StreamClient implements AutoCloseable {
    private static final ObjectReader STRINGS = new ObjectMapper().readerForListOf(String.class);
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(90);

    record Page(List<String> items, String nextOffset, boolean upToDate, boolean closed) {}

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    void create(URI resource) throws IOException, InterruptedException {
        send(HttpRequest.newBuilder(resource)
                .header("Content-Type", "application/json")
                .PUT(BodyPublishers.noBody()));
    }

    void closeStream(URI stream) throws IOException, InterruptedException {
        send(HttpRequest.newBuilder(stream).header("Stream-Closed", "true").POST(BodyPublishers.noBody()));
    }

    String tailOffset(URI stream) throws IOException, InterruptedException {
        return nextOffset(send(HttpRequest.newBuilder(stream).HEAD()));
    }

    Page read(URI stream, String offset) throws IOException, InterruptedException {
        return page(stream, offset, "");
    }

    /** Like {@link #read}, but an empty page means that the stream is closed or the server tired of waiting. */
    Page await(URI stream, String offset) throws IOException, InterruptedException {
        return page(stream, offset, "&live=long-poll");
    }

    @Override
    public void close() {
        http.close();
    }

    private Page page(URI stream, String offset, String mode) throws IOException, InterruptedException {
        HttpResponse<String> response = send(HttpRequest.newBuilder(
                URI.create(stream + "?offset=" + URLEncoder.encode(offset, StandardCharsets.UTF_8) + mode)));
        return new Page(
                response.statusCode() == 204 ? List.of() : STRINGS.readValue(response.body()),
                nextOffset(response),
                response.headers().firstValue("Stream-Up-To-Date").isPresent(),
                response.headers().firstValue("Stream-Closed").isPresent());
    }

    private HttpResponse<String> send(HttpRequest.Builder builder) throws IOException, InterruptedException {
        HttpRequest request = builder.timeout(REQUEST_TIMEOUT).build();
        HttpResponse<String> response = http.send(request, BodyHandlers.ofString());
        if (response.statusCode() / 100 != 2) {
            throw new BenchmarkException(
                    request.method() + " " + request.uri() + " got " + response.statusCode() + " " + response.body());
        }
        return response;
    }

    private static String nextOffset(HttpResponse<?> response) {
        return response.headers()
                .firstValue("Stream-Next-Offset")
                .orElseThrow(() -> new BenchmarkException(response.uri() + " gave no Stream-Next-Offset"));
    }
}
