package dev.weir.engine.operation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** The text that a reader gets by joining the pieces in a value: its strings and bytes, apart for each field's name. */
final class Texts {
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .build())
            .build();

    /** The field in which a {@code Binary} has its data. */
    private static final String BINARY = "bytes";

    private static final Pattern BASE64_URL = Pattern.compile("[\\w-]*");

    private Texts() {}

    static Map<String, String> of(byte[] json) {
        Map<String, StringBuilder> byField = new HashMap<>();
        try (JsonParser parser = JSON.createParser(json)) {
            String field = "";
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.FIELD_NAME) {
                    field = parser.currentName();
                } else if (token == JsonToken.VALUE_STRING) {
                    byField.computeIfAbsent(field, _ -> new StringBuilder()).append(decoded(field, parser.getText()));
                } else if (token == JsonToken.VALUE_NUMBER_INT && parser.getTextLength() <= "-128".length()) {
                    byField.computeIfAbsent(field, _ -> new StringBuilder()).append((char) parser.getIntValue());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Map<String, String> texts = new HashMap<>();
        byField.forEach((field, text) -> texts.put(field, text.toString()));
        return texts;
    }

    private static String decoded(String field, String text) {
        return field.equals(BINARY)
                        && text.length() % 4 != 1
                        && BASE64_URL.matcher(text).matches()
                ? new String(Base64.getUrlDecoder().decode(text), UTF_8)
                : text;
    }
}
