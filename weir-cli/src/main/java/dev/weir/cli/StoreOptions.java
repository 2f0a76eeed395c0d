package dev.weir.cli;

import dev.weir.server.vault.StoreKeys;
import dev.weir.store.RocksStore;
import dev.weir.store.Store;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say where a server keeps its data. */
final class StoreOptions {
    @Option(
            names = "--data",
            paramLabel = "DIR",
            description =
                    "The data folder, which one server uses at a time. Default: weir-temp/data in the application's folder")
    private @Nullable Path data;

    @Mixin
    private final StoreKeyOptions keyOptions = new StoreKeyOptions();

    StoreKeys keys(Path tempFolder) {
        return keyOptions.keysFor(folder(tempFolder));
    }

    Path folder(Path tempFolder) {
        return data != null ? data : tempFolder.resolve("data");
    }

    Store open(Path tempFolder) {
        return RocksStore.open(folder(tempFolder));
    }
}
