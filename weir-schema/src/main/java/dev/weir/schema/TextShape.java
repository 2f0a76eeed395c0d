package dev.weir.schema;

import dev.weir.api.Text;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@link Text} and its restrictions. */
final class TextShape extends Shape {
    private final List<String> languages;
    private final Bounds length;
    private final @Nullable Pattern regex;

    TextShape(List<String> languages, Bounds length, @Nullable Pattern regex) {
        super(Kind.TEXT, Text.class);
        this.languages = languages;
        this.length = length;
        this.regex = regex;
    }

    Text create(String text, @Nullable String language) {
        try {
            return check(new Text(text, Optional.ofNullable(language)));
        } catch (IllegalArgumentException e) {
            throw InvalidValueException.thrownBy("not a text", e);
        }
    }

    Text check(Text value) {
        String text = StringShape.checkUnicode(value.text());
        length.checkLength(text.codePointCount(0, text.length()), "characters");
        value.language().ifPresent(language -> StringShape.checkAllowed("language", language, languages));
        if (regex != null && !StringShape.find(regex, text)) {
            throw new InvalidValueException("expected text that matches " + regex);
        }
        return value;
    }

    @Override
    SchemaType describe(GraphBuilder graph) {
        return new SchemaType.TextType(
                languages, length.minLength(), length.maxLength(), regex == null ? null : regex.pattern());
    }
}
