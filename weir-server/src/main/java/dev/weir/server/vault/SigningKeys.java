package dev.weir.server.vault;

import dev.weir.engine.core.Refusal;
import dev.weir.engine.node.MetadataStore;
import dev.weir.protocol.session.Keyring;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The {@link Keyring} in a vault. Every method blocks. */
public final class SigningKeys {
    private static final int KEYS_MAX = 64;

    private final Vault vault;
    private final MetadataStore metadata;

    public SigningKeys(Vault vault, MetadataStore metadata) {
        this.vault = vault;
        this.metadata = metadata;
    }

    public Keyring stored() {
        return vault.read().contents().signingKeys();
    }

    /** Adds a key, which signs from now on. */
    public Keyring rotate() {
        return update(keys -> {
            if (keys.size() >= KEYS_MAX) {
                throw new Refusal(
                        Refusal.Reason.CONFLICT, "There are " + KEYS_MAX + " signing keys. Retire an old one first.");
            }
            keys.put(keys.lastKey() + 1, StoreKey.randomBytes());
        });
    }

    /** Forgets a key, so that what it signed is refused. */
    public Keyring retire(int id) {
        return update(keys -> {
            if (id == keys.lastKey()) {
                throw new Refusal(Refusal.Reason.CONFLICT, "Key " + id + " is the one that signs. Rotate first.");
            }
            if (keys.remove(id) == null) {
                throw new Refusal(Refusal.Reason.NOT_FOUND, "There is no signing key " + id + ".");
            }
        });
    }

    private Keyring update(Consumer<NavigableMap<Integer, byte[]>> change) {
        while (true) {
            Vault.Opened now = vault.read();
            Keyring stored = now.contents().signingKeys();
            Keyring ring = new Keyring(stored.streamKey(), new TreeMap<>(stored.keys()));
            change.accept(ring.keys());
            if (metadata.publish(
                            now.version(),
                            Map.ofEntries(now.toStored(now.contents().withSigningKeys(ring))))
                    .join()) {
                return ring;
            }
        }
    }
}
