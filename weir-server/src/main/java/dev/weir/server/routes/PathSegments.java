package dev.weir.server.routes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Converts between a URL's path and its segments. */
public final class PathSegments {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private PathSegments() {}

    /**
     * Splits a path as it was sent, without its query, and then decodes each segment. The root has no segments.
     *
     * @throws RequestException 400 for a path that a proxy or browser could read as another one
     */
    public static List<String> split(String rawPath) {
        if (!rawPath.startsWith("/")) {
            throw refused("does not start with a slash");
        }
        List<String> segments = new ArrayList<>();
        if (rawPath.length() == 1) {
            return segments;
        }
        int start = 1;
        boolean plain = true;
        for (int i = 1; i <= rawPath.length(); i++) {
            char c = i < rawPath.length() ? rawPath.charAt(i) : '/';
            if (c == '/') {
                String raw = rawPath.substring(start, i);
                segments.add(requireName(plain ? raw : decode(raw)));
                start = i + 1;
                plain = true;
            } else if (c == '%' || c == '\\' || c < ' ' || c > '~') {
                plain = false;
            }
        }
        return segments;
    }

    /** Returns the canonical path of the segments: all but letters, digits and {@code -._~} is percent-encoded. */
    public static String join(List<String> segments) {
        StringBuilder path = new StringBuilder(64);
        for (String segment : segments) {
            path.append('/').append(encode(segment));
        }
        return segments.isEmpty() ? "/" : path.toString();
    }

    static String encode(String text) {
        int plain = 0;
        while (plain < text.length() && isUnreserved(text.charAt(plain))) {
            plain++;
        }
        if (plain == text.length()) {
            return text;
        }
        StringBuilder encoded = new StringBuilder();
        for (byte b : text.getBytes(UTF_8)) {
            if (isUnreserved(b)) {
                encoded.append((char) b);
            } else {
                encoded.append('%').append(HEX.toHexDigits(b));
            }
        }
        return encoded.toString();
    }

    /** Returns whether the text matches {@code [A-Za-z0-9._-]{1,128}}, as ids of sessions and forks do. */
    static boolean isId(String text) {
        if (text.isEmpty() || text.length() > 128) {
            return false;
        }
        for (int i = 0; i < text.length(); i++) {
            if (!isIdCharacter(text.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    static boolean isDots(String segment) {
        return segment.equals(".") || segment.equals("..");
    }

    private static boolean isUnreserved(int c) {
        return isIdCharacter(c) || c == '~';
    }

    private static boolean isIdCharacter(int c) {
        return (c >= 'a' && c <= 'z')
                || (c >= 'A' && c <= 'Z')
                || (c >= '0' && c <= '9')
                || c == '-'
                || c == '.'
                || c == '_';
    }

    private static String requireName(String segment) {
        if (segment.isEmpty()) {
            throw refused("has an empty segment; remove the doubled or trailing slash");
        }
        if (isDots(segment)) {
            throw refused("has a '.' or '..' segment; send the path that it stands for");
        }
        return segment;
    }

    private static String decode(String raw) {
        String segment;
        try {
            segment = UTF_8.newDecoder().decode(unescape(raw)).toString();
        } catch (CharacterCodingException e) {
            throw refused("has escapes that are not UTF-8; percent-encode each character's UTF-8 bytes");
        }
        for (int i = 0; i < segment.length(); i++) {
            char c = segment.charAt(i);
            if (c == '/' || c == '\\') {
                throw refused("has a backslash or an encoded slash, which no segment may hold");
            }
            if (Character.isISOControl(c)) {
                throw refused("has a control character, which no segment may hold");
            }
        }
        return segment;
    }

    private static ByteBuffer unescape(String raw) {
        ByteBuffer bytes = ByteBuffer.allocate(raw.length());
        int i = 0;
        while (i < raw.length()) {
            char c = raw.charAt(i);
            if (c > 0x7f) {
                throw refused("has a character outside ASCII; percent-encode its UTF-8 bytes");
            } else if (c != '%') {
                bytes.put((byte) c);
                i++;
            } else if (i + 2 < raw.length()
                    && HexFormat.isHexDigit(raw.charAt(i + 1))
                    && HexFormat.isHexDigit(raw.charAt(i + 2))) {
                bytes.put((byte) HexFormat.fromHexDigits(raw, i + 1, i + 3));
                i += 3;
            } else {
                throw refused("has a '%' without two hex digits after it; write a percent sign as %25");
            }
        }
        return bytes.flip();
    }

    private static RequestException refused(String problemAndFix) {
        return RequestException.badValue("The path " + problemAndFix + ".");
    }
}
