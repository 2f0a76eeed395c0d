package dev.weir.schema;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * JSON as characters, for a parser. Very long strings are read apart, in pieces, and are empty in the text: as characters and in
 * the parser's buffers, each would take up to six times its size.
 *
 * @param longStrings by the index that follows their closing quote
 */
record JsonText(CharBuffer chars, NavigableMap<Integer, String> longStrings) {
    static final int PIECE_BYTES = 64 * 1024;

    private static final NavigableMap<Integer, String> NONE = Collections.emptyNavigableMap();

    /** @throws InvalidValueException if it is not UTF-8, or one of its long strings is malformed */
    static JsonText of(byte[] json, int offset, int length) {
        int end = offset + length;
        StringBuilder rest = new StringBuilder(0);
        NavigableMap<Integer, String> longStrings = length > PIECE_BYTES ? new TreeMap<>() : NONE;
        int copied = offset;
        for (int at = offset; end - at > PIECE_BYTES; at++) {
            if (json[at] == '"') {
                int first = at + 1;
                at = pieceEnd(json, first, end, Integer.MAX_VALUE);
                if (at - first > PIECE_BYTES && at < end && !isName(json, at + 1, end)) {
                    rest.append(decode(json, copied, first));
                    longStrings.put(rest.length() + 1, readString(json, first, at));
                    copied = at;
                }
            }
        }
        CharBuffer last = decode(json, copied, end);
        return new JsonText(
                copied == offset
                        ? last
                        : CharBuffer.wrap(rest.append(last).toString().toCharArray()),
                longStrings);
    }

    /** Returns where a string ends or, after so many bytes, the next place that is inside no escape and no character. */
    private static int pieceEnd(byte[] json, int from, int end, int bytes) {
        int at = from;
        while (at < end && json[at] != '"' && (at - from < bytes || (json[at] & 0xC0) == 0x80)) {
            at += json[at] != '\\' ? 1 : at + 1 < end && json[at + 1] == 'u' ? 6 : 2;
        }
        return Math.min(at, end);
    }

    private static boolean isName(byte[] json, int after, int end) {
        int at = after;
        while (at < end && json[at] >= 0 && json[at] <= ' ') {
            at++;
        }
        return at < end && json[at] == ':';
    }

    private static String readString(byte[] json, int from, int to) {
        List<String> pieces = new ArrayList<>();
        for (int at = from; at < to; ) {
            int next = pieceEnd(json, at, to, PIECE_BYTES);
            CharBuffer piece = decode(json, at, next);
            CharBuffer quoted =
                    CharBuffer.allocate(piece.length() + 2).put('"').put(piece).put('"');
            try (JsonCursor cursor = new JsonCursor(new JsonText(quoted.flip(), NONE), 0)) {
                cursor.next();
                pieces.add(cursor.text());
            }
            at = next;
        }
        return String.join("", pieces);
    }

    private static CharBuffer decode(byte[] json, int from, int to) {
        try {
            // Jackson's own decoding lets overlong forms through, and accepted bytes may be stored as they came.
            return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(json, from, to - from));
        } catch (CharacterCodingException e) {
            throw new InvalidValueException("the JSON is not valid UTF-8; encode it as UTF-8");
        }
    }

    /** Returns about where an index would be with the long strings in the text. */
    int original(int index) {
        return index
                + longStrings.headMap(index, true).values().stream()
                        .mapToInt(String::length)
                        .sum();
    }
}
