package dev.weir.protocol.streams;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.ByteArrayOutputStream;
import java.util.Base64;

/** Writes pages as Server-Sent Events. */
public final class SseEvents {
    private static final byte[] DATA_EVENT = "event: data\n".getBytes(US_ASCII);
    private static final byte[] DATA_LINE = "data:".getBytes(US_ASCII);

    private static final String FINAL_ID_SUFFIX = ".end";

    private SseEvents() {}

    /** Returns a comment, which keeps proxies from closing a quiet connection. */
    public static byte[] keepAlive() {
        return ":\n\n".getBytes(US_ASCII);
    }

    /** Whether the client that sends this {@code Last-Event-ID} has seen the stream's ending. */
    public static boolean isFinalId(String id) {
        return id.endsWith(FINAL_ID_SUFFIX);
    }

    /** Returns the offset after the event with this id. */
    public static Offset offsetOf(String id) {
        return Offset.parse(isFinalId(id) ? id.substring(0, id.length() - FINAL_ID_SUFFIX.length()) : id);
    }

    /**
     * Returns a {@code data} event, unless the page is empty, and then a {@code control} event. Both have the next offset
     * as their id, so a browser that loses the connection between the two does not get the data again.
     */
    public static byte[] encode(Page page, boolean base64, long cursor) {
        ByteArrayOutputStream out = new ByteArrayOutputStream(page.body().length + 256);
        String offset = page.next().text();
        if (!page.isEmpty()) {
            out.writeBytes(DATA_EVENT);
            writeLines(out, base64 ? Base64.getEncoder().encode(page.body()) : page.body());
            out.writeBytes(("id:" + offset + "\n\n").getBytes(US_ASCII));
        }
        String id = page.ending() == null ? offset : offset + FINAL_ID_SUFFIX;
        out.writeBytes(
                ("event: control\ndata:" + control(page, offset, cursor) + "\nid:" + id + "\n\n").getBytes(UTF_8));
        return out.toByteArray();
    }

    private static String control(Page page, String offset, long cursor) {
        StringBuilder json =
                new StringBuilder("{\"streamNextOffset\":\"").append(offset).append('"');
        if (page.upToDate() && !page.endsInFailure()) {
            json.append(",\"upToDate\":true");
        }
        Ending ending = page.ending();
        if (ending == null || ending.isFailure()) {
            json.append(",\"streamCursor\":\"").append(cursor).append('"');
        } else {
            json.append(",\"streamClosed\":true");
        }
        if (ending != null && ending.isAbrupt()) {
            json.append(",\"streamCancelled\":true");
        }
        if (ending != null && ending.isFailure()) {
            json.append(",\"streamError\":\"").append(ending.code()).append("\",\"streamErrorMessage\":\"");
            JsonStringEncoder.getInstance()
                    .quoteAsString(ending.isRefusal() ? ending.publicMessage() : ending.describe(false), json);
            json.append('"');
        }
        return json.append('}').toString();
    }

    /** Every line break in the text starts a new data line, so content can never end the event or forge another. */
    private static void writeLines(ByteArrayOutputStream out, byte[] text) {
        int start = 0;
        while (start <= text.length) {
            int end = start;
            while (end < text.length && text[end] != '\n' && text[end] != '\r') {
                end++;
            }
            out.writeBytes(DATA_LINE);
            if (end > start && text[start] == ' ') {
                // A reader drops one space after the colon.
                out.write(' ');
            }
            out.write(text, start, end - start);
            out.write('\n');
            boolean crLf = end + 1 < text.length && text[end] == '\r' && text[end + 1] == '\n';
            start = end + (crLf ? 2 : 1);
        }
    }
}
