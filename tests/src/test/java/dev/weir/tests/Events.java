package dev.weir.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.util.StringJoiner;

/** An SSE response, parsed as a browser does it. */
public final class Events implements AutoCloseable {
    /** A comment has the type {@code comment}. */
    public record Event(String type, String data, String id) {}

    private final HttpResponse<InputStream> response;
    private final BufferedReader lines;

    Events(HttpResponse<InputStream> response) {
        this.response = response;
        this.lines = new BufferedReader(new InputStreamReader(response.body(), UTF_8));
    }

    public int status() {
        return response.statusCode();
    }

    public String header(String name) {
        return response.headers().firstValue(name).orElse(null);
    }

    /** Waits for the next event. Returns null when the response has ended. */
    public Event next() {
        String type = "comment";
        String id = null;
        StringJoiner data = new StringJoiner("\n");
        try {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                String value = line.replaceFirst("^[a-z]*: ?", "");
                if (line.isEmpty()) {
                    return new Event(type, data.toString(), id);
                } else if (line.startsWith("event:")) {
                    type = value;
                } else if (line.startsWith("data:")) {
                    data.add(value);
                } else if (line.startsWith("id:")) {
                    id = value;
                }
            }
            return null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Skips to the next event of a type, which has to come. */
    public Event next(String type) {
        Event event = next();
        while (event != null && !event.type().equals(type)) {
            event = next();
        }
        assertThat(event).as("a %s event", type).isNotNull();
        return event;
    }

    @Override
    public void close() {
        try {
            response.body().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
