package dev.weir.server.access;

import dev.weir.api.Claims;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a JWT's payload into {@link Claims}. */
final class JwtClaims {
    /** OAuth puts scopes into one string, with spaces between them. */
    private static final Set<String> WORD_LISTS = Set.of("scope", "scp");

    /** A name is repeated for each of its values, so a small token could stand for a great deal of text. */
    private static final int CHARS_MAX = 1 << 20;

    private final List<Claims.Claim> entries = new ArrayList<>();
    private long chars;

    private JwtClaims() {}

    static Claims of(Map<String, Object> payload) {
        JwtClaims claims = new JwtClaims();
        new TreeMap<>(payload).forEach(claims::add);
        return new Claims(claims.entries);
    }

    private void add(String name, @Nullable Object value) {
        switch (value) {
            case null -> {}
            case Map<?, ?> members -> members.forEach((member, inner) -> add(name + "." + member, inner));
            case List<?> elements -> elements.forEach(element -> add(name, element));
            case String words
            when WORD_LISTS.contains(name) ->
                Stream.of(words.split(" ")).filter(word -> !word.isEmpty()).forEach(word -> addText(name, word));
            default -> addText(name, value.toString());
        }
    }

    private void addText(String name, String value) {
        chars += name.length() + value.length();
        if (chars > CHARS_MAX) {
            throw Denials.unauthorized(
                    "The token's claims come to over " + CHARS_MAX + " characters. Have the issuer put in fewer.");
        }
        entries.add(new Claims.Claim(name, value));
    }
}
