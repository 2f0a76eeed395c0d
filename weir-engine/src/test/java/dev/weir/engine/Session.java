package dev.weir.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.access.Opening;
import dev.weir.engine.access.StreamStatus;
import dev.weir.engine.session.ForkRequest;
import dev.weir.engine.session.SessionName;
import dev.weir.engine.session.SlotAddress;
import dev.weir.engine.stream.Append;
import dev.weir.engine.stream.Appended;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.stream.StreamReader;
import dev.weir.protocol.streams.Ending;
import dev.weir.protocol.streams.Expiry;
import dev.weir.protocol.streams.ForkPoint;
import dev.weir.protocol.streams.JsonBatch;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.protocol.streams.Messages;
import dev.weir.protocol.streams.Page;
import dev.weir.protocol.streams.ProducerTuple;
import dev.weir.protocol.streams.Runs;
import dev.weir.schema.agent.Parameters;
import dev.weir.schema.agent.Slot;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;

/** A session of a {@link Client}. */
record Session(Client client, String method, String id, String fork) {
    /** All of a stream that is there. JSON items are joined by commas. */
    record Content(String items, Ending ending) {}

    World world() {
        return client.world();
    }

    SessionName name() {
        return new SessionName(client.id(), client.method(method), id, fork, null);
    }

    CompletableFuture<Boolean> ensure(Object... arguments) {
        return ensureUntil(null, arguments);
    }

    Session inFork(String name) {
        return new Session(client, method, id, name);
    }

    CompletableFuture<StreamStatus> startFork(String name, String slot, ForkPoint point, Opening opening) {
        return world().engine
                .forks()
                .ensure(new ForkRequest(
                        inFork(name).address(slot), fork, "/source", point, opening, ForkRequest.Reach.ALL_CALLS));
    }

    /** Forks with the first {@code cut} positions of a slot, or all if that is null. */
    Session fork(String name, String slot, Integer cut) {
        ForkPoint point = new ForkPoint(cut == null ? null : cut.longValue(), 0);
        world().await(startFork(name, slot, point, new Opening(null, false, null)));
        return inFork(name);
    }

    /** Forks as an outside caller does by default. */
    Session confinedFork(String name, String slot, long cut) {
        return fork(name, slot, cut, ForkRequest.Reach.NOTHING);
    }

    Session fork(String name, String slot, long cut, ForkRequest.Reach reach) {
        world().await(world().engine
                .forks()
                .ensure(new ForkRequest(
                        inFork(name).address(slot),
                        fork,
                        "/source",
                        new ForkPoint(cut, 0),
                        new Opening(null, false, null),
                        reach)));
        return inFork(name);
    }

    CompletableFuture<Boolean> ensureUntil(Expiry expiry, Object... arguments) {
        Parameters parameters = client.method(method).parameters();
        return world().engine
                .sessions()
                .ensure(
                        name(),
                        parameters.encode(
                                Arrays.copyOf(arguments, parameters.list().size())),
                        expiry,
                        null);
    }

    private Slot slot(String slot) {
        return client.method(method).slots().stream()
                .filter(s -> s.name().equals(slot))
                .findFirst()
                .orElseThrow();
    }

    String contentType(String slot) {
        return slot(slot).element().isByte() ? MediaTypes.BYTES : MediaTypes.JSON;
    }

    SlotAddress address(String slot) {
        return new SlotAddress(name(), slot(slot), contentType(slot));
    }

    CompletableFuture<Appended> startAppend(String slot, String body, boolean close, ProducerTuple producer) {
        String type = contentType(slot);
        Append.Content content = body == null
                ? null
                : new Append.Content(
                        type,
                        () -> MediaTypes.isJson(type)
                                ? JsonBatch.split(Client.json(body))
                                : Messages.ofBytes(Client.json(body)));
        return world().engine
                .streams()
                .append(address(slot), new Append(content, close, producer, null, Integer.MAX_VALUE));
    }

    Appended append(String slot, String body) {
        return world().await(startAppend(slot, body, false, null));
    }

    void close(String slot) {
        world().await(startAppend(slot, null, true, null));
    }

    void delete(String slot) {
        world().await(world().engine.streams().delete(address(slot)));
    }

    StreamHead head(String slot) {
        return world().await(world().engine.streams().status(address(slot))).head();
    }

    String textOf(String slot, Page page) {
        String body = new String(page.body(), UTF_8);
        return MediaTypes.isJson(contentType(slot))
                ? body.substring(1, body.length() - 1) + (page.isEmpty() ? "" : ",")
                : body;
    }

    /** Lets the agent do all that it can, then reads a slot from its start. */
    Content read(String slot) {
        return read(slot, 0);
    }

    Content read(String slot, long from) {
        world().settle();
        try (StreamReader reader = world().await(world().engine.streams().open(address(slot)))) {
            StringBuilder items = new StringBuilder();
            Page page = new Page(from, from, new byte[0], false, null, Runs.NONE);
            while (!page.upToDate()) {
                page = world().await(reader.read(page.to(), 1 << 16));
                items.append(textOf(slot, page));
            }
            return new Content(items.toString().replaceFirst(",$", "").replace('"', '\''), page.ending());
        }
    }
}
