package dev.weir.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

class RocksStoreTest extends StoreContract {
    private Path folder;

    @Override
    protected Store openEmpty() throws IOException {
        folder = Files.createTempDirectory("weir-store-test");
        return RocksStore.open(folder);
    }

    @Override
    protected Store reopen(Store closed) {
        return RocksStore.open(folder);
    }

    @Override
    protected void discard() throws IOException {
        Folders.delete(folder);
    }
}
