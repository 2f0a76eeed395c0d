package dev.weir.schema;

import static dev.weir.schema.Samples.decode;
import static dev.weir.schema.Samples.encode;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class EncodingPropertiesTest {
    private static final Binding BINDING = Binding.of(RandomValues.Everything.class);
    private static final Pattern TOKEN = Pattern.compile("\"(\\\\.|[^\"\\\\])*\"|[\\w.+-]+|.");
    private static final List<String> STRANGERS = List.of(
            "",
            "null",
            "true",
            "-1",
            "1e999",
            "4294967296",
            "0.5",
            "\"\"",
            "\"\\ud800\"",
            "\"$some\"",
            "\"kind\"",
            "\"Busy\"",
            "[]",
            "{}",
            "[",
            "{",
            "]",
            "}",
            ",",
            ":");

    @Property(seed = "1", tries = 500)
    void aValueComesBackEqualFromOneLine(@ForAll long seed) {
        Object value = new RandomValues(seed).everything(2);
        String encoded = encode(BINDING, value);
        Object decoded = decode(BINDING, encoded);

        assertThat(decoded).isEqualTo(value);
        assertThat(encoded).doesNotContain("\n", "\r").isEqualTo(encode(BINDING, decoded));
    }

    @Property(seed = "2", tries = 300)
    void changedBytesGiveAValueOrANamedError(@ForAll long seed) {
        byte[] original = PlainJson.encode(BINDING, new RandomValues(seed).everything(0));
        Random random = new Random(seed);
        for (int round = 0; round < 20; round++) {
            byte[] changed = Arrays.copyOf(original, round == 0 ? random.nextInt(1, original.length) : original.length);
            changed[random.nextInt(changed.length)] =
                    (byte) (random.nextBoolean() ? random.nextInt() : random.nextInt(' ', '~'));
            checkChanged(original, changed);
        }
    }

    @Property(seed = "3", tries = 300)
    void changedTokensGiveAValueOrANamedError(@ForAll long seed) {
        String original = encode(BINDING, new RandomValues(seed).everything(0));
        List<String> tokens =
                TOKEN.matcher(original).results().map(token -> token.group()).toList();
        Random random = new Random(seed);
        for (int round = 0; round < 20; round++) {
            List<String> changed = new ArrayList<>(tokens);
            List<String> source = random.nextBoolean() ? STRANGERS : tokens;
            changed.set(random.nextInt(changed.size()), source.get(random.nextInt(source.size())));
            checkChanged(
                    original.getBytes(StandardCharsets.UTF_8),
                    String.join("", changed).getBytes(StandardCharsets.UTF_8));
        }
    }

    /** What is accepted must be writable again, and must name another agent exactly if it is another value. */
    private static void checkChanged(byte[] original, byte[] changed) {
        Object after;
        try {
            after = PlainJson.decode(BINDING, changed, 0, changed.length);
        } catch (InvalidValueException e) {
            assertThat(e.getMessage()).startsWith("$").hasSizeLessThan(500).doesNotContain("\n");
            return;
        }
        Object before = PlainJson.decode(BINDING, original, 0, original.length);
        assertThat(decode(BINDING, encode(BINDING, after))).isEqualTo(after);
        assertThat(PositionalText.format(BINDING, after).equals(PositionalText.format(BINDING, before)))
                .isEqualTo(after.equals(before));
    }
}
