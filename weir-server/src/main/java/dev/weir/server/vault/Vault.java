package dev.weir.server.vault;

import dev.weir.engine.node.MetadataStore;
import dev.weir.store.Store;
import dev.weir.store.StoreException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All secrets and signing keys of a store, as one sealed value of its metadata. So a change is published together with a
 * deploy, and leaves no earlier value behind. Going on without a lost key starts a new <em>generation</em> of that value
 * beside the old one, which nothing overwrites. Thread-safe, and every method blocks.
 */
public final class Vault {
    private static final Logger LOG = LoggerFactory.getLogger(Vault.class);

    private final Store store;
    private final StoreKeys source;
    private volatile List<StoreKey> keys;

    /** @param version that of the metadata, which a change of these contents has to follow */
    record Opened(long version, int generation, StoreKey key, Contents contents) {
        Map.Entry<String, byte[]> toStored(Contents changed) {
            return sealed(generation, key, changed);
        }
    }

    private Vault(Store store, StoreKeys source) {
        this.store = store;
        this.source = source;
        this.keys = source.read();
    }

    /**
     * Opens the store's vault, or makes it. Of several nodes the first makes it, and so decides the key. It precedes the
     * engine's start, and a {@link Cleanup} follows that.
     *
     * @throws StoreException if the key is missing or another one; the store is left as it was
     */
    public static Vault open(Store store, StoreKeys source) {
        Vault vault = new Vault(store, source);
        List<byte[]> generations = vault.generations();
        if (generations.isEmpty()) {
            vault.add(0, Format1Secrets.read(store));
        } else if (vault.keyOf(generations.getLast()) == null && source.isLost(StoreKey.idOf(generations.getLast()))) {
            vault.add(generations.size(), vault.salvage(generations));
            LOG.warn(
                    "Going on without the store key {}. Deploy every application that has secrets again. Session tokens"
                            + " and cursors from before are refused, and a random admin token has changed",
                    StoreKey.idOf(generations.getLast()));
        }
        var _ = vault.requireKeyOf(vault.generations().getLast());
        source.warning().ifPresent(LOG::warn);
        return vault;
    }

    /** Tells whether a store has something to be sealed or removed, even if its server uses no secret. */
    public static boolean hasClearValues(Store store) {
        return !Format1Secrets.records(store).isEmpty()
                || !Format1Secrets.cleansed(store).isEmpty();
    }

    private static String nameOf(int generation) {
        return "vault/" + generation;
    }

    static Map.Entry<String, byte[]> sealed(int generation, StoreKey key, Contents contents) {
        return Map.entry(nameOf(generation), key.seal(Contents.CODEC.encode(contents)));
    }

    private List<byte[]> generations() {
        List<byte[]> all = new ArrayList<>();
        for (byte[] next; (next = MetadataStore.get(store, nameOf(all.size()))) != null; ) {
            all.add(next);
        }
        return all;
    }

    private void add(int generation, Contents contents) {
        if (keys.isEmpty()) {
            keys = source.create();
        }
        Map.Entry<String, byte[]> stored = sealed(generation, keys.getFirst(), contents);
        MetadataStore.putIfAbsent(store, stored.getKey(), stored.getValue());
    }

    /** A key that was given up may have come back. */
    private Contents salvage(List<byte[]> generations) {
        for (byte[] sealed : generations.reversed()) {
            StoreKey key = keyOf(sealed);
            if (key != null) {
                return Contents.CODEC.decode(key.open(sealed));
            }
        }
        return Format1Secrets.read(store);
    }

    private @Nullable StoreKey keyOf(byte[] sealed) {
        String id = StoreKey.idOf(sealed);
        return keys.stream().filter(key -> key.id().equals(id)).findFirst().orElse(null);
    }

    Opened read() {
        // Read first, so that the contents are at least as new.
        long version = MetadataStore.version(store);
        List<byte[]> generations = generations();
        byte[] sealed = generations.getLast();
        if (keyOf(sealed) == null) {
            // Another node may have changed the key, which the file then has too.
            keys = source.read();
        }
        StoreKey key = requireKeyOf(sealed);
        return new Opened(version, generations.size() - 1, key, Contents.CODEC.decode(key.open(sealed)));
    }

    private StoreKey requireKeyOf(byte[] sealed) {
        StoreKey key = keyOf(sealed);
        if (key != null) {
            return key;
        }
        String id = StoreKey.idOf(sealed);
        String found = keys.isEmpty()
                ? " does not exist"
                : " has only " + keys.stream().map(StoreKey::id).collect(Collectors.joining(", "));
        throw new StoreException("The store's secrets and signing keys are sealed with the store key " + id + ", but "
                + source + found + ". Nothing was changed. Give that key with " + StoreKeys.WAYS
                + ". Unless the store's first server was given one, it is in ~/.local/state/weir/store-key on that machine."
                + " If it is lost for good, start once with --lost-store-key " + id + " (embedded: lostStoreKey):"
                + " agents and streams are kept, and secrets have to be deployed again.");
    }

    Store store() {
        return store;
    }

    /** Returns the key that the store should be sealed with, given the one that it is. */
    StoreKey wanted(StoreKey present) {
        return source.areChosen() ? keys.getFirst() : present;
    }

    public String adminToken() {
        return HexFormat.of().formatHex(read().contents().adminToken());
    }

    public byte[] sessionKey() {
        return read().contents().sessionKey();
    }

    public String peerSecret() {
        return HexFormat.of().formatHex(read().contents().peerSecret());
    }

    /** Returns the secrets of each application and environment, by their dotted paths. */
    public Map<String, SortedMap<String, String>> secrets() {
        return read().contents().secrets();
    }

    /** Returns the metadata to publish so that one application and environment has these secrets. */
    public Map.Entry<String, byte[]> withSecrets(String place, SortedMap<String, String> latest) {
        Opened now = read();
        return now.toStored(now.contents().withSecrets(place, latest));
    }

    /** Says which key seals the store, and where it is. */
    public String describeKey() {
        return read().key().id() + ", in " + source;
    }
}
