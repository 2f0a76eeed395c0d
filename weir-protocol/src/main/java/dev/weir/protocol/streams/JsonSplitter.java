package dev.weir.protocol.streams;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import java.util.HexFormat;

/**
 * Checks one JSON text against RFC 8259, drops its white space and finds its items, all in one pass. A parser that makes tokens
 * takes twice as long for the check alone. Each method takes the index at which its part starts, and returns that after it.
 */
final class JsonSplitter {
    private static final byte[] TRUE = "true".getBytes(US_ASCII);
    private static final byte[] FALSE = "false".getBytes(US_ASCII);
    private static final byte[] NULL = "null".getBytes(US_ASCII);

    private final byte[] text;
    private final int start;
    private final int itemsMax;
    private final byte[] data;
    private int[] ends = new int[4];
    private int count;
    private int size;

    /** Where the text starts that is yet to go to {@link #data}. */
    private int copied;

    private JsonSplitter(byte[] text, int start, int itemsMax) {
        this.text = text;
        this.start = start;
        this.itemsMax = itemsMax;
        this.data = new byte[text.length - start + 1];
        this.copied = start;
    }

    /** Returns the members of an array, or the one value that is not an array. The encoding is not checked. */
    static Messages split(byte[] text, int start, int itemsMax, int depthMax) {
        return new JsonSplitter(text, start, itemsMax).whole(depthMax);
    }

    private Messages whole(int levels) {
        int at = space(start);
        if (at == text.length) {
            throw ProtocolException.malformed("The body holds no JSON. Send one value, or an array of values.");
        }
        at = space(text[at] == '[' ? batch(at, levels - 1) : item(at, levels));
        if (at < text.length) {
            throw "[{\"-0123456789tfn".indexOf(text[at]) < 0
                    ? invalid(at)
                    : ProtocolException.malformed(
                            "The body has a second JSON value" + place(at) + ". Put several values in one array.");
        }
        return new Messages(true, data, Arrays.copyOf(ends, count));
    }

    private int batch(int from, int levels) {
        int at = space(drop(from));
        if (peek(at) != ']') {
            at = space(item(at, levels));
            while (peek(at) == ',') {
                at = space(item(space(drop(at)), levels));
            }
        }
        return expect(']', at);
    }

    private int item(int from, int levels) {
        if (count == itemsMax) {
            throw ProtocolException.tooLarge(
                    "The batch has more than " + itemsMax + " items. Send it in several requests.");
        }
        int end = value(from, levels);
        keepUpTo(end);
        data[size++] = ',';
        ends = count == ends.length ? Arrays.copyOf(ends, count * 4) : ends;
        ends[count++] = size;
        return end;
    }

    private int value(int at, int levels) {
        return switch (peek(at)) {
            case '"' -> string(at);
            case '{' -> members(at, '}', levels - 1);
            case '[' -> members(at, ']', levels - 1);
            case 't' -> literal(at, TRUE);
            case 'f' -> literal(at, FALSE);
            case 'n' -> literal(at, NULL);
            default -> number(at);
        };
    }

    private int members(int from, char closer, int levels) {
        if (levels < 0) {
            throw JsonScanner.tooDeep();
        }
        int at = space(from + 1);
        if (peek(at) == closer) {
            return at + 1;
        }
        while (true) {
            if (closer == '}') {
                at = space(expect(':', space(string(at))));
            }
            at = space(value(at, levels));
            if (peek(at) != ',') {
                return expect(closer, at);
            }
            at = space(at + 1);
        }
    }

    private int string(int from) {
        int at = JsonScanner.endOfPlainText(text, expect('"', from), text.length);
        while (peek(at) == '\\') {
            at = JsonScanner.endOfPlainText(text, escape(at + 1), text.length);
        }
        return expect('"', at);
    }

    private int escape(int from) {
        if ("\"\\/bfnrt".indexOf(peek(from)) >= 0) {
            return from + 1;
        }
        int first = expect('u', from);
        for (int at = first; at < first + 4; at++) {
            if (!HexFormat.isHexDigit(peek(at))) {
                throw invalid(at);
            }
        }
        return first + 4;
    }

    private int number(int from) {
        int at = peek(from) == '-' ? from + 1 : from;
        at = peek(at) == '0' ? at + 1 : digits(at);
        at = peek(at) == '.' ? digits(at + 1) : at;
        if (peek(at) == 'e' || peek(at) == 'E') {
            at = digits(peek(at + 1) == '+' || peek(at + 1) == '-' ? at + 2 : at + 1);
        }
        if (isDigit(peek(at))) {
            throw invalid(at);
        }
        return at;
    }

    private int digits(int from) {
        int at = from;
        while (isDigit(peek(at))) {
            at++;
        }
        if (at == from) {
            throw invalid(at);
        }
        return at;
    }

    private static boolean isDigit(byte next) {
        return next >= '0' && next <= '9';
    }

    private int literal(int from, byte[] word) {
        int at = from;
        for (byte letter : word) {
            at = expect(letter, at);
        }
        return at;
    }

    private int expect(int wanted, int at) {
        if (peek(at) != wanted) {
            throw invalid(at);
        }
        return at + 1;
    }

    /** Past the end it gives a zero, which is valid nowhere. */
    private byte peek(int at) {
        return at < text.length ? text[at] : 0;
    }

    private int space(int from) {
        int at = from;
        while (peek(at) <= ' ' && JsonScanner.isWhiteSpace(peek(at))) {
            at = drop(at);
        }
        return at;
    }

    private int drop(int at) {
        keepUpTo(at);
        copied = at + 1;
        return copied;
    }

    private void keepUpTo(int end) {
        if (end > copied) {
            System.arraycopy(text, copied, data, size, end - copied);
            size += end - copied;
            copied = end;
        }
    }

    private ProtocolException invalid(int at) {
        return ProtocolException.malformed("The body is not valid JSON" + place(at)
                + ". Send one value, or an array of values; text needs double quotes.");
    }

    private String place(int index) {
        int line = 1;
        int column = 1;
        for (int at = start; at < index; at++) {
            if (text[at] == '\n' || (text[at] == '\r' && peek(at + 1) != '\n')) {
                line++;
                column = 1;
            } else if ((text[at] & 0xC0) != 0x80) {
                column++;
            }
        }
        return " at line " + line + ", column " + column;
    }
}
