package dev.weir.server.vault;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Key;
import dev.weir.engine.node.MetadataStore;
import dev.weir.store.Store;
import dev.weir.store.StoreException;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a start does to a vault once the engine takes writes: it seals it with a new key, and removes the copies that are
 * in clear or sealed with an earlier one. The vault says so until they are gone, so the next start finishes it.
 */
public final class Cleanup {
    private static final Logger LOG = LoggerFactory.getLogger(Cleanup.class);

    private final Vault vault;
    private final Store store;
    private final MetadataStore metadata;
    private final Requests requests;

    /** Waits for the answer to a request, which it may repeat. */
    @FunctionalInterface
    public interface Requests {
        boolean await(Supplier<CompletableFuture<Boolean>> request) throws IOException;
    }

    public Cleanup(Vault vault, MetadataStore metadata, Requests requests) {
        this.vault = vault;
        this.store = vault.store();
        this.metadata = metadata;
        this.requests = requests;
    }

    /**
     * Blocks.
     *
     * @param ownsFiles false for a database
     */
    public void run(boolean ownsFiles) throws IOException {
        Vault.Opened found = vault.read();
        StoreKey wanted = vault.wanted(found.key());
        if (wanted.id().equals(found.key().id()) && !found.contents().leftovers()) {
            return;
        }
        try {
            store(wanted, true);
            for (Key record : Format1Secrets.records(store)) {
                requests.await(() -> metadata.erase(record));
            }
            if (ownsFiles) {
                LOG.info(
                        "Secrets are now sealed with the store key {}. Rewriting the files that had them", wanted.id());
                store.purge();
            } else {
                LOG.warn(
                        "Secrets are now sealed with the store key {}. PostgreSQL's files have the earlier rows until you"
                                + " run VACUUM FULL weir_entries",
                        wanted.id());
            }
            store(wanted, false);
        } catch (StoreException | CompletionException e) {
            // A full disk still serves reads.
            LOG.warn(
                    "The store still has secrets in clear or under its earlier key, so keep that key. The next start tries again. {}",
                    (e instanceof CompletionException ? requireNonNull(e.getCause()) : e).getMessage());
        }
    }

    /** Tries again if another node has published meanwhile. */
    private void store(StoreKey key, boolean leftovers) throws IOException {
        boolean published = false;
        while (!published) {
            Vault.Opened now = vault.read();
            Map<String, byte[]> values = new HashMap<>(Format1Secrets.cleansed(store));
            values.putAll(Map.ofEntries(
                    Vault.sealed(now.generation(), key, now.contents().withLeftovers(leftovers))));
            published = requests.await(() -> metadata.publish(now.version(), values));
        }
    }
}
