package dev.weir.protocol.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Splits the body of a JSON append into items: the members of an array, or the one value that is not an array. */
public final class JsonBatch {
    public static final int ITEMS_MAX = 4096;

    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .build();

    private JsonBatch() {}

    /** Returns the items as they were written, less the white space between tokens. {@code []} gives none. */
    public static Messages split(byte[] body) {
        requireUtf8(body);
        Messages items = compact(body, ITEMS_MAX);
        requireOneValue(body, textStart(body));
        return items;
    }

    /** Splits the body of a page that this node wrote, which is valid and may hold any number of items. */
    public static Messages splitPage(byte[] body) {
        return compact(body, Integer.MAX_VALUE);
    }

    /** Whether the body is a batch rather than a single item. */
    public static boolean isArray(byte[] body) {
        int first = valueStart(body);
        return first < body.length && body[first] == '[';
    }

    private static int textStart(byte[] body) {
        return Arrays.mismatch(body, BYTE_ORDER_MARK) == BYTE_ORDER_MARK.length ? BYTE_ORDER_MARK.length : 0;
    }

    private static int valueStart(byte[] body) {
        int first = textStart(body);
        while (first < body.length && JsonScanner.isWhiteSpace(body[first])) {
            first++;
        }
        return first;
    }

    private static Messages compact(byte[] body, int itemsMax) {
        int first = valueStart(body);
        boolean array = isArray(body);
        JsonScanner scanner = new JsonScanner();
        byte[] data = new byte[body.length - first + 1];
        int[] ends = new int[4];
        int size = 0;
        int count = 0;
        int copied = array ? first + 1 : first;
        for (int from = first; from < body.length; ) {
            int border = scanner.nextBorder(body, from, body.length);
            from = border + 1;
            boolean ofBatch = array && border < body.length && !JsonScanner.isWhiteSpace(body[border]);
            boolean endsItem = ofBatch && body[border] == ',';
            boolean dropped = border == body.length || (ofBatch ? !endsItem : JsonScanner.isWhiteSpace(body[border]));
            int length = (dropped ? border : from) - copied;
            System.arraycopy(body, copied, data, size, length);
            size += length;
            copied = from;
            if (endsItem) {
                if (count + 1 == itemsMax) {
                    throw ProtocolException.tooLarge(
                            "The batch has more than " + ITEMS_MAX + " items. Send it in several requests.");
                }
                ends = count + 1 == ends.length ? Arrays.copyOf(ends, ends.length * 2) : ends;
                ends[count++] = size;
            }
        }
        if (size > 0) {
            data[size++] = ',';
            ends[count++] = size;
        }
        return new Messages(true, data, Arrays.copyOf(ends, count));
    }

    /** Jackson lets overlong forms and encoded surrogates through, and these bytes are served as they are. */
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

    private static void requireOneValue(byte[] body, int start) {
        try (JsonParser parser = JSON.createParser(body, start, body.length - start)) {
            if (parser.nextToken() == null) {
                throw ProtocolException.malformed("The body holds no JSON. Send one value, or an array of values.");
            }
            parser.skipChildren();
            if (parser.nextToken() != null) {
                throw ProtocolException.malformed("The body has a second JSON value" + at(parser.currentTokenLocation())
                        + ". Put several values in one array.");
            }
        } catch (JsonProcessingException e) {
            throw ProtocolException.malformed("The body is not valid JSON" + at(e.getLocation())
                    + ". Send one value, or an array of values; text needs double quotes.");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String at(@Nullable JsonLocation location) {
        return location == null ? "" : " at line " + location.getLineNr() + ", column " + location.getColumnNr();
    }
}
