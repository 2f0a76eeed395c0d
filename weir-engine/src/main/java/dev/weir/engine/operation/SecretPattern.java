package dev.weir.engine.operation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.schema.agent.AgentConfig;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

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

    /** Where mail, PEM and base64(1) wrap their lines, also as JSON writes that. */
    private static final Pattern LINE_BREAK = Pattern.compile("[\r\n]|\\\\{1,4}[rn]");

    /** Compiling and matching recurse on each character that can be escaped, so a pattern covers only a piece of a secret. */
    private static final int PIECE_CHARS = 64;

    private final boolean recognisable;

    /** The secret, and its encodings. */
    private final List<String> spellings;

    /** Every encoder escapes other characters, so each may or may not be. These match one after another, and there is none if nothing is ever escaped. */
    private final List<Pattern> escaped;

    SecretPattern(String secret) {
        recognisable = secret.length() >= AgentConfig.SECRET_CHARS_MIN;
        spellings = recognisable ? spellingsOf(secret) : List.of(secret);
        escaped = secret.chars().allMatch(SecretPattern::isPlain) ? List.of() : piecesOf(secret);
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

    /** A match cannot step back into an earlier piece, so a piece ends after a plain character where it can. */
    private static List<Pattern> piecesOf(String secret) {
        List<Pattern> pieces = new ArrayList<>();
        StringBuilder piece = new StringBuilder();
        int length = 0;
        for (int point : secret.codePoints().toArray()) {
            piece.append(isPlain(point) ? Character.toString(point) : escapesOf(point));
            if (++length >= (isPlain(point) ? PIECE_CHARS : 2 * PIECE_CHARS)) {
                pieces.add(Pattern.compile(piece.toString()));
                piece.setLength(0);
                length = 0;
            }
        }
        pieces.add(Pattern.compile(piece.toString()));
        return List.copyOf(pieces);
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
        BitSet positions = new BitSet(0);
        mark(text, positions);
        return !positions.isEmpty();
    }

    /** Sets the positions that the secret takes up in a text. */
    void mark(String text, BitSet positions) {
        markSpellings(text, IntUnaryOperator.identity(), positions);
        if (text.indexOf('\n') >= 0 || text.indexOf('\\') >= 0) {
            markWrapped(text, positions);
        }
        if (!escaped.isEmpty()) {
            Matcher start = escaped.getFirst().matcher(text);
            for (int from = 0; start.find(from); from = start.start() + 1) {
                positions.set(start.start(), Math.max(start.start(), endOfLaterPieces(text, start.end())));
            }
        }
    }

    private void markSpellings(String text, IntUnaryOperator toPosition, BitSet positions) {
        for (String spelling : spellings) {
            for (int at = text.indexOf(spelling); at >= 0; at = text.indexOf(spelling, at + 1)) {
                positions.set(toPosition.applyAsInt(at), toPosition.applyAsInt(at + spelling.length() - 1) + 1);
            }
        }
    }

    private void markWrapped(String text, BitSet positions) {
        Matcher breaks = LINE_BREAK.matcher(text);
        String joined = breaks.replaceAll("");
        if (spellings.stream().anyMatch(joined::contains)) {
            BitSet kept = new BitSet();
            kept.set(0, text.length());
            breaks.reset().results().forEach(match -> kept.clear(match.start(), match.end()));
            int[] origins = kept.stream().toArray();
            markSpellings(joined, at -> origins[at], positions);
        }
    }

    /** Returns -1 if they do not follow. */
    private int endOfLaterPieces(String text, int from) {
        int end = from;
        for (Pattern piece : escaped.subList(1, escaped.size())) {
            Matcher next = piece.matcher(text).region(end, text.length());
            if (!next.lookingAt()) {
                return -1;
            }
            end = next.end();
        }
        return end;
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
