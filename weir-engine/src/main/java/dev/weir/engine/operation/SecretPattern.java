package dev.weir.engine.operation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.schema.agent.AgentConfig;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds one secret in text: as it is, escaped for a URL, JSON or HTML, or in base64 or hex. Immutable. */
final class SecretPattern {
    private static final Map<Integer, String> NAMED_ESCAPES = Map.of(
            (int) '\n', "\\\\{1,4}n|\\\\{1,4}r\\\\{1,4}n|\r\n",
            (int) '\r', "\\\\{1,4}r",
            (int) '\t', "\\\\{1,4}t",
            (int) ' ', "\\+",
            (int) '&', "&amp;",
            (int) '<', "&lt;",
            (int) '>', "&gt;",
            (int) '"', "&quot;",
            (int) '\'', "&apos;");

    private final boolean recognisable;

    /** The secret, and its encodings. */
    private final List<String> spellings;

    /** Every encoder escapes other characters, so each may or may not be. Null if none ever is. */
    private final @Nullable Pattern escaped;

    SecretPattern(String secret) {
        recognisable = secret.length() >= AgentConfig.SECRET_CHARS_MIN;
        spellings = recognisable ? spellingsOf(secret) : List.of(secret);
        escaped = secret.chars().allMatch(SecretPattern::isPlain) ? null : escapesOf(secret);
    }

    private static List<String> spellingsOf(String secret) {
        byte[] bytes = secret.getBytes(UTF_8);
        Set<String> all = new LinkedHashSet<>(List.of(
                secret,
                HexFormat.of().formatHex(bytes),
                HexFormat.of().withUpperCase().formatHex(bytes)));
        // Within longer data, as in Basic credentials, it starts at any of three places in a group of base64.
        for (int lead = 0; lead < 3; lead++) {
            byte[] shifted = new byte[lead + bytes.length];
            System.arraycopy(bytes, 0, shifted, lead, bytes.length);
            String own = Base64.getEncoder()
                    .encodeToString(shifted)
                    .substring(Math.ceilDiv(lead * 8, 6), shifted.length * 8 / 6);
            all.add(own);
            all.add(own.replace('+', '-').replace('/', '_'));
            all.add(own.replace("+", "%2B").replace("/", "%2F"));
        }
        return List.copyOf(all);
    }

    private static boolean isPlain(int character) {
        return character < 128 && (Character.isLetterOrDigit(character) || character == '-' || character == '_');
    }

    private static Pattern escapesOf(String secret) {
        return Pattern.compile(secret.codePoints()
                .mapToObj(point -> isPlain(point) ? Character.toString(point) : escapesOf(point))
                .collect(Collectors.joining()));
    }

    /** Text that is escaped twice has more backslashes, or %25 for its percent signs. */
    private static String escapesOf(int point) {
        String character = Character.toString(point);
        String named = NAMED_ESCAPES.get(point);
        String percent = HexFormat.of().withPrefix("%(?:25)?").formatHex(character.getBytes(UTF_8));
        String unicode = character
                .chars()
                .mapToObj(unit -> "\\\\{1,4}u" + HexFormat.of().toHexDigits((char) unit))
                .collect(Collectors.joining());
        return "(?:" + (named == null ? "" : named + "|")
                + "(?i:" + percent + "|" + unicode + "|&#0*" + point + ";|&#x0*" + Integer.toHexString(point) + ";)"
                + "|\\\\{0,3}" + Pattern.quote(character) + ")";
    }

    /** Whether finding it in a result is no coincidence. Only an earlier release has accepted one that is not. */
    boolean isRecognisable() {
        return recognisable;
    }

    boolean isIn(String text) {
        return spellings.stream().anyMatch(text::contains)
                || (escaped != null && escaped.matcher(text).find());
    }

    /** Sets the positions that the secret takes up in a text. */
    void mark(String text, BitSet positions) {
        for (String spelling : spellings) {
            for (int at = text.indexOf(spelling); at >= 0; at = text.indexOf(spelling, at + 1)) {
                positions.set(at, at + spelling.length());
            }
        }
        if (escaped != null) {
            escaped.matcher(text).results().forEach(match -> positions.set(match.start(), match.end()));
        }
    }

    /** Returns the length of the longest end of a text that more text could make the secret, or an encoding of it. */
    int startedIn(String text) {
        int longest = 0;
        for (String spelling : spellings) {
            for (int at = text.indexOf(spelling.charAt(0), text.length() - spelling.length() + 1);
                    at >= 0 && text.length() - at > longest;
                    at = text.indexOf(spelling.charAt(0), at + 1)) {
                if (text.regionMatches(at, spelling, 0, text.length() - at)) {
                    longest = text.length() - at;
                }
            }
        }
        return longest;
    }

    /** Returns how the bytes of a {@code char[]} that holds the secret read as UTF-8. */
    String asWideText() {
        return new String(spellings.getFirst().getBytes(StandardCharsets.UTF_16BE), UTF_8);
    }
}
