package dev.weir.engine.session;

import dev.weir.engine.node.Resident;
import dev.weir.engine.node.Residents;
import dev.weir.engine.stream.Append;
import dev.weir.engine.stream.AppendRules;
import dev.weir.engine.stream.Appended;
import dev.weir.engine.stream.Stream;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.stream.StreamReader;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** Reads and writes of any stream that has a URL. */
public final class StreamAccess {
    private final Residents residents;

    /** What a HEAD request learns. */
    public record Status(String identity, String contentType, StreamHead head) {}

    public StreamAccess(Residents residents) {
        this.residents = residents;
    }

    public CompletableFuture<Appended> append(Address address, Append append) {
        return at(address, (resident, located) -> {
            Appended appended =
                    AppendRules.applyLocked(resident.partition(), located.stream(), located.contentType(), append);
            if (appended.outcome() == Appended.Outcome.STORED) {
                address.changed(resident, located.stream());
            }
            return appended;
        });
    }

    public CompletableFuture<Status> status(Address address) {
        return at(address, (_, located) -> {
            Stream stream = located.stream();
            return new Status(stream.id().toString(), located.contentType(), stream.head());
        });
    }

    /** Opens a reader for a request that does not wait. */
    public CompletableFuture<StreamReader> open(Address address) {
        return at(
                address,
                (resident, located) ->
                        StreamReader.openLocked(resident.partition(), located.stream(), located.contentType()));
    }

    /** Opens a reader that follows the stream, unless it has {@code readersMax} of those. */
    public CompletableFuture<StreamReader> openLive(Address address, int readersMax) {
        return at(
                address,
                (resident, located) -> StreamReader.openLiveLocked(
                        resident.partition(), located.stream(), located.contentType(), readersMax));
    }

    public CompletableFuture<Boolean> delete(Address address) {
        return at(address, (resident, located) -> {
            resident.partition().requireRoomLocked();
            Stream stream = located.stream();
            boolean wasOpen = stream.isOpen();
            stream.delete();
            if (wasOpen) {
                address.changed(resident, stream);
            }
            return true;
        });
    }

    private <T> CompletableFuture<T> at(Address address, BiFunction<Resident, Address.Located, T> operation) {
        Resident resident = residents.of(address.home());
        return resident.partition().submit(() -> operation.apply(resident, address.locate(resident)));
    }
}
