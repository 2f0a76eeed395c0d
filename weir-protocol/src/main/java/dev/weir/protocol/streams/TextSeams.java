package dev.weir.protocol.streams;

import java.util.Arrays;

/**
 * Moves the borders between pages of a text stream to where SSE can have them. Each event is decoded alone, so one must
 * not end inside a character or between CR and LF. What is held back goes out with the next page.
 */
public final class TextSeams {
    private byte[] held = new byte[0];

    /** Takes the stream's pages in order. The page returned ends up to three bytes earlier. */
    public Page mend(Page page) {
        byte[] text = Arrays.copyOf(held, held.length + page.body().length);
        System.arraycopy(page.body(), 0, text, held.length, page.body().length);
        long from = page.from() - held.length;
        int whole = page.ending() != null ? text.length : wholeLength(text, page.upToDate());
        held = Arrays.copyOfRange(text, whole, text.length);
        return new Page(from, from + whole, Arrays.copyOf(text, whole), page.upToDate(), page.ending(), page.runs());
    }

    private static int wholeLength(byte[] text, boolean atTail) {
        for (int back = 1; back <= Math.min(3, text.length); back++) {
            int next = text[text.length - back] & 0xff;
            if (next >= 0xc0) {
                int length = next >= 0xf0 ? 4 : next >= 0xe0 ? 3 : 2;
                return length > back ? text.length - back : text.length;
            }
            if (next < 0x80) {
                return next == '\r' && back == 1 && !atTail ? text.length - 1 : text.length;
            }
        }
        return text.length;
    }
}
