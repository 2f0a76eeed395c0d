package dev.weir.cluster.postgres;

import dev.weir.cluster.LocalPostgres;
import dev.weir.store.Store;
import dev.weir.store.StoreContract;
import java.io.IOException;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

class PostgresContractTest extends StoreContract {
    private static final Set<Integer> ALL = IntStream.range(0, 256).boxed().collect(Collectors.toSet());
    private static final UUID NODE = UUID.randomUUID();

    private static LocalPostgres server;
    private static String url;

    @BeforeContainer
    static void start() throws IOException {
        server = FencingTest.onFreePort();
        url = server.newDatabase();
        Migrations.apply(new StoreUrl(url, null));
        try (Registry registry = new Registry(new StoreUrl(url, null))) {
            registry.add(NODE, NodeAddress.ALONE, NodeState.ALONE);
        }
    }

    @AfterContainer
    static void stop() {
        if (server != null) {
            server.close();
        }
    }

    @Override
    protected Store openEmpty() {
        LocalPostgres.sql(url, "DELETE FROM weir_entries; DELETE FROM weir_deletions");
        return reopen(null);
    }

    @Override
    protected Store reopen(Store closed) {
        PostgresStore store = PostgresStore.open(new StoreUrl(url, null));
        store.claim(NODE, ALL);
        return store;
    }
}
