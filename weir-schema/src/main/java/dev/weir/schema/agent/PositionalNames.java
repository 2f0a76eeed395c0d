package dev.weir.schema.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.schema.PositionalText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What can be told, with no code at hand, of a name that spells enum constants or cases by position, as format 1 did. */
public final class PositionalNames {
    private static final JsonFactory JSON = new JsonFactory();

    /** The groups are a case and a set of flags. The opening of a map is no value. */
    private static final Pattern TOKEN =
            Pattern.compile("(?<=[(\\[,])(?:([vu]\\d++)|f\\(([\\d,]*+)\\))|m\\[|" + PositionalText.LEAF);

    /** Stands for one case among the values of a name. */
    private static final String CASE = "";

    private PositionalNames() {}

    public static boolean isPositional(String name) {
        return TOKEN.matcher(name).results().anyMatch(token -> token.group(1) != null || token.group(2) != null);
    }

    /**
     * Tells whether a positional name is another one under some order of the cases. Nothing says which order it had, so
     * all but the cases themselves are compared.
     */
    public static boolean mayBe(String positional, String named) {
        if (!isPositional(positional)) {
            return false;
        }
        List<String> then = tokensOf(positional);
        List<String> now = tokensOf(named);
        if (then.size() != now.size()) {
            return false;
        }
        if (then.contains("m[")) {
            // The order of a map's entries follows the spelling of its keys.
            return then.stream().allMatch(token -> token.equals(CASE) || now.remove(token));
        }
        return IntStream.range(0, then.size())
                .allMatch(i -> then.get(i).equals(CASE)
                        ? now.get(i).startsWith("\"")
                        : then.get(i).equals(now.get(i)));
    }

    private static List<String> tokensOf(String name) {
        List<String> tokens = new ArrayList<>();
        for (Matcher token = TOKEN.matcher(name); token.find(); ) {
            String flags = token.group(2);
            if (flags == null) {
                tokens.add(token.group(1) == null ? token.group() : CASE);
            } else if (!flags.isEmpty()) {
                tokens.addAll(Collections.nCopies(flags.split(",", -1).length, CASE));
            }
        }
        return tokens;
    }

    /** Returns the JSON of each value in the plain JSON of an id. */
    public static List<String> valuesOf(byte[] id) {
        String json = new String(id, UTF_8);
        List<String> values = new ArrayList<>();
        try (JsonParser parser = JSON.createParser(json)) {
            parser.nextToken();
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                parser.nextToken();
                int start = (int) parser.currentTokenLocation().getCharOffset();
                parser.skipChildren().finishToken();
                values.add(json.substring(start, (int) parser.currentLocation().getCharOffset()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return values;
    }
}
