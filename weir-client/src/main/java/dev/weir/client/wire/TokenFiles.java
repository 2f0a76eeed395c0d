package dev.weir.client.wire;

import java.net.URI;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Where a server on loopback leaves a token for the programs of its user. The file is named by the server's address and
 * port, so a token goes to no other. The runtimes in TypeScript, Rust and MoonBit have the same rules.
 */
public final class TokenFiles {
    private static final Pattern NAME = Pattern.compile("(.*\\.)?localhost");
    private static final Pattern ADDRESS = Pattern.compile("127(\\.\\d{1,3}){3}|\\[::1]");

    private TokenFiles() {}

    /** Returns the folder of the user's state, unless there is no home folder. */
    public static Optional<Path> stateFolder(Map<String, String> variables) {
        return folderIn(variables, "XDG_STATE_HOME")
                .or(() -> folderIn(variables, "HOME").map(home -> home.resolve(".local/state")))
                .map(state -> state.resolve("weir"));
    }

    private static Optional<Path> folderIn(Map<String, String> variables, String name) {
        return Optional.ofNullable(variables.get(name))
                .filter(value -> !value.isBlank())
                .map(Path::of);
    }

    /** Returns the folder of the files, unless there is no home folder. */
    public static Optional<Path> folder(Map<String, String> variables) {
        return stateFolder(variables).map(state -> state.resolve("tokens"));
    }

    /** Returns the name of a server's file, if it is on loopback. */
    public static Optional<String> nameOf(URI url) {
        int port = url.getPort() >= 0 ? url.getPort() : isSecure(url) ? 443 : 80;
        return addressOf(url).map(address -> address + "-" + port);
    }

    /** Another user could listen on the other address of localhost, which only a certificate would show. */
    static URI pinned(URI url) {
        return isSecure(url)
                ? url
                : URI.create("http://" + addressOf(url).orElseThrow() + (url.getPort() < 0 ? "" : ":" + url.getPort())
                        + url.getRawPath());
    }

    private static Optional<String> addressOf(URI url) {
        String host = String.valueOf(url.getHost()).toLowerCase(Locale.ROOT);
        return NAME.matcher(host).matches()
                ? Optional.of("127.0.0.1")
                : Optional.of(host).filter(ADDRESS.asMatchPredicate());
    }

    private static boolean isSecure(URI url) {
        return "https".equalsIgnoreCase(url.getScheme());
    }
}
