package dev.weir.schema;

import static dev.weir.schema.Samples.decode;
import static dev.weir.schema.Samples.encode;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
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

    /** A present option has the same JSON, and takes no shortcut. */
    @Property(seed = "7", tries = 3000)
    void aStringByItselfIsWrittenAndReadAsAnyOther(@ForAll long seed) {
        Binding alone = Binding.of(String.class);
        Binding inOption = Binding.of(Holder.class).fields().get("text");
        Random random = new Random(seed);
        String letters = "ab \"\\/\n\177é€\u2028\uFFFD\uFFFF🌊";
        String text = random.ints(random.nextInt(5), 0, letters.length())
                .mapToObj(at -> letters.substring(at, at + 1))
                .collect(joining());
        assertThat(outcome(() -> encode(alone, text))).isEqualTo(outcome(() -> encode(inOption, Optional.of(text))));

        byte[] json = (" \"" + text + "\"").getBytes(StandardCharsets.UTF_8);
        if (random.nextBoolean()) {
            json[random.nextInt(json.length)] = (byte) random.nextInt();
        }
        assertThat(outcome(() -> Optional.of(PlainJson.decode(alone, json, 1, json.length - 1))))
                .isEqualTo(outcome(() -> PlainJson.decode(inOption, json, 1, json.length - 1)));
    }

    record Holder(Optional<String> text) {}

    private static Object outcome(Supplier<Object> work) {
        try {
            return work.get();
        } catch (InvalidValueException e) {
            return e.getClass();
        }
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
