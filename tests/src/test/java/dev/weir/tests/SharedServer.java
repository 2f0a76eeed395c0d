package dev.weir.tests;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * One server for each application, which lasts for the whole run. Tests keep apart by the names of their agents. Its
 * long-polls outlast any test, so one that is answered was woken.
 */
final class SharedServer implements BeforeAllCallback {
    private final Path application;
    private Weir weir;

    private record Running(Weir weir, Path folder) implements AutoCloseable {
        @Override
        public void close() throws IOException {
            weir.close();
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    private SharedServer(Path application) {
        this.application = application;
    }

    static SharedServer showcase() {
        return new SharedServer(Weir.SHOWCASE);
    }

    static SharedServer bindings() {
        return new SharedServer(Weir.app("bindings"));
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        weir = context.getRoot()
                .getStore(ExtensionContext.Namespace.create(SharedServer.class))
                .getOrComputeIfAbsent(application, _ -> start(), Running.class)
                .weir();
    }

    private Running start() {
        try {
            Path folder = Files.createTempDirectory("weir-shared");
            return new Running(new Weir(folder, application, "--long-poll-timeout", "1h").start(), folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Weir weir() {
        return weir;
    }

    Request request(String method, String path) {
        return weir.request(method, path);
    }

    Reply send(String method, String path) {
        return request(method, path).send();
    }

    Reply get(String path) {
        return weir.get(path);
    }

    Reply append(String path, String json) {
        return weir.append(path, json);
    }

    /** Appends and closes in one request, which has to succeed. */
    Reply finish(String path, String json) {
        return request("POST", path).json(json).closing().send().expect(204);
    }

    /** Waits for a stream to end, and reads it from its start. */
    Reply ended(String path) {
        Await.until(() -> send("HEAD", path).expect(200).closed());
        return get(path).expect(200);
    }
}
