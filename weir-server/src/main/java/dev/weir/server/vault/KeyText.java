package dev.weir.server.vault;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/** Reads store keys as editors, shells and secret managers save them. */
final class KeyText {
    /** What a line of an environment file has before its value. */
    private static final Pattern ASSIGNMENT = Pattern.compile("(?m)^\\s*(export\\s+)?" + StoreKeys.VARIABLE + "\\s*=");

    private static final Pattern HEX = Pattern.compile("\\p{XDigit}{64}");
    private static final Pattern BASE64 = Pattern.compile("[\\w+/-]{43}=?");

    private KeyText() {}

    /** Returns no keys if anything in the text is not one. Keys are hex or base64, apart by commas or white space. */
    static List<byte[]> parse(String text) {
        String bare = ASSIGNMENT.matcher(text.replace("\uFEFF", "")).replaceAll("");
        List<byte[]> keys = new ArrayList<>();
        for (String word : bare.replaceAll("#.*", "").split("[\\s,\"']+", -1)) {
            if (HEX.matcher(word).matches()) {
                keys.add(HexFormat.of().parseHex(word));
            } else if (BASE64.matcher(word).matches()) {
                keys.add(Base64.getDecoder().decode(word.replace('-', '+').replace('_', '/')));
            } else if (!word.isEmpty()) {
                return List.of();
            }
        }
        return keys;
    }

    /** The same for a file, which may also be UTF-16 or the bare bytes of one key. */
    static List<byte[]> parse(byte[] file) {
        String text = new String(file, UTF_8);
        // 32 characters of text are a key that is too short, or a phrase.
        if (file.length == StoreKey.BYTES && !text.matches("[\\p{Print}\\s]*")) {
            return List.of(file);
        }
        boolean hasWideMark = file.length > 1 && (file[0] & 0xfe) == 0xfe && (file[1] & 0xfe) == 0xfe;
        return parse(hasWideMark ? new String(file, UTF_16) : text);
    }
}
