package dev.weir.cli;

import dev.weir.server.vault.StoreKeys;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what seals a store's secrets. The key itself is in none, since other users can see arguments. */
final class StoreKeyOptions {
    @Option(
            names = "--store-key-file",
            paramLabel = "FILE",
            description =
                    "The key that seals secrets and signing keys. Default: WEIR_STORE_KEY, the file WEIR_STORE_KEY_FILE,"
                            + " or ~/.local/state/weir/store-key, which is made on first use")
    private @Nullable Path file;

    @Option(
            names = "--lost-store-key",
            paramLabel = "ID",
            description = "Goes on without the secrets and signing keys that the key of this id has sealed.")
    private @Nullable String lostId;

    /** @param dataFolder null for a database */
    StoreKeys keysFor(@Nullable Path dataFolder) {
        return (file != null ? StoreKeys.in(file) : StoreKeys.from(System.getenv()))
                .forFolder(dataFolder)
                .withLost(lostId);
    }
}
