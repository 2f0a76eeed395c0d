package dev.weir.protocol.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;

/** Splits the body of a JSON append into items: the members of an array, or the one value that is not an array. */
public final class JsonBatch {
    public static final int ITEMS_MAX = 4096;

    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    private JsonBatch() {}

    /** Returns the items as they were written, less the white space between tokens. {@code []} gives none. */
    public static Messages split(byte[] body) {
        requireUtf8(body);
        return JsonSplitter.split(body, textStart(body), ITEMS_MAX, JsonScanner.DEPTH_MAX);
    }

    /** Splits the body of a page that this node wrote, which is valid and may hold any number of items. */
    public static Messages splitPage(byte[] body) {
        // An item that was sent by itself may have used the level of the batch.
        return body.length == 0
                ? new Messages(true, body, new int[0])
                : JsonSplitter.split(body, 0, Integer.MAX_VALUE, JsonScanner.DEPTH_MAX + 1);
    }

    /** Whether the body is a batch rather than a single item. */
    public static boolean isArray(byte[] body) {
        int first = valueStart(body);
        return first < body.length && body[first] == '[';
    }

    /** Returns where a body's text starts, which is after its byte order mark if it has one. */
    public static int textStart(byte[] body) {
        int mark = BYTE_ORDER_MARK.length;
        return Arrays.equals(body, 0, Math.min(mark, body.length), BYTE_ORDER_MARK, 0, mark) ? mark : 0;
    }

    private static int valueStart(byte[] body) {
        int first = textStart(body);
        while (first < body.length && JsonScanner.isWhiteSpace(body[first])) {
            first++;
        }
        return first;
    }

    private static void requireUtf8(byte[] body) {
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer bytes = ByteBuffer.wrap(body);
        CharBuffer scratch = CharBuffer.allocate(Math.min(body.length, 1024));
        CoderResult result;
        do {
            result = decoder.decode(bytes, scratch.clear(), true);
        } while (result.isOverflow());
        if (result.isError()) {
            throw ProtocolException.malformed("The body is not UTF-8. Save or encode the JSON as UTF-8.");
        }
    }
}
