package dev.weir.client.wire;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;

/** A server's API port, with the bearer token for it. The URL may have a path, as behind a proxy. */
public record Endpoint(URI url, Token token) {
    /** Where a token comes from. */
    public sealed interface Token {
        String read() throws IOException;
    }

    private record Given(String text) implements Token {
        @Override
        public String read() {
            return text;
        }

        @Override
        public String toString() {
            return "a given token";
        }
    }

    /** One of the {@link TokenFiles}. It is read for each request, since every start of its server writes a new token. */
    record InFile(Path file) implements Token {
        @Override
        public String read() throws IOException {
            try {
                return checked(Files.readString(file));
            } catch (IOException | IllegalArgumentException e) {
                throw new IOException("No local server has left its token in " + file + ". Start 'weir dev' as this"
                        + " user and with the same XDG_STATE_HOME, or name a custom server with its token");
            }
        }
    }

    public Endpoint {
        requireServer(url);
    }

    public Endpoint(URI url, String token) {
        this(url, new Given(checked(token)));
    }

    /** Returns the URL, if it can be a server's. */
    public static URI requireServer(URI url) {
        boolean web = "http".equalsIgnoreCase(url.getScheme()) || "https".equalsIgnoreCase(url.getScheme());
        if (!web
                || url.getHost() == null
                || url.getRawUserInfo() != null
                || url.getRawQuery() != null
                || url.getRawFragment() != null) {
            throw new IllegalArgumentException("A server's URL looks like https://host:9881: it has the scheme http or"
                    + " https and a host, and no user, query or fragment");
        }
        return url;
    }

    private static String checked(String text) {
        String token = text.replace("\uFEFF", "").strip();
        // The JDK would refuse such a header too, but quotes it in its message.
        if (token.isEmpty() || !token.chars().allMatch(c -> c > ' ' && c < 0x7f)) {
            throw new IllegalArgumentException("A token is one word of visible ASCII characters, and this one is not");
        }
        return token;
    }

    URI resolve(String path) {
        URI base = token instanceof InFile ? TokenFiles.pinned(url) : url;
        return URI.create(base.toString().replaceFirst("/+$", "") + path);
    }

    String authorization() throws IOException {
        return "Bearer " + token.read();
    }

    @Override
    public String toString() {
        return url.toString();
    }
}
