package dev.weir.cluster.postgres;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.postgresql.PGProperty;
import org.postgresql.ssl.DefaultJavaSSLFactory;

/**
 * Turns a URL's parameters into the driver's. The driver ignores what it does not know, and would connect without the
 * protection that was asked for.
 */
final class UrlParameters {
    /** libpq's names mostly differ from the driver's only in case and underscores. */
    private static final Map<String, String> DRIVERS_NAMES = Stream.of(PGProperty.values())
            .map(PGProperty::getName)
            .collect(Collectors.toMap(UrlParameters::fold, name -> name));

    private final Map<String, String> properties = new HashMap<>();

    private static String fold(String name) {
        return name.replaceAll("[_-]", "").toLowerCase(Locale.ROOT);
    }

    /** @throws IllegalArgumentException with the rest of a sentence about the URL */
    void add(String name, String value) {
        switch (fold(name)) {
            case "keepalives" -> put("tcpKeepAlive", Boolean.toString(!value.equals("0")));
            case "krbsrvname" -> put("kerberosServerName", value);
            // Weir looks for the primary in any case.
            case "targetsessionattrs" -> requireOneOf(name, value, "any", "primary", "read-write");
            case "ssl" -> {
                // The driver takes any other word for false.
                requireOneOf(name, value.isEmpty() ? "true" : value, "true", "false");
                put("ssl", value);
            }
            case String folded
            when folded.equals("sslrootcert") && value.equals("system") -> {
                put("sslfactory", DefaultJavaSSLFactory.class.getName());
                put("sslmode", "verify-full");
            }
            case String folded -> {
                String known = DRIVERS_NAMES.get(folded);
                if (known == null) {
                    // What does not look like a parameter may be the rest of a password.
                    boolean isName = !value.isEmpty() && name.matches("[a-zA-Z_-]{1,40}");
                    throw new IllegalArgumentException("has a parameter that the JDBC driver does not know"
                            + (isName ? ": " + name : "")
                            + ". Remove it, or use one of the driver's, such as sslmode=verify-full");
                }
                put(known, value);
            }
        }
    }

    private static void requireOneOf(String name, String value, String... choices) {
        if (!Set.of(choices).contains(value.toLowerCase(Locale.ROOT))) {
            throw new IllegalArgumentException(
                    "has a value for " + name + " that cannot be used. Write one of " + String.join(", ", choices));
        }
    }

    private void put(String name, String value) {
        String earlier = properties.put(name, value);
        if (earlier != null && !earlier.equals(value)) {
            throw new IllegalArgumentException("sets " + name + " in two ways. Keep one");
        }
    }

    Map<String, String> properties() {
        return properties;
    }
}
