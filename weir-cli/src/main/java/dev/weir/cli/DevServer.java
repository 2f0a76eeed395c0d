package dev.weir.cli;

import static java.util.Objects.requireNonNull;

import dev.weir.server.Server;
import dev.weir.server.ServerSettings;
import dev.weir.store.Store;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Serves one build after another from one open store, on the same ports. Only one thread uses it. */
final class DevServer implements AutoCloseable {
    private final ServerSettings settings;
    private final Store store;
    private Build build;
    private @Nullable Server server;

    DevServer(ServerSettings settings, Store store, Build first) throws IOException {
        this.settings = settings;
        this.store = store;
        this.build = first;
        this.server = start(first);
    }

    private Server start(Build of) throws IOException {
        return Server.start(settings.domains(of.manifest().domains().values()), store, of.application());
    }

    Build build() {
        return build;
    }

    Server server() {
        return requireNonNull(server);
    }

    /** If this throws, nothing serves until {@link #resume}. */
    void replace(Build next) throws IOException {
        int port = server().port();
        int apiPort = server().apiPort();
        stop();
        settings.port(port).apiPort(apiPort);
        Build unused = next;
        try {
            server = start(next);
            unused = build;
            build = next;
        } finally {
            unused.close();
        }
    }

    /** Serves the last build that started, unless it is still being served. */
    void resume() throws IOException {
        if (server == null) {
            server = start(build);
        }
    }

    private void stop() {
        if (server != null) {
            server.close();
            server = null;
        }
    }

    @Override
    public void close() throws IOException {
        stop();
        build.close();
    }
}
