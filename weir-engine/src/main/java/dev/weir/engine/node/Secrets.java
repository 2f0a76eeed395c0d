package dev.weir.engine.node;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Platform;
import dev.weir.engine.core.Table;
import java.util.concurrent.CompletableFuture;

/** Random keys that are made on first use and then kept in the store. */
public final class Secrets {
    private static final Codec<byte[]> CODEC = new Codec<>(Out::bytes, In::bytes);

    private final Partitions partitions;

    private final PartitionRpc.Procedure<String, byte[]> ensure;

    public Secrets(Partitions partitions, PartitionRpc rpc) {
        this.partitions = partitions;
        this.ensure = rpc.define("secret", new Codec<>(Out::text, In::text), CODEC, Owner::named, this::ensureHere);
    }

    public static byte[] newKey(Platform platform) {
        return new Out()
                .fixed(platform.randomLong())
                .fixed(platform.randomLong())
                .fixed(platform.randomLong())
                .fixed(platform.randomLong())
                .toArray();
    }

    /** Gives the 32 bytes that go by a name. */
    public CompletableFuture<byte[]> get(String name) {
        return ensure.ask(name);
    }

    private CompletableFuture<byte[]> ensureHere(String name) {
        Owner owner = Owner.named(name);
        Key key = Table.SECRETS.key(owner).toKey();
        Partition partition = partitions.of(owner).partition();
        return partition.submit(() -> {
            byte[] secret = partition.records().get(key, CODEC);
            if (secret == null) {
                partition.requireRoomLocked();
                secret = newKey(partition.platform());
                partition.records().put(key, CODEC, secret);
            }
            return secret.clone();
        });
    }
}
