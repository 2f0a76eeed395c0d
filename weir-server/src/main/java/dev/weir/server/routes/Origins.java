package dev.weir.server.routes;

import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The origins that CORS may be configured with. They are compared as text, so only a browser's spelling will do. */
public final class Origins {
    /** Stands for every origin. */
    public static final String ANY = "*";

    private static final Pattern ORIGIN =
            Pattern.compile("[a-z][a-z0-9+.-]*://([a-z0-9._-]+|\\[[0-9a-f:]+])(:[1-9][0-9]{0,4})?");
    private static final Pattern DEFAULT_PORT = Pattern.compile("http://.*:80|https://.*:443");

    private Origins() {}

    /**
     * Whether an origin is that of a host with its optional port. A request that came without TLS may have had it up to a
     * proxy, so then both schemes count.
     */
    public static boolean isAt(String origin, String authority, boolean secure) {
        return origin.equalsIgnoreCase("https://" + without(":443", authority))
                || (!secure && origin.equalsIgnoreCase("http://" + without(":80", authority)));
    }

    private static String without(String port, String authority) {
        return authority.endsWith(port) ? authority.substring(0, authority.length() - port.length()) : authority;
    }

    /** Throws what {@code refusal} makes of the problem and its fix, if an origin could never match. */
    public static void check(List<String> origins, Function<String, ? extends RuntimeException> refusal) {
        for (String origin : origins) {
            if (!origin.equals(ANY)
                    && (!ORIGIN.matcher(origin).matches()
                            || DEFAULT_PORT.matcher(origin).matches())) {
                throw refusal.apply("the CORS origin '" + origin + "' is not one that a browser sends; write * or an"
                        + " origin such as https://app.example.com, in lower case and without a path, a wildcard or"
                        + " the scheme's default port");
            }
        }
    }
}
