package dev.weir.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.weir.client.wire.TokenFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The token that a server leaves in one of the {@link TokenFiles}. It lasts as long as the process, so one that is found
 * later, or sent to whatever has the port next, opens nothing. The process holds a lock on its file, by which others tell
 * the files of servers that were killed. Only one thread uses it.
 */
final class LocalToken implements AutoCloseable {
    private final String value = UUID.randomUUID().toString().replace("-", "");
    private final Map<String, String> variables;
    private final PrintWriter err;
    private @Nullable FileChannel held;

    @FunctionalInterface
    private interface Change {
        void makeIn(Path folder) throws IOException;
    }

    /** To be made before the server listens, or a waiting client would bring it the token of its last life and be refused. */
    LocalToken(Map<String, String> variables, PrintWriter err) {
        this.variables = variables;
        this.err = err;
        removeAbandoned();
    }

    String value() {
        return value;
    }

    /** Takes the URL that the API port listens at. Nothing is written unless loopback reaches it. */
    void publish(String apiOrigin) {
        try {
            URI url = URI.create(apiOrigin);
            InetAddress bound = InetAddress.getByName(url.getHost());
            if (bound.isAnyLocalAddress() || bound.isLoopbackAddress()) {
                String address = bound.isAnyLocalAddress()
                        ? "127.0.0.1"
                        : bound instanceof Inet4Address ? bound.getHostAddress() : "[::1]";
                String name = TokenFiles.nameOf(URI.create("http://" + address + ":" + url.getPort()))
                        .orElseThrow();
                change(folder -> write(folder.resolve(name)));
            }
        } catch (IOException | IllegalArgumentException e) {
            err.println("warning: Clients set to local will find no token (" + e
                    + "). Set XDG_STATE_HOME to a folder that can be written, here and for them.");
        }
    }

    private void write(Path file) throws IOException {
        // A temporary file is its owner's alone from the start.
        Path draft = Files.createTempFile(file.getParent(), "draft", "");
        held = FileChannel.open(draft, WRITE);
        var _ = held.lock();
        held.write(ByteBuffer.wrap((value + "\n").getBytes(US_ASCII)));
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private void removeAbandoned() {
        try {
            if (TokenFiles.folder(variables).filter(Files::isDirectory).isPresent()) {
                change(LocalToken::removeUnlocked);
            }
        } catch (IOException _) {
            // What is left opens nothing.
        }
    }

    private static void removeUnlocked(Path folder) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "[!.]*")) {
            for (Path file : files) {
                try (FileChannel channel = FileChannel.open(file, WRITE)) {
                    if (channel.tryLock() != null) {
                        Files.delete(file);
                    }
                }
            }
        }
    }

    /** One process at a time, or one could remove the file that another has just put in the place of an abandoned one. */
    private void change(Change change) throws IOException {
        Path folder = TokenFiles.folder(variables).orElseThrow(() -> new IOException("there is no home folder"));
        Files.createDirectories(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        try (FileChannel turn = FileChannel.open(folder.resolve(".lock"), CREATE, WRITE)) {
            var _ = turn.lock();
            change.makeIn(folder);
        }
    }

    @Override
    public void close() throws IOException {
        if (held != null) {
            held.close();
            removeAbandoned();
        }
    }
}
