package dev.weir.protocol.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class JsonBatchTest {
    private static List<String> split(String body) {
        Messages items = JsonBatch.split(body.getBytes(UTF_8));
        return IntStream.range(0, items.count())
                .mapToObj(i -> new String(items.data(), items.start(i), items.length(i), UTF_8))
                .toList();
    }

    @Test
    void flattensExactlyOneLevel() {
        assertThat(split("{\"a\": [1, 2]}")).containsExactly("{\"a\":[1,2]}");
        assertThat(split("[[1,2], [3], []]")).containsExactly("[1,2]", "[3]", "[]");
        assertThat(split(" 1e400 ")).containsExactly("1e400");
        assertThat(split("[ ]")).isEmpty();
    }

    @Test
    void readsAFileSavedOnWindows() {
        assertThat(split("\uFEFF[\r\n  \"a b\",\r\n  \"c,]\\\\\"\r\n]\r\n")).containsExactly("\"a b\"", "\"c,]\\\\\"");
    }

    @Test
    void namesWhatIsWrong() {
        assertThatThrownBy(() -> split("[1,\n2,]")).hasMessageContaining("not valid JSON at line 2");
        assertThatThrownBy(() -> split("[\r\n\"é\" 1]")).hasMessageContaining("at line 2, column 5");
        assertThatThrownBy(() -> split("1\n2")).hasMessageContaining("second JSON value at line 2");
        assertThatThrownBy(() -> split("\uFEFF")).hasMessageContaining("no JSON");
        assertThatThrownBy(() -> split(" ")).hasMessageContaining("no JSON");
        assertThatThrownBy(() -> split("\"open")).hasMessageContaining("not valid JSON");
        assertThatThrownBy(() -> split("[\"a\\x\"]")).hasMessageContaining("not valid JSON");
        assertThatThrownBy(() -> split("[\"line\nbreak\"]")).hasMessageContaining("not valid JSON");
        assertThatThrownBy(() -> JsonBatch.split("[1]".getBytes(StandardCharsets.UTF_16)))
                .hasMessageContaining("UTF-8");
        assertThatThrownBy(() -> JsonBatch.split(new byte[] {'"', (byte) 0xC0, (byte) 0x8A, '"'}))
                .hasMessageContaining("UTF-8");
    }

    @Test
    void holdsItsLimitsExactly() {
        assertThat(split("[" + "0,".repeat(4095) + "0]")).hasSize(4096);
        assertThatThrownBy(() -> split("[" + "0,".repeat(4096) + "0]"))
                .matches(e -> ((ProtocolException) e).isTooLarge());
        assertThat(split("[".repeat(65) + "]".repeat(65))).hasSize(1);
        assertThatThrownBy(() -> split("[".repeat(66) + "]".repeat(66))).hasMessageContaining("nested");
        assertThat(split("\"" + "[".repeat(100) + "\"")).hasSize(1);
    }

    @Property(seed = "11", tries = 300)
    void dropsOnlyTheWhiteSpaceBetweenTokens(@ForAll long seed) {
        Random random = new Random(seed);
        List<String> items = IntStream.range(0, random.nextInt(6))
                .mapToObj(i -> value(random, 3))
                .toList();
        String spaced = ("~[~" + String.join("~,~", items) + "~]~")
                .replace("~", List.of("", " ", "\r\n\t").get(random.nextInt(3)));
        assertThat(split(spaced))
                .isEqualTo(items.stream().map(item -> item.replace("~", "")).toList());
    }

    @Property(seed = "12", tries = 2000)
    void whateverItAcceptsReadsBackTheSame(@ForAll long seed) {
        Random random = new Random(seed);
        StringBuilder body =
                new StringBuilder(("[" + value(random, 3) + "," + value(random, 3) + "]").replace("~", " "));
        body.setCharAt(random.nextInt(body.length()), "[]{},:\"\\ \n1".charAt(random.nextInt(11)));
        List<String> items;
        try {
            items = split(body.toString());
        } catch (ProtocolException e) {
            assertThat(e.getMessage()).contains("JSON");
            return;
        }
        assertThat(items).noneMatch(item -> item.contains("\n"));
        assertThat(split("[" + String.join(",", items) + "]")).isEqualTo(items);
    }

    @Property(seed = "13", tries = 30_000)
    void acceptsExactlyWhatJacksonDoes(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        StringBuilder body =
                new StringBuilder(value(random, random.nextInt(4)).replace("~", random.nextBoolean() ? "" : " "));
        String strangers = "[]{},:\"\\/ \t\n\0\037\177019.eE+-uaFgntrlsé'";
        for (int changes = random.nextInt(3); changes > 0 && !body.isEmpty(); changes--) {
            int at = random.nextInt(body.length() + 1);
            String stranger = String.valueOf(strangers.charAt(random.nextInt(strangers.length())));
            body.replace(at, at + random.nextInt(2), random.nextInt(4) == 0 ? "" : stranger);
        }
        List<String> expected = tokensOf(body.toString());
        if (expected.isEmpty()) {
            assertThatThrownBy(() -> split(body.toString()), "%s", body).isInstanceOf(ProtocolException.class);
        } else {
            String joined = String.join(",", split(body.toString()));
            assertThat(tokensOf(expected.get(0).equals("START_ARRAY [") ? "[" + joined + "]" : joined))
                    .isEqualTo(expected);
        }
    }

    /** Returns none unless the text is exactly one value. */
    private static List<String> tokensOf(String json) throws IOException {
        List<String> tokens = new ArrayList<>();
        try (JsonParser parser = new JsonFactory().createParser(json)) {
            while (parser.nextToken() != null) {
                tokens.add(parser.currentToken() + " " + parser.getText());
                if (parser.getParsingContext().inRoot()) {
                    return parser.nextToken() == null ? tokens : List.of();
                }
            }
        } catch (JsonProcessingException e) {
            return List.of();
        }
        return List.of();
    }

    @Test
    void aPageHoldsTheDeepestItemThatWasAccepted() {
        String deepest = "{\"a\":".repeat(65) + "1" + "}".repeat(65);
        assertThat(split(deepest)).containsExactly(deepest);
        assertThat(JsonBatch.splitPage(("[" + deepest + "]").getBytes(UTF_8)).count())
                .isEqualTo(1);
        assertThat(JsonBatch.splitPage(new byte[0]).count()).isZero();
    }

    /** Returns JSON with a tilde wherever white space may go. */
    private static String value(Random random, int depth) {
        return switch (random.nextInt(depth == 0 ? 3 : 5)) {
            case 0 ->
                List.of("null", "true", "false", "0", "-1.50e3", "0.1E+2", "9007199254740993", "[~]", "{~}")
                        .get(random.nextInt(9));
            case 1, 2 ->
                List.of(
                                "\"\"",
                                "\"a, b]\"",
                                "\"\\\"{ \"",
                                "\"\\\\\"",
                                "\"é λ\"",
                                "\"longer than a word \\u00e9\\n, and than two\"")
                        .get(random.nextInt(6));
            case 3 -> "[~" + value(random, depth - 1) + "~,~" + value(random, depth - 1) + "]";
            default -> "{\"k\"~:~" + value(random, depth - 1) + (random.nextBoolean() ? "~}" : "~,~\"l\":1}");
        };
    }
}
