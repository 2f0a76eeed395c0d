package dev.weir.server.api;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.weir.protocol.streams.JsonBatch;
import dev.weir.schema.Spelling;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object whose members are kept as their own bytes, so that a codec sees a value exactly as it was sent. What
 * is wrong is refused with a message that repeats no value.
 */
public final class Members {
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .build();

    private static final int ELEMENTS_MAX = 1024;

    private final String what;
    private final Map<String, byte[]> values = new HashMap<>();

    private interface Reading<T> {
        T read(JsonParser parser) throws IOException;
    }

    private Members(String what) {
        this.what = what;
    }

    /** {@code what} names the object at the start of a sentence. */
    public static Members of(byte[] sent, String what, List<String> known) {
        int start = JsonBatch.textStart(sent);
        byte[] json = start > 0 ? Arrays.copyOfRange(sent, start, sent.length) : sent;
        Members members = new Members(what);
        return parse(json, what, JsonToken.START_OBJECT, "a JSON object", parser -> {
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                if (!known.contains(name)) {
                    String shown = Targets.excerpt(name);
                    throw RestErrors.invalid(
                            what + " has the unknown member '" + shown + "'. " + Spelling.advise(shown, known));
                }
                parser.nextToken();
                if (members.values.put(name, take(parser, json)) != null) {
                    throw RestErrors.invalid(what + " has '" + name + "' twice. Give it once.");
                }
            }
            return members;
        });
    }

    /** Returns a member that has to be there, though it may be {@code null}. */
    public byte[] json(String name) {
        byte[] json = values.get(name);
        if (json == null) {
            throw RestErrors.invalid(what + " lacks '" + name + "'. Add it.");
        }
        return json;
    }

    public String text(String name) {
        return text(json(name), "'" + name + "'");
    }

    static String text(byte[] json, String what) {
        return parse(json, what, JsonToken.VALUE_STRING, "a string", JsonParser::getText);
    }

    @Nullable
    String optionalText(String name) {
        return isGiven(name) ? text(name) : null;
    }

    /** Returns the elements of an array, and none if it is left out. */
    List<byte[]> elements(String name) {
        if (!isGiven(name)) {
            return List.of();
        }
        byte[] json = json(name);
        return parse(json, "'" + name + "'", JsonToken.START_ARRAY, "an array", parser -> {
            List<byte[]> elements = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                if (elements.size() == ELEMENTS_MAX) {
                    throw RestErrors.invalid("'" + name + "' may have " + ELEMENTS_MAX + " elements. Send fewer.");
                }
                elements.add(take(parser, json));
            }
            return elements;
        });
    }

    /** Clients write an optional member that they leave out as {@code null} too. */
    private boolean isGiven(String name) {
        byte[] json = values.get(name);
        return json != null && json[0] != 'n';
    }

    private static byte[] take(JsonParser parser, byte[] json) throws IOException {
        int start = (int) parser.currentTokenLocation().getByteOffset();
        parser.skipChildren().finishToken();
        return Arrays.copyOfRange(json, start, (int) parser.currentLocation().getByteOffset());
    }

    private static <T> T parse(byte[] json, String what, JsonToken first, String expected, Reading<T> reading) {
        try (JsonParser parser = JSON.createParser(json)) {
            if (parser.currentLocation().getByteOffset() < 0) {
                throw RestErrors.invalid(what + " is not UTF-8. Send it as that.");
            }
            if (parser.nextToken() != first) {
                throw RestErrors.invalid(what + " must be " + expected + ".");
            }
            T value = reading.read(parser);
            if (parser.nextToken() != null) {
                throw RestErrors.invalid(what + " goes on after its end. Send one JSON object.");
            }
            return value;
        } catch (StreamConstraintsException _) {
            throw RestErrors.invalid(what + " is nested too deeply, or has a number or a name that is too long.");
        } catch (IOException e) {
            JsonLocation at = e instanceof JsonProcessingException malformed ? malformed.getLocation() : null;
            throw RestErrors.invalid(what + " is not valid JSON"
                    + (at == null ? "." : " at line " + at.getLineNr() + ", column " + at.getColumnNr() + "."));
        }
    }
}
