package dev.weir.server.openapi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.protocol.streams.MediaTypes;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The responses that do not depend on the application's types. */
enum Reply {
    SESSION_CREATED("201", "The session was created and the method was called.", "Location"),
    SESSION_EXISTS("200", "The session exists with these arguments.", "Location"),
    MANIFEST("200", "The state of the session and of its slots.", "Stream-Closed Stream-TTL Stream-Expires-At"),
    SESSION_CANCELLED("204", "Every open stream of the session is cancelled. What they hold stays readable.", ""),
    SLOT_CREATED("201", "The stream was created.", "Location " + Reply.POSITION),
    SLOT_EXISTS("200", "The stream exists as requested.", Reply.POSITION),
    SLOT_STATE("200", "The stream's tail.", Reply.POSITION + " Stream-Up-To-Date Stream-TTL Stream-Expires-At ETag"),
    SLOT_DELETED("204", "The stream is cancelled and its URL is gone for good.", ""),
    NO_NEWS(
            "204",
            "A long poll timed out or met the end, or an EventSource came back after the last event.",
            Reply.POSITION + " Stream-Up-To-Date Stream-Cursor"),
    NOT_MODIFIED("304", "The page has the ETag that was sent.", Reply.POSITION + " ETag"),
    PRODUCED("200", "A producer's new data is durable.", Reply.POSITION + " Producer-Epoch Producer-Seq"),
    APPENDED(
            "204",
            "The data or the closure is durable, or a producer has repeated a request.",
            Reply.POSITION + " Producer-Epoch Producer-Seq"),
    TOKEN_MINTED("200", "A token for this session.", ""),

    BAD_REQUEST("400", "A part of the request is missing or not valid.", ""),
    BAD_ITEMS("400", "An item or another part of the request is not valid. Nothing was stored.", ""),
    UNAUTHORIZED("401", "The token is missing, not valid or expired.", "WWW-Authenticate"),
    FORBIDDEN("403", "The token does not allow this.", ""),
    FENCED("403", "A newer epoch of the producer has taken over, or the caller may not append.", "Producer-Epoch"),
    READ_ONLY("403", "The request has data for a slot that clients cannot write, or the caller may not fork.", ""),
    NOT_FOUND("404", "The session does not exist, or has expired.", ""),
    CONFLICT("409", "The request contradicts an earlier one, or names something that was deleted.", ""),
    APPEND_CONFLICT(
            "409",
            "The stream has ended or has another content type, or a sequence number is out of order.",
            Reply.POSITION + " Producer-Expected-Seq Producer-Received-Seq"),
    GONE("410", "The stream was deleted, or the offset of a read is not one that it has.", ""),
    TOO_LARGE("413", "The request passes a limit on size.", ""),
    STREAM_FAILED(
            "424",
            "The stream failed, and has no items after the offset.",
            "Stream-Next-Offset Stream-Cancelled Stream-Error"),
    TOO_MANY("429", "The request passes a limit on rate or number.", "Retry-After"),
    UNAVAILABLE("503", "The server or the agent cannot take the request now.", "Retry-After"),
    OTHER("default", "Any other failure.", "");

    static final String POSITION = "Stream-Next-Offset Stream-Closed Stream-Cancelled Stream-Error";

    private final String status;
    private final String description;
    private final String headers;

    Reply(String status, String description, String headers) {
        this.status = status;
        this.description = description;
        this.headers = headers;
    }

    /** Returns a response without a body, given the names of its headers with spaces between them. */
    static ObjectNode bodiless(String description, String headers) {
        ObjectNode response = Nodes.object().put("description", description);
        if (!headers.isEmpty()) {
            Stream.of(headers.split(" "))
                    .forEach(name -> response.withObjectProperty("headers").set(name, Components.ref("headers", name)));
        }
        return response;
    }

    String status() {
        return status;
    }

    /** Defines the response as a component, without its body for a HEAD, and returns a reference to it. */
    ObjectNode describe(Components components, boolean head) {
        String name = Stream.of(name().split("_"))
                .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
                .collect(Collectors.joining());
        ObjectNode response = bodiless(description, headers);
        if (head) {
            return components.defineCommon("responses", name + "Head", response);
        }
        if (this == MANIFEST) {
            Nodes.content(response, MediaTypes.JSON, Components.common("schemas", "Manifest"));
        } else if (this == TOKEN_MINTED) {
            Nodes.content(response, MediaTypes.JSON, Components.common("schemas", "Token"));
        } else if (!status.startsWith("2") && !status.startsWith("3")) {
            Nodes.content(response, MediaTypes.JSON, Components.common("schemas", "Error"));
        }
        if (this == BAD_ITEMS) {
            Nodes.content(response, "application/problem+json", Components.common("schemas", "Problem"));
        }
        return components.defineCommon("responses", name, response);
    }
}
