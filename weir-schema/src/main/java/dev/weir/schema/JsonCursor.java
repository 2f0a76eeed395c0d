package dev.weir.schema;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** JSON tokens in memory. Every failure is an {@link InvalidValueException} that repeats none of the input. */
final class JsonCursor implements AutoCloseable {
    private final JsonText text;
    private final int start;
    private final JsonParser parser;

    JsonCursor(JsonText text, int start) {
        this.text = text;
        this.start = start;

        try {
            this.parser = PlainJson.FACTORY.createParser(
                    text.chars().array(), start, text.chars().limit() - start);
        } catch (IOException e) {
            throw new UncheckedIOException("Reading from memory failed", e);
        }
    }

    /** Returns a second cursor, at the array or object that this one is at, to look ahead with. */
    JsonCursor lookAhead() {
        JsonCursor ahead = new JsonCursor(text, position() - 1);
        ahead.next();
        return ahead;
    }

    /** Moves on. Returns null at the end of the input. */
    @Nullable
    JsonToken next() {
        try {
            return parser.nextToken();
        } catch (IOException e) {
            throw malformed(e);
        }
    }

    boolean isAt(JsonToken token) {
        return parser.hasToken(token);
    }

    void require(JsonToken token, String expected) {
        if (!parser.hasToken(token)) {
            throw mismatch(expected);
        }
    }

    /** Returns the current string, name or number. */
    String text() {
        try {
            String found = parser.getText();
            return found.isEmpty()
                            && isAt(JsonToken.VALUE_STRING)
                            && !text.longStrings().isEmpty()
                    ? text.longStrings().getOrDefault(position(), found)
                    : found;
        } catch (IOException e) {
            throw malformed(e);
        }
    }

    String string(String expected) {
        require(JsonToken.VALUE_STRING, expected);
        return text();
    }

    long integer(IntegerShape shape) {
        if (!isAt(JsonToken.VALUE_NUMBER_INT)) {
            throw mismatch(shape.expected());
        }
        try {
            if (parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER) {
                throw shape.outOfRange();
            }
            return parser.getLongValue();
        } catch (IOException e) {
            throw malformed(e);
        }
    }

    /** Moves to the last token of the current value. */
    void skip() {
        try {
            parser.skipChildren();
        } catch (IOException e) {
            throw malformed(e);
        }
    }

    InvalidValueException mismatch(String expected) {
        JsonToken token = parser.currentToken();
        String found = token == null
                ? "nothing"
                : switch (token) {
                    case START_OBJECT -> "an object";
                    case START_ARRAY -> "an array";
                    case VALUE_STRING -> "a string";
                    case VALUE_NUMBER_INT -> "a number";
                    case VALUE_NUMBER_FLOAT -> "a number with a fraction or exponent";
                    case VALUE_TRUE, VALUE_FALSE -> "a boolean";
                    case VALUE_NULL -> "null";
                    case FIELD_NAME -> "another member";
                    default -> "nothing";
                };
        return new InvalidValueException("expected " + expected + ", found " + found);
    }

    private InvalidValueException malformed(IOException cause) {
        if (parser.getParsingContext().getNestingDepth() > Limits.DEPTH_MAX) {
            return Limits.tooDeep();
        }
        if (cause instanceof StreamConstraintsException) {
            return new InvalidValueException("a number or a member's name is far too long; shorten it");
        }
        return new InvalidValueException("malformed JSON near character "
                + text.original(Math.min(position(), text.chars().limit()))
                + "; check its quotes, commas and brackets");
    }

    /** Returns the index of the first character that the parser has not read. */
    private int position() {
        return start + (int) parser.currentLocation().getCharOffset();
    }

    @Override
    public void close() {
        try {
            parser.close();
        } catch (IOException e) {
            throw new UncheckedIOException("Reading from memory failed", e);
        }
    }
}
