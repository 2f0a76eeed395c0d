package dev.weir.engine.operation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.weir.api.AgentDefinition;
import dev.weir.api.Secret;
import dev.weir.schema.agent.AgentSchema;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class RedactorTest {
    @AgentDefinition
    interface Keeper {
        record Config(Secret<String> key) {}

        void keep();
    }

    static Redactor of(String secret) {
        return new Redactor(
                AgentSchema.of(Keeper.class).config().orElseThrow().of(new Keeper.Config(Secret.of("key", secret))));
    }

    @Provide
    Arbitrary<String> secrets() {
        return Arbitraries.strings()
                .withChars("abcXYZ019-_./+=%&\"\\<> \n\u00e9\u20ac")
                .ofMinLength(4)
                .ofMaxLength(40)
                .map(middle -> "q" + middle + "7");
    }

    private static String escaped(String text) {
        return new String(JsonStringEncoder.getInstance().quoteAsString(text));
    }

    private static byte[] item(String text) {
        return ("{\"type\":\"delta\",\"text\":\"" + escaped(text) + "\"}").getBytes(UTF_8);
    }

    @Property(seed = "161", tries = 200)
    void aSecretIsFoundInItsCommonEncodings(@ForAll("secrets") String secret, @ForAll @IntRange(max = 5) int lead) {
        Redactor redactor = of(secret + "\n");
        String url = URLEncoder.encode(secret, UTF_8);
        for (String text : List.of(
                secret,
                url,
                url.replace("+", "%20").replace("%2F", "/").replace("%3D", "%3d"),
                URLEncoder.encode(url.replace("+", "%20"), UTF_8),
                escaped(secret),
                escaped(escaped(secret)),
                escaped(secret).replace("/", "\\/").replace("=", "\\u003d").replace("\u00e9", "\\u00E9"),
                secret.replace("&", "&amp;").replace("<", "&lt;").replace("/", "&#x2F;"),
                HexFormat.of().formatHex(secret.getBytes(UTF_8)))) {
            assertThat(redactor.redact("got " + text + ", twice " + text)).isEqualTo("got [secret], twice [secret]");
            assertThatThrownBy(() -> redactor.requireNoSecret(item(text))).hasMessageContaining("configured secret");
        }
        byte[] credentials = ("u".repeat(lead) + secret + ":").getBytes(UTF_8);
        for (Base64.Encoder encoder : List.of(Base64.getEncoder(), Base64.getUrlEncoder())) {
            assertThat(redactor.redact(encoder.encodeToString(credentials))).matches(".{0,8}\\[secret].{0,5}");
        }
    }

    @Test
    void aLongSecretIsFoundEscapedAndWrapped() {
        String secret = IntStream.range(0, 4000)
                .mapToObj(n -> "{\n  \"kid\": \"k/" + n + "\"\n}")
                .collect(Collectors.joining(",", "[", "]"));
        Redactor redactor = of(secret);
        for (String text : List.of(
                secret,
                URLEncoder.encode(secret, UTF_8),
                escaped(secret),
                Base64.getMimeEncoder().encodeToString(secret.getBytes(UTF_8)))) {
            assertThat(redactor.redact("got " + text + "!")).matches("got \\[secret].{0,3}!");
            assertThatThrownBy(() -> redactor.requireNoSecret(item(text))).hasMessageContaining("configured secret");
        }
        String other = secret.replace("k/3999", "k/none");
        assertThat(redactor.redact(other)).isEqualTo(other);
    }

    @Test
    void aSecretIsFoundInPiecesOfOneValue() {
        Redactor redactor = of("Zq7xK2");
        for (String json :
                List.of("[\"Zq7\",\"xK2\"]", "[90,113,55,120,75,50]", "[{\"bytes\":\"WnE\"},{\"bytes\":\"N3hLMg\"}]")) {
            assertThatThrownBy(() -> redactor.requireNoSecret(json.getBytes(UTF_8)))
                    .hasMessageContaining("configured secret");
        }
    }

    @Test
    void aShortSecretOfAnEarlierReleaseIsMaskedAndFailsNoResult() {
        assertThat(of("12").redact("PIN 12")).isEqualTo("PIN [secret]");
        assertThat(of("12").requireNoSecret("120".getBytes(UTF_8))).isEmpty();
    }

    /** Cuts a text into items at random, and adds those that may be stored to a list. */
    private static void emit(Redactor redactor, String text, long seed, List<byte[]> emitted, List<byte[]> stored) {
        Random random = new Random(seed);
        HeldItems held = new HeldItems(redactor);
        try {
            for (int from = 0, to; from < text.length(); from = to) {
                to = Math.min(text.length(), from + random.nextInt(6));
                emitted.add(item(text.substring(from, to)));
                stored.addAll(held.add(emitted.getLast(), redactor.requireNoSecret(emitted.getLast())));
            }
        } finally {
            stored.addAll(held.release());
        }
    }

    @Property(seed = "162", tries = 300)
    void ofASplitSecretAtMostTheFirstCharactersAreStored(@ForAll("secrets") String secret, @ForAll long seed) {
        List<byte[]> stored = new ArrayList<>();
        assertThatThrownBy(() -> emit(of(secret), "It is " + secret + " now", seed, new ArrayList<>(), stored))
                .hasMessageContaining("configured secret");
        assertThat("It is " + secret.substring(0, HeldItems.HELD_CHARS_MIN - 1))
                .startsWith(
                        stored.stream().map(item -> Texts.of(item).get("text")).collect(Collectors.joining()));
    }

    @Property(seed = "163", tries = 300)
    void whatOnlyStartsLikeASecretIsStoredWholeAndInOrder(@ForAll("secrets") String secret, @ForAll long seed) {
        String start = secret.substring(0, secret.length() - 1);
        List<byte[]> emitted = new ArrayList<>();
        List<byte[]> stored = new ArrayList<>();
        emit(of(secret), start + start + "!" + start, seed, emitted, stored);
        assertThat(stored).isEqualTo(emitted);
    }
}
