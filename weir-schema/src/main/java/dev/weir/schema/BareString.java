package dev.weir.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/**
 * A short string whose JSON is its UTF-8 between quotes, as most tokens of a model are. Setting a parser or a generator up for one
 * takes more time and memory than all the rest of its way through an agent.
 */
final class BareString {
    private static final int CHARS_MAX = 1024;

    /** What malformed UTF-8 is decoded to. */
    private static final char REPLACEMENT = '\uFFFD';

    private BareString() {}

    static boolean suits(String text) {
        boolean suits = text.length() <= CHARS_MAX;
        for (int i = 0; suits && i < text.length(); i++) {
            char next = text.charAt(i);
            suits = next >= ' ' && next != '"' && next != '\\' && next != REPLACEMENT && !Character.isSurrogate(next);
        }
        return suits;
    }

    static byte[] encode(String text) {
        return ('"' + text + '"').getBytes(UTF_8);
    }

    /** Returns null for any other JSON, valid or not. */
    static @Nullable String decode(byte[] json, int offset, int length) {
        if (length < 2 || length > CHARS_MAX || json[offset] != '"' || json[offset + length - 1] != '"') {
            return null;
        }
        String text = new String(json, offset + 1, length - 2, UTF_8);
        return suits(text) ? text : null;
    }
}
