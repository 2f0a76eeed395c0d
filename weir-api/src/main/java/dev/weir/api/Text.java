package dev.weir.api;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** Prose with an optional language tag, the schema's {@code text}. Unlike a string it can be {@link Restrict}ed. */
public record Text(String text, Optional<String> language) {
    private static final Pattern LANGUAGE = Pattern.compile("[A-Za-z]{1,8}(-[A-Za-z0-9]{1,8}){0,15}");

    public Text {
        Objects.requireNonNull(text, "text");
        if (language.isPresent() && !LANGUAGE.matcher(language.get()).matches()) {
            throw new IllegalArgumentException("a language must be a BCP 47 tag such as sv or en-GB");
        }
    }

    /** Returns text in no stated language. */
    public static Text of(String text) {
        return new Text(text, Optional.empty());
    }

    /** Returns text in a language such as {@code sv} or {@code en-GB}. */
    public static Text of(String text, String language) {
        return new Text(text, Optional.of(language));
    }
}
