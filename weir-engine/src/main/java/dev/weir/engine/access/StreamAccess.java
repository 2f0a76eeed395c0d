package dev.weir.engine.access;

import dev.weir.engine.core.Partition;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.node.Partitions;
import dev.weir.engine.stream.Append;
import dev.weir.engine.stream.AppendRules;
import dev.weir.engine.stream.Appended;
import dev.weir.engine.stream.StreamReader;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** Reads and writes of any stream that has a URL. */
public final class StreamAccess {
    private final Partitions partitions;

    public StreamAccess(Partitions partitions) {
        this.partitions = partitions;
    }

    public CompletableFuture<Appended> append(Address address, Append append) {
        return at(address, (partition, located) -> {
            // A writer that is told to wait is there all the same.
            located.used();
            located.requireRoom();
            Appended appended = AppendRules.applyLocked(partition, located.stream(), located.contentType(), append);
            if (appended.outcome() == Appended.Outcome.STORED) {
                located.changed();
            }
            return appended;
        });
    }

    public CompletableFuture<StreamStatus> status(Address address) {
        return at(address, (_, located) -> StreamStatus.of(located, false));
    }

    /** Opens a reader for a request that does not wait. */
    public CompletableFuture<StreamReader> open(Address address) {
        return at(address, (partition, located) -> {
            located.used();
            return StreamReader.openLocked(partition, located.stream(), located.contentType());
        });
    }

    /** Opens a reader that follows the stream, unless it has {@code readersMax} of those. It keeps a TTL from running out. */
    public CompletableFuture<StreamReader> openLive(Address address, int readersMax) {
        LoadedPartition loaded = partitions.of(address.home());
        return loaded.partition().submit(() -> {
            Address.Located located = address.locate(loaded);
            StreamReader reader = StreamReader.openLiveLocked(
                    loaded.partition(), located.stream(), located.contentType(), readersMax);
            LiveReaders.arrivedLocked(loaded, address, located);
            return reader;
        });
    }

    public CompletableFuture<Boolean> delete(Address address) {
        return at(address, (partition, located) -> {
            partition.requireRoomLocked();
            located.delete();
            return true;
        });
    }

    private <T> CompletableFuture<T> at(Address address, BiFunction<Partition, Address.Located, T> operation) {
        LoadedPartition loaded = partitions.of(address.home());
        return loaded.partition().submit(() -> operation.apply(loaded.partition(), address.locate(loaded)));
    }
}
