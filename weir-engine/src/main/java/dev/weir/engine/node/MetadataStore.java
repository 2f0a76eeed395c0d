package dev.weir.engine.node;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Table;
import dev.weir.store.Store;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Named values that belong to no agent, such as deployed code. They share a partition, so several can change at once. */
public final class MetadataStore {
    private static final Owner HOME = Owner.named("shelf");
    private static final Key VERSION = Table.METADATA.key(HOME).toKey();

    private final Partitions partitions;
    private final PartitionRpc.Procedure<Change, Boolean> change;
    private final PartitionRpc.Procedure<Key, Boolean> erase;

    private record Value(String name, byte[] bytes) {}

    /** @param follows the version that has to be the present one, if the change is to make a new one */
    private record Change(@Nullable Long follows, List<Value> values) {
        static final Codec<Change> CODEC = new Codec<>(
                (out, change) -> out.optional(change.follows, Out::number)
                        .list(change.values, (o, value) -> o.text(value.name).bytes(value.bytes)),
                in -> new Change(in.optional(In::number), in.list(i -> new Value(i.text(), i.bytes()))));
    }

    public MetadataStore(Partitions partitions, PartitionRpc rpc) {
        this.partitions = partitions;
        this.change = rpc.define("shelve", Change.CODEC, Codec.FLAG, _ -> HOME, this::apply);
        this.erase = rpc.define(
                "erase-record",
                new Codec<>((out, key) -> out.bytes(key.bytes()), in -> new Key(in.bytes())),
                Codec.FLAG,
                Key::owner,
                this::eraseHere);
    }

    /** Blocks, and needs no running engine. */
    public static byte @Nullable [] get(Store store, String name) {
        return store.get(keyOf(name));
    }

    /** Stores a value unless the name has one. Of several nodes the first wins. Blocks, and precedes the engine's start. */
    public static void putIfAbsent(Store store, String name, byte[] value) {
        store.putIfAbsent(keyOf(name), value);
    }

    /** Returns how often something has been published. Blocks. */
    public static long version(Store store) {
        byte[] stored = store.get(VERSION.bytes());
        return stored == null ? 0 : Codec.NUMBER.decode(stored);
    }

    /** Stores a value that nothing refers to yet. */
    public CompletableFuture<Boolean> put(String name, byte[] value) {
        return change.ask(new Change(null, List.of(new Value(name, value))));
    }

    /** Stores values as the next version, all or none. Gives false if the present version is another. */
    public CompletableFuture<Boolean> publish(long present, Map<String, byte[]> values) {
        return change.ask(new Change(
                present,
                values.entrySet().stream()
                        .map(each -> new Value(each.getKey(), each.getValue()))
                        .toList()));
    }

    /** Removes a record of the server's own that format 1 kept in another partition. */
    public CompletableFuture<Boolean> erase(Key record) {
        return erase.ask(record);
    }

    private CompletableFuture<Boolean> eraseHere(Key record) {
        Partition partition = partitions.of(record.owner()).partition();
        return partition.submit(() -> {
            partition.requireRoomLocked();
            partition.records().delete(record);
            return true;
        });
    }

    private CompletableFuture<Boolean> apply(Change wanted) {
        Partition partition = partitions.of(HOME).partition();
        return partition.submit(() -> {
            partition.requireRoomLocked();
            Long follows = wanted.follows();
            if (follows != null) {
                if (!follows.equals(
                        Objects.requireNonNullElse(partition.records().get(VERSION, Codec.NUMBER), 0L))) {
                    return false;
                }
                partition.records().put(VERSION, Codec.NUMBER, follows + 1);
            }
            for (Value value : wanted.values()) {
                partition.writeLocked(value.bytes().length, batch -> batch.put(keyOf(value.name()), value.bytes()));
            }
            return true;
        });
    }

    private static byte[] keyOf(String name) {
        Owner bits = Owner.named(name);
        return Table.METADATA
                .key(HOME.sibling(bits.high(), bits.low()))
                .oneByte(0)
                .toArray();
    }
}
