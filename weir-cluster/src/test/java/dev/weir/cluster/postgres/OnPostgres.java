package dev.weir.cluster.postgres;

import dev.weir.cluster.LocalPostgres;
import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** Tests that have a PostgreSQL server to their class. */
abstract class OnPostgres {
    static LocalPostgres server;

    @BeforeAll
    static void startServer() throws IOException {
        server = FencingTest.onFreePort();
    }

    @AfterAll
    static void stopServer() {
        if (server != null) {
            server.close();
        }
    }
}
