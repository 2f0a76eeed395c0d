package dev.weir.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTextTest {
    record Page(String title, List<String> parts, Map<String, String> notes) {}

    private static final Binding PAGE = Binding.of(Page.class);
    private static final List<String> CHARACTERS =
            List.of("a", "\"", "\\", "\n", "\u0001", "\u00e9", "\u4e16", "\ud83d\ude00", ":", "u");

    private static String text(Random random) {
        int length = List.of(0, 3, JsonText.PIECE_BYTES / 2, JsonText.PIECE_BYTES, 150_000)
                .get(random.nextInt(5));
        int kinds = 1 + random.nextInt(CHARACTERS.size());
        return random.ints(length, 0, kinds).mapToObj(CHARACTERS::get).collect(Collectors.joining());
    }

    private static Object decode(String json) {
        byte[] bytes = (" " + json + "x").getBytes(UTF_8);
        return PlainJson.decode(PAGE, bytes, 1, bytes.length - 2);
    }

    @Test
    void stringsOfAnyLengthComeBackWhereverTheirPiecesEnd() {
        for (int seed = 0; seed < 40; seed++) {
            Random random = new Random(seed);
            Page page = new Page(text(random), List.of(text(random), "", text(random)), Map.of("k", text(random)));
            String json = new String(PlainJson.encode(PAGE, page), UTF_8);
            assertThat(page.equals(decode(json))).as("seed %d", seed).isTrue();
            assertThat(page.equals(decode(json.replace("\ud83d\ude00", "\\ud83d\\ude00"))))
                    .as("seed %d, escaped", seed)
                    .isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"\\x", "\\u12", "\\ud83d", "\n", "\""})
    void aLongStringIsCheckedLikeAShortOne(String fault) {
        String filler = "a".repeat(JsonText.PIECE_BYTES + 1);
        for (String title : List.of(fault + filler.replace('a', 'z'), filler + fault)) {
            assertThatThrownBy(() -> decode("{\"parts\":[],\"notes\":{},\"title\":\"" + title + "\"}"))
                    .isInstanceOf(InvalidValueException.class);
        }
    }

    @Test
    void aLongNameIsStillRefused() {
        assertThatThrownBy(() -> decode("{\"" + "a".repeat(100_000) + "\" : 1}"))
                .hasMessageContaining("far too long");
    }
}
