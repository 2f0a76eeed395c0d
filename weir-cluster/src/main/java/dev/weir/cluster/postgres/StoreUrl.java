package dev.weir.cluster.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A database, as a libpq URL names it. It prints without its password and its parameters. */
public final class StoreUrl {
    private static final String HOST = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::\\d{1,5})?";
    private static final Pattern FORM =
            Pattern.compile("postgres(?:ql)?://(?:(?<user>[^:@/?]+)(?::(?<password>[^/?]*))?@)?(?<hosts>" + HOST
                    + "(?:," + HOST + ")*)(?:/(?<database>[^/?@]*))?(?:\\?(?<query>.*))?");

    private final String place;
    private final Map<String, String> properties = new HashMap<>();

    /**
     * @param password for a URL that has none
     * @throws IllegalArgumentException with the rest of a sentence about the URL, which does not repeat it
     */
    public StoreUrl(String url, @Nullable String password) {
        Matcher parts = FORM.matcher(url.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "is not like postgresql://USER:PASSWORD@HOST:PORT/DATABASE. In a password, write / as %2F, ? as %3F and % as %25");
        }
        place = parts.group("hosts") + "/" + Objects.requireNonNullElse(parts.group("database"), "");
        if (password != null) {
            properties.put("password", password);
        }
        for (String name : List.of("user", "password")) {
            if (parts.group(name) != null) {
                properties.put(name, decode(parts.group(name)));
            }
        }
        UrlParameters parameters = new UrlParameters();
        for (String parameter :
                Objects.requireNonNullElse(parts.group("query"), "").split("&", -1)) {
            if (!parameter.isEmpty()) {
                String[] halves = parameter.split("=", 2);
                parameters.add(decode(halves[0]), halves.length == 1 ? "" : decode(halves[1]));
            }
        }
        properties.putAll(parameters.properties());
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException _) {
            throw new IllegalArgumentException("has a malformed escape. Write % as %25");
        }
    }

    /** The driver repeats its URL in errors, so the secrets are in {@link #properties}. */
    String jdbcUrl() {
        return "jdbc:" + this;
    }

    Map<String, String> properties() {
        return Collections.unmodifiableMap(properties);
    }

    @Override
    public String toString() {
        return "postgresql://" + place;
    }
}
