package dev.weir.schema;

import static dev.weir.schema.Samples.decode;
import static dev.weir.schema.Samples.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.Binary;
import dev.weir.api.FilePath;
import dev.weir.api.Quantity;
import dev.weir.api.Restrict;
import dev.weir.api.Result;
import dev.weir.api.Text;
import dev.weir.api.ULong;
import dev.weir.api.Unit;
import dev.weir.schema.Samples.Busy;
import dev.weir.schema.Samples.Digits;
import dev.weir.schema.Samples.Failed;
import dev.weir.schema.Samples.Idle;
import dev.weir.schema.Samples.Job;
import dev.weir.schema.Samples.Light;
import dev.weir.schema.Samples.Note;
import dev.weir.schema.Samples.Of;
import dev.weir.schema.Samples.Target;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Agents are stored under these texts: a change here strands them. */
class PositionalTextTest {
    private static String text(Object value) {
        return PositionalText.format(Binding.of(value.getClass()), value).replace('"', '\'');
    }

    private static String text(Of<?> type, Object value) {
        return PositionalText.format(type.binding(), value).replace('"', '\'');
    }

    @Test
    void scalars() {
        assertThat(Stream.of(true, -5L, new ULong(-1), 'x', "å\n\\", Unit.VALUE).map(PositionalTextTest::text))
                .containsExactly("true", "-5", "18446744073709551615", "c'x'", "'å\\n\\\\'", "()");
        assertThat(Stream.of(0.1f, 2.0, -0.0, 2e23, 1e-5).map(PositionalTextTest::text))
                .containsExactly("0.1", "2.0", "-0.0", "200000000000000000000000.0", "0.00001");
    }

    @Test
    void richValues() {
        assertThat(text(new UUID(0, 10))).isEqualTo("@uuid'00000000-0000-0000-0000-00000000000a'");
        assertThat(text(Instant.EPOCH)).isEqualTo("@dt'1970-01-01T00:00:00Z'");
        assertThat(text(Duration.ofMillis(1500))).isEqualTo("@dur'PT1.5S'");
        assertThat(text(new FilePath("a/b"))).isEqualTo("@p'a/b'");
        assertThat(text(Text.of("hej", "sv"))).isEqualTo("@t[sv]'hej'");
        assertThat(text(Text.of("hej"))).isEqualTo("@t'hej'");
        assertThat(text(Binary.of(new byte[] {9, -6}, "a/b;c=]"))).isEqualTo("@b[a/b;c=\\]]'Cfo='");
        assertThat(text(new Of<@Restrict.Units("s") Quantity>() {}, new Quantity(15, 1, "s")))
                .isEqualTo("@qty'1.5 s'");
    }

    @Test
    void composites() {
        assertThat(text(new Note("t", Optional.of("b")))).isEqualTo("('t',s('b'))");
        assertThat(text(new Note("t", Optional.empty()))).isEqualTo("('t',n)");
        assertThat(text(new int[] {1, 2})).isEqualTo("[1,2]");
        assertThat(text(Light.Amber)).isEqualTo("v1");
        assertThat(text(new Of<EnumSet<Light>>() {}, EnumSet.of(Light.Green, Light.Red)))
                .isEqualTo("f(0,2)");
        assertThat(text(new Of<List<Job>>() {}, List.of(new Idle(), new Busy(3), new Failed(7, "jam"))))
                .isEqualTo("[v0,v1(3),v2((7,'jam'))]");
        assertThat(text(new Of<Target>() {}, new Digits("12"))).isEqualTo("u3('12')");
        assertThat(text(new Of<List<Result<Unit, Integer>>>() {}, List.of(Result.ok(), Result.err(1))))
                .isEqualTo("[ok,err(1)]");
    }

    @Test
    void equalValuesWrittenDifferentlyHaveOneText() {
        Of<Map<String, Integer>> map = new Of<Map<String, Integer>>() {};
        assertThat(text(map, decode(map.binding(), json("[['b',2],['a',1]]")))).isEqualTo("m[('a',1),('b',2)]");

        URI loud = URI.create("HTTPS://Me@EXAMPLE.com:080/A%2f?Q#F");
        URI quiet = URI.create("https://Me@example.com:80/A%2F?Q#F");
        assertThat(loud).isEqualTo(quiet);
        assertThat(text(loud)).isEqualTo(text(quiet)).isEqualTo("@u'https://Me@example.com:80/A%2F?Q#F'");
        assertThat(text(URI.create("file:/a"))).isEqualTo(text(URI.create("file:///a")));
    }

    @Test
    void halfACharacterIsRefusedRatherThanStoredAsAnother() {
        assertThatThrownBy(() -> text(new Note("🌊".substring(1), Optional.empty())))
                .hasMessageStartingWith("$.title: the string has half");
    }
}
