package dev.weir.server.openapi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.schema.agent.Slot;
import dev.weir.server.routes.Route;
import dev.weir.server.routes.SlotRoute;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Describes the family of URLs of an endpoint with streams: its base, sessions, slots and forks. */
final class StreamEndpoint {
    private final Route route;
    private final PathItems paths;
    private final TypeSchemas types;
    private final Components components;

    /** The bodies of one slot, which a session and its forks share. Only a slot that takes appends has a batch. */
    private record SlotBodies(
            SlotRoute slot, ObjectNode page, @Nullable ObjectNode batch) {}

    StreamEndpoint(Route route, PathItems paths, TypeSchemas types, Components components) {
        this.route = route;
        this.paths = paths;
        this.types = types;
        this.components = components;
    }

    void describe() {
        String base = PathItems.base(route);
        String invocation = "/invocations/" + PathItems.idVariable(route, "session");
        String session = base + invocation;
        String fork = base + "/forks/" + PathItems.idVariable(route, "fork") + invocation;
        List<SlotBodies> slots = route.slots().stream().map(this::bodies).toList();

        paths.add(
                route,
                base,
                creation("start", "Start a session under an id that the server picks")
                        .parameters("IdempotencyKey"));
        paths.add(route, session, creation("create", "Start a session under this id"));
        session(session, false);
        slots.forEach(slot -> slot(session, slot, false));
        if (route.policy().allowForks()) {
            session(fork, true);
            slots.forEach(slot -> slot(fork, slot, true));
        }
    }

    private Operation creation(String action, String summary) {
        return operation("PUT", action, summary)
                .arguments(route, types)
                .parameters("Ttl", "ExpiresAt")
                .responses(
                        Reply.SESSION_CREATED, Reply.SESSION_EXISTS, Reply.CONFLICT, Reply.TOO_LARGE, Reply.TOO_MANY);
    }

    private void session(String path, boolean forked) {
        String id = forked ? "fork " : "";
        String subject = forked ? "the fork" : "the session";
        paths.add(
                route,
                path,
                operation("GET", id + "describe", "List the slots of " + subject)
                        .acceptsSessionToken()
                        .responses(Reply.MANIFEST, Reply.NOT_FOUND));
        paths.add(
                route,
                path,
                operation("HEAD", id + "check", "Tell whether " + subject + " has ended")
                        .acceptsSessionToken()
                        .responses(Reply.MANIFEST, Reply.NOT_FOUND));
        if (route.policy().allowInvocationDelete()) {
            paths.add(
                    route,
                    path,
                    operation("DELETE", id + "cancel", "Cancel " + subject)
                            .responses(Reply.SESSION_CANCELLED, Reply.NOT_FOUND));
        }
        if (route.auth()) {
            ObjectNode request = Nodes.content(
                    Nodes.object().put("required", true),
                    MediaTypes.JSON,
                    Components.common("schemas", "TokenRequest"));
            Operation mint = operation("POST", id + "token", "Get a short-lived token for " + subject)
                    .body(request)
                    .responses(Reply.TOKEN_MINTED, Reply.NOT_FOUND);
            paths.add(route, path + "/tokens", mint);
        }
    }

    private void slot(String sessionPath, SlotBodies bodies, boolean forked) {
        String name = bodies.slot().name();
        String path = sessionPath + "/streams" + PathItems.literal(name);
        String id = (forked ? "fork " : "") + name + " ";
        String subject = forked ? name + " of the fork" : name;

        Operation read = operation("GET", id + "read", "Read " + subject)
                .acceptsSessionToken()
                .parameters("Offset", "Live", "Cursor", "LastEventId", "IfNoneMatch", "Prefer")
                .response(200, bodies.page())
                .responses(Reply.NO_NEWS, Reply.NOT_MODIFIED, Reply.NOT_FOUND, Reply.GONE)
                .responses(Reply.STREAM_FAILED, Reply.TOO_MANY);
        Operation check = operation("HEAD", id + "check", "Find the tail of " + subject)
                .acceptsSessionToken()
                .responses(Reply.SLOT_STATE, Reply.NOT_FOUND, Reply.GONE);
        Operation create = forked
                ? fork(id, bodies)
                : operation("PUT", id + "create", "Make sure that " + subject + " exists")
                        .mayCreateSession(route, types);
        if (bodies.slot().slot().kind() != Slot.Kind.INPUT) {
            read.refusals(route);
            if (forked && !route.policy().allowEffectsInForks()) {
                read.alsoResponds(
                        403,
                        "The fork tried to run an effect or to call an agent, with the code FORK_CONFINED.",
                        Components.common("schemas", "Error"));
            }
        }
        paths.add(route, path, read);
        paths.add(route, path, check);
        paths.add(
                route,
                path,
                create.responses(
                        Reply.SLOT_CREATED, Reply.SLOT_EXISTS, Reply.NOT_FOUND, Reply.CONFLICT, Reply.TOO_MANY));
        if (bodies.batch() != null) {
            Operation append = append(id, subject).body(bodies.batch());
            paths.add(route, path, forked ? append : append.mayCreateSession(route, types));
        }
        if (route.policy().allowStreamDelete()) {
            paths.add(
                    route,
                    path,
                    operation("DELETE", id + "delete", "Delete " + subject)
                            .responses(Reply.SLOT_DELETED, Reply.NOT_FOUND, Reply.GONE));
        }
    }

    private Operation append(String id, String subject) {
        return operation("POST", id + "append", "Append to " + subject + ", close it, or both")
                .acceptsSessionToken()
                .parameters("Close", "ProducerId", "ProducerEpoch", "ProducerSeq", "WriterSeq")
                .responses(Reply.PRODUCED, Reply.APPENDED, Reply.BAD_ITEMS, Reply.FENCED, Reply.NOT_FOUND)
                .responses(Reply.APPEND_CONFLICT, Reply.GONE, Reply.TOO_LARGE, Reply.TOO_MANY);
    }

    private Operation fork(String id, SlotBodies bodies) {
        Operation fork = operation(
                        "PUT",
                        id + "create",
                        "Fork the agent at a position in " + bodies.slot().name()
                                + (route.policy().allowEffectsInForks()
                                        ? ""
                                        : ". The fork runs no effect and calls no other agent"))
                .parameters("ForkedFrom", "ForkOffset", "ForkSubOffset", "Ttl", "ExpiresAt")
                .responses(Reply.TOO_LARGE);
        return bodies.batch() == null
                ? fork.responses(Reply.READ_ONLY)
                : fork.parameters("Close").body(bodies.batch()).responses(Reply.BAD_ITEMS);
    }

    private Operation operation(String httpMethod, String action, String summary) {
        return new Operation(components, httpMethod, action, summary);
    }

    private SlotBodies bodies(SlotRoute slot) {
        String name =
                components.claim(route.agent().name() + " " + route.method().name() + " " + slot.name());
        ObjectNode page = Reply.bodiless(
                "What the stream holds from the offset on: all of it, one page with live=long-poll or Prefer: paged, or events with live=sse.",
                Reply.POSITION + " Stream-Up-To-Date Stream-Cursor ETag"
                        + (slot.bytes() ? " Stream-SSE-Data-Encoding" : ""));
        ObjectNode batch = Nodes.object()
                .put("description", "What to append. A request that only closes or only forks leaves it out.");
        if (slot.bytes()) {
            ObjectNode bytes = Nodes.typed("string").put("format", "binary");
            Nodes.content(page, slot.contentType(), bytes);
            Nodes.content(batch, slot.contentType(), bytes);
        } else {
            ObjectNode item = types.of(slot.slot().element());
            // An array is always read as a batch, so an item that is an array cannot be sent alone.
            ObjectNode alone = Nodes.combined("allOf", List.of(item)).set("not", Nodes.typed("array"));
            Nodes.content(page, slot.contentType(), Nodes.arrayOf(item));
            Nodes.content(
                    batch,
                    slot.contentType(),
                    Nodes.anyOf(List.of(Nodes.arrayOf(item).put("minItems", 1), alone)));
        }
        Nodes.content(page, "text/event-stream", Components.common("schemas", "Events"));
        boolean writable =
                slot.slot().kind() == Slot.Kind.INPUT && route.policy().allowExternalWrites();
        return new SlotBodies(
                slot,
                components.define("responses", name, page),
                writable ? components.define("requestBodies", name, batch) : null);
    }
}
