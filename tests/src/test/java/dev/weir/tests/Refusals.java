package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;

/** Checks of the shapes that errors have. */
final class Refusals {
    private Refusals() {}

    /** Checks the error envelope, and returns its message. */
    static String envelope(Reply reply, int status, String code) {
        assertThat(reply.expect(status).header("Content-Type")).isEqualTo("application/json");
        assertThat(reply.header("Cache-Control")).isEqualTo("no-store");
        JsonObject body = reply.object();
        assertThat(body.getString("code")).as(reply.text()).isEqualTo(code);
        assertThat(body.fieldNames()).containsExactly("code", status == 400 ? "errors" : "error");
        return status == 400 ? body.getJsonArray("errors").getString(0) : body.getString("error");
    }

    /** Checks that an append was refused for the value at a path, and returns the detail. */
    static String problem(Reply reply, String path) {
        assertThat(reply.expect(400).header("Content-Type")).isEqualTo("application/problem+json");
        assertThat(reply.object().getString("path")).as(reply.text()).isEqualTo(path);
        assertThat(reply.object().getString("detail")).isNotBlank();
        return reply.object().getString("detail");
    }

    static void allowsOnly(Reply reply, String... methods) {
        envelope(reply, 405, "METHOD_NOT_ALLOWED");
        assertThat(reply.header("Allow").split(", ")).containsExactlyInAnyOrder(methods);
    }

    static String tooMany(Reply reply) {
        String message = envelope(reply, 429, "LIMIT_EXCEEDED");
        assertThat(reply.header("Retry-After")).isEqualTo("1");
        return message;
    }

    static String tooLarge(Reply reply) {
        assertThat(reply.header("Retry-After")).isNull();
        return envelope(reply, 413, "REQUEST_PAYLOAD_TOO_LARGE");
    }
}
