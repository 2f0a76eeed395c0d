package dev.weir.engine.attachment;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.core.Table;
import dev.weir.engine.node.PartitionRpc;
import dev.weir.engine.node.Partitions;
import dev.weir.engine.node.Secrets;
import dev.weir.protocol.session.Keyring;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The stored {@link Keyring}, which is made on first use. */
public final class SigningKeys {
    private static final int KEYS_MAX = 64;
    private static final Owner OWNER = Owner.named("signing-keys");
    private static final Key KEY = Table.SIGNING_KEYS.key(OWNER).toKey();
    private static final Codec<Keyring> CODEC = new Codec<>(
            (out, ring) -> out.bytes(ring.streamKey())
                    .list(
                            List.copyOf(ring.keys().entrySet()),
                            (o, key) -> o.number(key.getKey()).bytes(key.getValue())),
            in -> {
                Keyring ring = new Keyring(in.bytes(), new TreeMap<>());
                for (int left = in.count(); left > 0; left--) {
                    ring.keys().put((int) in.number(), in.bytes());
                }
                return ring;
            });

    private final Partitions partitions;

    private final PartitionRpc.Procedure<Boolean, Keyring> ensure;

    public SigningKeys(Partitions partitions, PartitionRpc rpc) {
        this.partitions = partitions;
        this.ensure = rpc.define("signing-keys", Codec.MARK, CODEC, _ -> OWNER, _ -> update(_ -> {}));
    }

    public CompletableFuture<Keyring> get() {
        return ensure.ask(true);
    }

    /** Returns the ring as the store has it now, which is some time after {@link #get}. Blocks. */
    public Keyring stored() {
        return CODEC.decode(requireNonNull(partitions.store().get(KEY.bytes())));
    }

    /** Adds a key, which signs from now on. */
    public CompletableFuture<Keyring> rotate() {
        return update(keys -> {
            if (keys.size() >= KEYS_MAX) {
                throw new Refusal(
                        Refusal.Reason.CONFLICT, "There are " + KEYS_MAX + " signing keys. Retire an old one first.");
            }
            keys.put(keys.lastKey() + 1, newKey());
        });
    }

    /** Forgets a key, so that what it signed is refused. */
    public CompletableFuture<Keyring> retire(int id) {
        return update(keys -> {
            if (id == keys.lastKey()) {
                throw new Refusal(Refusal.Reason.CONFLICT, "Key " + id + " is the one that signs. Rotate first.");
            }
            if (keys.remove(id) == null) {
                throw new Refusal(Refusal.Reason.NOT_FOUND, "There is no signing key " + id + ".");
            }
        });
    }

    private CompletableFuture<Keyring> update(Consumer<NavigableMap<Integer, byte[]>> change) {
        Partition partition = partitions.of(OWNER).partition();
        return partition.submit(() -> {
            Keyring stored = partition.records().get(KEY, CODEC);
            Keyring ring = stored == null
                    ? new Keyring(newKey(), new TreeMap<>(Map.of(1, newKey())))
                    : new Keyring(stored.streamKey(), new TreeMap<>(stored.keys()));
            change.accept(ring.keys());
            if (stored == null || !stored.keys().keySet().equals(ring.keys().keySet())) {
                partition.requireRoomLocked();
                partition.records().put(KEY, CODEC, ring);
            }
            return ring;
        });
    }

    private byte[] newKey() {
        return Secrets.newKey(partitions.platform());
    }
}
