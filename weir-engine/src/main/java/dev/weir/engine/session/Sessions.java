package dev.weir.engine.session;

import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.node.Resident;
import dev.weir.engine.node.Residents;
import dev.weir.engine.stream.Stream;
import dev.weir.engine.stream.StreamHead;
import dev.weir.protocol.streams.Ending;
import dev.weir.schema.agent.Slot;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Sessions: invocations of streaming methods that go by a name. */
public final class Sessions {
    private final Residents residents;

    /** The state of a session's slots, by the index of each. */
    public record Manifest(Map<Integer, StreamHead> slots) {}

    public Sessions(Residents residents) {
        this.residents = residents;
    }

    /** Creates the session unless it exists with the same arguments. Gives true if it was created. */
    public CompletableFuture<Boolean> ensure(SessionName name, byte[] arguments) {
        Resident resident = residents.of(name.owner());
        return resident.partition().submit(() -> {
            SessionRecord session = find(resident, name);
            if (session == null) {
                create(resident, name, arguments);
            } else if (!session.isFor(name.method(), arguments)) {
                throw new Refusal(
                        Refusal.Reason.CONFLICT,
                        "The session exists with other arguments. Repeat those, or use a new session id.");
            }
            return session == null;
        });
    }

    public CompletableFuture<Manifest> describe(SessionName name) {
        Resident resident = residents.of(name.owner());
        return resident.partition().submit(() -> {
            Map<Integer, StreamHead> slots = new LinkedHashMap<>();
            for (Stream stream : streamsOf(resident, name.owner(), require(resident, name))) {
                slots.put(stream.id().ref().index(), stream.head());
            }
            return new Manifest(slots);
        });
    }

    /** Cancels the session's open streams. Its method body is not interrupted, but finds its inputs cancelled. */
    public CompletableFuture<Boolean> cancel(SessionName name) {
        Resident resident = residents.of(name.owner());
        return resident.partition().submit(() -> {
            List<Stream> open = streamsOf(resident, name.owner(), require(resident, name)).stream()
                    .filter(Stream::isOpen)
                    .toList();
            resident.partition().requireRoomLocked();
            open.forEach(stream -> stream.end(Ending.CANCELLED));
            open.forEach(resident.agents()::streamChanged);
            return true;
        });
    }

    private static List<Stream> streamsOf(Resident resident, Owner owner, SessionRecord session) {
        return session.slots().stream()
                .map(index -> resident.streams().get(session.stream(owner, index)))
                .toList();
    }

    static @Nullable SessionRecord find(Resident resident, SessionName name) {
        return resident.partition().records().get(name.key(), SessionRecord.CODEC);
    }

    static SessionRecord require(Resident resident, SessionName name) {
        SessionRecord session = find(resident, name);
        if (session == null) {
            throw new Refusal(
                    Refusal.Reason.NOT_FOUND,
                    "There is no session " + name.id() + ". Create it first, with a PUT to its URL.");
        }
        return session;
    }

    static SessionRecord create(Resident resident, SessionName name, byte[] arguments) {
        long invocation = Invocations.acceptLocked(resident, name.agent(), name.method(), arguments);
        SessionRecord session = new SessionRecord(
                invocation,
                SessionRecord.digest(name.method(), arguments),
                name.method().slots().stream().map(Slot::index).toList());
        resident.partition().records().put(name.key(), SessionRecord.CODEC, session);
        return session;
    }
}
