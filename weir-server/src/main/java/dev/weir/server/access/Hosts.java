package dev.weir.server.access;

import dev.weir.server.routes.RequestException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * The host names that a server answers to. Any site can point its own name at loopback, and a browser then lets its pages
 * use what listens there, so a server on loopback answers only to names that it knows. Thread-safe.
 */
public final class Hosts {
    private static final Pattern ALLOWED =
            Pattern.compile("(?i)\\*|(\\*\\.)?[a-z0-9_-]+(\\.[a-z0-9_-]+)*\\.?|\\[[0-9a-f:.]+]");
    private static final Pattern ADDRESS = Pattern.compile("[0-9.]+|.*:.*");

    private final String own;
    private final boolean answersToAll;
    private final List<String> allowed;
    private final Predicate<String> domains;

    /**
     * @param own what the server listens on
     * @param allowed what {@link #checked} has returned
     * @param domains tells whether a name in lower case is a deployment's
     */
    public Hosts(String own, List<String> allowed, Predicate<String> domains) {
        this.own = canonical(own);
        this.answersToAll = !resolvesToLoopback(own);
        this.allowed = allowed;
        this.domains = domains;
    }

    private static boolean resolvesToLoopback(String host) {
        try {
            return InetAddress.getByName(host).isLoopbackAddress();
        } catch (UnknownHostException _) {
            // Listening will fail, and say so.
            return true;
        }
    }

    /** Takes host names, of which {@code *.example.com} stands for all below it, and {@code *} for all. */
    public static List<String> checked(List<String> names) {
        for (String name : names) {
            if (!ALLOWED.matcher(name).matches()) {
                throw new IllegalArgumentException("The allowed host '" + name + "' is not a host name. Write one like"
                        + " api.example.com or *.example.com, without a scheme or a port.");
            }
        }
        return names.stream().map(Hosts::canonical).toList();
    }

    /** Takes a host without its port. */
    public boolean answersTo(String host) {
        if (answersToAll) {
            return true;
        }
        String name = canonical(host);
        return name.equals(own)
                || isLoopback(name)
                || domains.test(name)
                || allowed.stream()
                        .anyMatch(each -> each.startsWith("*") ? name.endsWith(each.substring(1)) : name.equals(each));
    }

    /** Asks no name server, whose answers are what cannot be trusted. */
    public static boolean isLoopback(String host) {
        String name = canonical(host);
        try {
            return name.equals("localhost")
                    || name.endsWith(".localhost")
                    || (ADDRESS.matcher(name).matches()
                            && InetAddress.ofLiteral(name).isLoopbackAddress());
        } catch (IllegalArgumentException _) {
            return false;
        }
    }

    private static String canonical(String host) {
        return (host.endsWith(".") ? host.substring(0, host.length() - 1) : host).toLowerCase(Locale.ROOT);
    }

    public static RequestException refusal() {
        return Denials.forbidden("This server listens on loopback, and does not answer to the request's Host. Use"
                + " localhost, make the name a deployment's domain in weir.yaml, or allow it with --allow-host"
                + " (allowedHosts when Weir is embedded).");
    }
}
