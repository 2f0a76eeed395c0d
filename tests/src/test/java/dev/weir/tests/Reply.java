package dev.weir.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.net.http.HttpHeaders;

/** A whole HTTP response. */
public record Reply(int status, HttpHeaders headers, byte[] body) {
    /** Returns a header's value, or null. */
    public String header(String name) {
        return headers.firstValue(name).orElse(null);
    }

    public String nextOffset() {
        return header("Stream-Next-Offset");
    }

    public boolean closed() {
        return "true".equals(header("Stream-Closed"));
    }

    /** Whether the stream ends here, in whatever way. */
    public boolean ended() {
        return closed() || header("Stream-Error") != null;
    }

    public String text() {
        return new String(body, UTF_8);
    }

    public JsonObject object() {
        return new JsonObject(text());
    }

    public JsonArray array() {
        return new JsonArray(text());
    }

    public Reply expect(int expected) {
        assertThat(status).as("the status, with body %.500s", text()).isEqualTo(expected);
        return this;
    }
}
