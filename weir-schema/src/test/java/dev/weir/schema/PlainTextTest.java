package dev.weir.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.Binary;
import dev.weir.api.ByteStream;
import dev.weir.api.UByte;
import dev.weir.api.ULong;
import dev.weir.schema.Samples.Job;
import dev.weir.schema.Samples.Light;
import dev.weir.schema.Samples.Of;
import dev.weir.schema.Samples.Point;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PlainTextTest {
    private static final Binding OPTION = new Of<Optional<Light>>() {}.binding();
    private static final Binding LIST = new Of<List<Integer>>() {}.binding();

    private static Object parse(Class<?> type, String... values) {
        return PlainText.parse(Binding.of(type), List.of(values));
    }

    @Test
    void tellsWhichTypesHaveAText() {
        assertThat(Stream.of(
                                boolean.class,
                                long.class,
                                float.class,
                                String.class,
                                UUID.class,
                                Instant.class,
                                Light.class)
                        .map(Binding::of))
                .allMatch(PlainText::isScalar)
                .allMatch(PlainText::isScalarOrOptionOrList);
        assertThat(List.of(OPTION, LIST)).noneMatch(PlainText::isScalar).allMatch(PlainText::isScalarOrOptionOrList);
        assertThat(Stream.of(Point.class, Job.class, Binary.class, int[][].class, ByteStream.class)
                        .map(Binding::of))
                .noneMatch(PlainText::isScalarOrOptionOrList);
    }

    @Test
    void readsScalarsWithoutQuotes() {
        assertThat(parse(String.class, "\"a,b\"")).isEqualTo("\"a,b\"");
        assertThat(parse(long.class, "-12")).isEqualTo(-12L);
        assertThat(parse(float.class, "1e2")).isEqualTo(100f);
        assertThat(parse(boolean.class, "false")).isEqualTo(false);
        assertThat(parse(boolean.class, "true")).isEqualTo(true);
        assertThat(parse(Instant.class, "1970-01-01T00:00:00Z")).isEqualTo(Instant.EPOCH);
    }

    @Test
    void countsValues() {
        assertThat(PlainText.parse(OPTION, List.of())).isEqualTo(Optional.empty());
        assertThat(PlainText.parse(OPTION, List.of("Amber"))).isEqualTo(Optional.of(Light.Amber));
        assertThat(PlainText.parse(LIST, List.of())).isEqualTo(List.of());
        assertThat(parse(int[].class, "1", "2")).isEqualTo(new int[] {1, 2});
        assertThatThrownBy(() -> parse(int.class)).hasMessageContaining("missing");
        assertThatThrownBy(() -> parse(int.class, "1", "1")).hasMessageContaining("expected one value, found 2");
        assertThatThrownBy(() -> PlainText.parse(OPTION, List.of("Red", "Red")))
                .hasMessageContaining("expected one value");
    }

    @Test
    void refusesWhatOnlyJavaWouldParse() {
        for (String text : List.of("NaN", "Infinity", "1f", "0x1p3", " 1", "")) {
            assertThatThrownBy(() -> parse(double.class, text)).isInstanceOf(InvalidValueException.class);
        }
        assertThatThrownBy(() -> parse(boolean.class, "TRUE")).hasMessage("$: expected true or false");
        assertThatThrownBy(() -> PlainText.parse(LIST, List.of("1", "+2")))
                .hasMessageStartingWith("$[1]: expected an integer");
        assertThatThrownBy(() -> parse(UByte.class, "256")).hasMessageContaining("from 0 to 255");
    }

    @Property(seed = "4")
    void numbersComeBackFromTheirText(@ForAll long integer, @ForAll double decimal) {
        assertThat(parse(long.class, Long.toString(integer))).isEqualTo(integer);
        assertThat(parse(ULong.class, Long.toUnsignedString(integer))).isEqualTo(new ULong(integer));
        assertThat(parse(double.class, Double.toString(decimal))).isEqualTo(decimal);
    }
}
