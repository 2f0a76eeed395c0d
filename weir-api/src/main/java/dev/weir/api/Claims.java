package dev.weir.api;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What the caller's token says. On an {@link Endpoint} with {@code auth}, a parameter of this type is filled from the
 * verified token and never from the request. It is stored with the other arguments, but a retry may have other claims.
 *
 * <p>Every value is text. A claim that is an array has one entry for each element, and so has {@code scope} or {@code scp}
 * for each word. A member of an object is named as in {@code realm_access.roles}.
 */
public record Claims(List<Claim> entries) {
    /** One value of one claim. */
    public record Claim(String name, String value) {
        public Claim {
            requireNonNull(name, "name");
            requireNonNull(value, "value");
        }
    }

    public Claims {
        entries = List.copyOf(entries);
    }

    /** Takes names and values in turn, as in {@code Claims.of("sub", "ada", "roles", "admin", "roles", "support")}. */
    public static Claims of(String... namesAndValues) {
        if (namesAndValues.length % 2 != 0) {
            throw new IllegalArgumentException("Give a value after each name");
        }
        List<Claim> entries = new ArrayList<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            entries.add(new Claim(namesAndValues[i], namesAndValues[i + 1]));
        }
        return new Claims(entries);
    }

    /** Returns a claim's value, or the first of several. */
    public Optional<String> get(String name) {
        return all(name).stream().findFirst();
    }

    /** Returns a claim's values, which are none if the token lacks it. */
    public List<String> all(String name) {
        return entries.stream()
                .filter(claim -> claim.name().equals(name))
                .map(Claim::value)
                .toList();
    }

    /** Whether a claim is a value, or has it among its values. */
    public boolean has(String name, String value) {
        return entries.contains(new Claim(name, value));
    }
}
