package dev.weir.schema;

import static dev.weir.schema.Samples.decode;
import static dev.weir.schema.Samples.encode;
import static dev.weir.schema.Samples.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.AgentStream;
import dev.weir.api.Binary;
import dev.weir.api.ByteStream;
import dev.weir.api.CodePoint;
import dev.weir.api.FilePath;
import dev.weir.api.Quantity;
import dev.weir.api.Restrict;
import dev.weir.api.Result;
import dev.weir.api.Text;
import dev.weir.api.UByte;
import dev.weir.api.UInt;
import dev.weir.api.ULong;
import dev.weir.api.UShort;
import dev.weir.api.Unit;
import dev.weir.schema.Samples.Busy;
import dev.weir.schema.Samples.Digits;
import dev.weir.schema.Samples.Expr;
import dev.weir.schema.Samples.Failed;
import dev.weir.schema.Samples.Group;
import dev.weir.schema.Samples.Idle;
import dev.weir.schema.Samples.Image;
import dev.weir.schema.Samples.Job;
import dev.weir.schema.Samples.Light;
import dev.weir.schema.Samples.Literal;
import dev.weir.schema.Samples.Mail;
import dev.weir.schema.Samples.Nobody;
import dev.weir.schema.Samples.Note;
import dev.weir.schema.Samples.Of;
import dev.weir.schema.Samples.Pair;
import dev.weir.schema.Samples.Phone;
import dev.weir.schema.Samples.Point;
import dev.weir.schema.Samples.Room;
import dev.weir.schema.Samples.Sum;
import dev.weir.schema.Samples.Target;
import dev.weir.schema.Samples.Tree;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class PlainJsonTest {
    private static void both(Binding binding, Object value, String singleQuoted) {
        assertThat(encode(binding, value)).isEqualTo(json(singleQuoted));
        assertThat(decode(binding, json(singleQuoted))).isEqualTo(value);
    }

    private static void both(Object value, String singleQuoted) {
        both(Binding.of(value.getClass()), value, singleQuoted);
    }

    @Test
    void scalars() {
        both(true, "true");
        both(false, "false");
        both("a\nb 🌊", "'a\\nb 🌊'");
        both('å', "'å'");
        both(new CodePoint(0x1F30A), "'🌊'");
        both(UUID.fromString("3f0c5a52-7d1e-4b68-9a40-0c2d8e6f1b77"), "'3f0c5a52-7d1e-4b68-9a40-0c2d8e6f1b77'");
        both(new FilePath("a//b/"), "'a//b/'");
        both(URI.create("https://example.com/a?b#c"), "'https://example.com/a?b#c'");
        both(Instant.parse("2027-03-04T05:06:07.000000008Z"), "'2027-03-04T05:06:07.000000008Z'");
    }

    @Test
    void numbersAtTheirLimits() {
        both(Byte.MIN_VALUE, "-128");
        both(Short.MAX_VALUE, "32767");
        both(Integer.MIN_VALUE, "-2147483648");
        both(Long.MIN_VALUE, "'-9223372036854775808'");
        both(UByte.of(255), "255");
        both(UShort.of(65535), "65535");
        both(UInt.of(4294967295L), "4294967295");
        both(new ULong(-1), "'18446744073709551615'");
        both(0.1f, "0.1");
        both(-0.0, "-0.0");
        both(Double.MAX_VALUE, "1.7976931348623157E308");
    }

    @Test
    void richValues() {
        both(Text.of("hej", "sv"), "{'text':'hej','language':'sv'}");
        both(Text.of("hej"), "{'text':'hej'}");
        both(Binary.of(new byte[] {9, (byte) 250}, "a/b"), "{'bytes':'Cfo','mimeType':'a/b'}");
        both(Binary.of(new byte[] {-5, -1, -2}), "{'bytes':'-__-'}");
        both(Duration.ofNanos(250), "{'nanoseconds':'250'}");
        both(Duration.ofNanos(Long.MIN_VALUE), "{'nanoseconds':'-9223372036854775808'}");
        both(
                new Of<@Restrict.Units("s") Quantity>() {}.binding(),
                Quantity.of(new BigDecimal("1.5"), "s"),
                "{'mantissa':'15','scale':1,'unit':'s'}");
    }

    @Test
    void recordsAndCollections() {
        both(new Note("t", Optional.empty()), "{'title':'t','body':null}");
        both(Unit.VALUE, "[]");
        both(new Of<Pair<String, Long>>() {}.binding(), new Pair<>("a", 1L), "['a','1']");
        both(
                new Of<Tree<Integer>>() {}.binding(),
                new Tree<>(1, List.of(new Tree<>(2, List.of()))),
                "{'label':1,'children':[{'label':2,'children':[]}]}");
        both(new Of<List<? extends Point>>() {}.binding(), List.of(new Point(1, 2)), "[{'x':1,'y':2}]");
        both(new long[][] {{1}, {}}, "[['1'],[]]");
        both(
                new Of<Optional<String>[]>() {}.binding(),
                new Optional<?>[] {Optional.of("a"), Optional.empty()},
                "['a',null]");
        both(new Of<Map<Point, String>>() {}.binding(), Map.of(new Point(1, 2), "a"), "[[{'x':1,'y':2},'a']]");
    }

    @Test
    void choices() {
        both(Binding.of(Light.class), Light.Green, "'Green'");
        both(new Of<EnumSet<Light>>() {}.binding(), EnumSet.of(Light.Green, Light.Red), "['Red','Green']");
        both(Binding.of(Job.class), new Idle(), "'Idle'");
        both(Binding.of(Job.class), new Busy(3), "{'Busy':3}");
        both(Binding.of(Job.class), new Failed(7, "jam"), "{'Failed':{'code':7,'reason':'jam'}}");
        both(
                new Of<Expr<Long>>() {}.binding(),
                new Sum<>(new Literal<>(1L), new Literal<>(2L)),
                "{'Sum':{'left':{'Literal':'1'},'right':{'Literal':'2'}}}");
        both(new Of<Result<Integer, Unit>>() {}.binding(), Result.ok(1), "{'ok':1}");
        both(new Of<Result<Integer, Unit>>() {}.binding(), Result.err(Unit.VALUE), "{'err':null}");
        both(new Of<Result<Unit, String>>() {}.binding(), Result.ok(), "{'ok':null}");
    }

    @Test
    void aUnionIsItsBodyAlone() {
        Group inner = new Group(List.of(new Room("room", 2), new Nobody()), "group");
        both(
                Binding.of(Target.class),
                new Group(
                        List.of(
                                new Mail("mailto:å"),
                                new Image(new FilePath("a.png")),
                                new Phone("1+1"),
                                new Digits("12"),
                                inner),
                        "group"),
                "{'members':['mailto:å','a.png','1+1','12',{'members':[{'kind':'room','floor':2},{}],'kind':'group'}],'kind':'group'}");
        assertThat(decode(
                        new Of<Tree<Target>>() {}.binding(),
                        json(" { 'label' :\n { 'floor' : 1, 'kind' : 'room' } , 'children':[]}")))
                .isEqualTo(new Tree<>(new Room("room", 1), List.of()));
    }

    @Test
    void nestedOptionsStayDistinct() {
        Binding binding = new Of<Optional<Optional<Optional<Point>>>>() {}.binding();
        both(binding, Optional.empty(), "null");
        both(binding, Optional.of(Optional.empty()), "{'$some':null}");
        both(binding, Optional.of(Optional.of(Optional.empty())), "{'$some':{'$some':null}}");
        both(binding, Optional.of(Optional.of(Optional.of(new Point(1, 2)))), "{'x':1,'y':2}");
    }

    @Test
    void otherSpellingsOfAValueAreRead() {
        assertThat(decode(Binding.of(Note.class), json("{'title':'t'}"))).isEqualTo(new Note("t", Optional.empty()));
        assertThat(decode(Binding.of(Point.class), json(" {'y':2,'x':1}\n"))).isEqualTo(new Point(1, 2));
        assertThat(decode(Binding.of(double.class), "3")).isEqualTo(3.0);
        assertThat(decode(Binding.of(String.class), json("'\\ud83c\\udf0a'"))).isEqualTo("🌊");
        assertThat(decode(Binding.of(Instant.class), json("'1970-01-01t01:00:00+01:00'")))
                .isEqualTo(Instant.EPOCH);
        assertThat(decode(Binding.of(UUID.class), json("'00000000-0000-0000-0000-00000000000A'")))
                .isEqualTo(new UUID(0, 10));
        assertThat(encode(new Of<Optional<String>>() {}.binding(), null)).isEqualTo("null");
    }

    @Test
    void onlyTheGivenRangeIsRead() {
        byte[] batch = json("['å',{'kind':'room','floor':1},2]").getBytes(StandardCharsets.UTF_8);
        assertThat(PlainJson.decode(Binding.of(Target.class), batch, 6, batch.length - 9))
                .isEqualTo(new Room("room", 1));
    }

    @Test
    void longTextSurvivesTheWritersBuffers() {
        for (String text : List.of("🌊".repeat(20_000), "a" + "🌊".repeat(20_000), "\n🌊".repeat(20_000))) {
            assertThat(decode(Binding.of(String.class), encode(Binding.of(String.class), text)))
                    .isEqualTo(text);
        }
        Binary large = Binary.of(new byte[16 << 20]);
        assertThat(decode(Binding.of(Binary.class), encode(Binding.of(Binary.class), large)))
                .isEqualTo(large);
    }

    @Test
    void mapsKeepTheirOrderOrAreSorted() {
        Binding binding = new Of<Map<Integer, Boolean>>() {}.binding();
        String shuffled = "[[100,true],[2,true],[33,true],[-1,true]]";
        Map<?, ?> decoded = (Map<?, ?>) decode(binding, shuffled);
        assertThat(encode(binding, decoded)).isEqualTo(shuffled);
        assertThat(encode(binding, Collections.unmodifiableMap(decoded))).isEqualTo(shuffled);
        for (Map<?, ?> unordered :
                List.of(new HashMap<>(decoded), new ConcurrentHashMap<>(decoded), Map.copyOf(decoded))) {
            assertThat(encode(binding, unordered)).isEqualTo("[[-1,true],[2,true],[33,true],[100,true]]");
            assertThat(List.of(Collections.unmodifiableMap(unordered), Collections.synchronizedMap(unordered)))
                    .allSatisfy(view -> assertThat(encode(binding, view)).isEqualTo(encode(binding, unordered)));
        }
        assertThat(encode(
                        new Of<Map<Job, Integer>>() {}.binding(),
                        Map.of(new Busy(2), 3, new Idle(), 1, new Busy(1), 2)))
                .isEqualTo(json("[['Idle',1],[{'Busy':1},2],[{'Busy':2},3]]"));
    }

    private record Feeds(List<AgentStream<Point>> many, Optional<ByteStream> raw) {}

    @Test
    void streamsAreNumberedInOrderAndOpenedByNumber() {
        List<AgentStream<?>> streams = new ArrayList<>();
        List<Boolean> bytes = new ArrayList<>();
        StreamRefs refs = new StreamRefs() {
            @Override
            public int export(AgentStream<?> stream, Binding element) {
                streams.add(stream);
                bytes.add(element.isByte());
                return streams.size() - 1;
            }

            @Override
            public AgentStream<?> open(int ref, Binding element) {
                return element.isByte() ? AgentStream.of(UByte.of(ref)) : streams.get(ref);
            }
        };
        Binding binding = Binding.of(Feeds.class);
        Feeds feeds = new Feeds(
                List.of(AgentStream.of(new Point(1, 1)), AgentStream.of(new Point(2, 2))),
                Optional.of(ByteStream.ofBytes(new byte[0])));

        byte[] encoded = PlainJson.encode(binding, feeds, refs);
        Feeds opened = (Feeds) PlainJson.decode(binding, encoded, 0, encoded.length, refs);

        assertThat(encoded)
                .asString(StandardCharsets.UTF_8)
                .isEqualTo(json("{'many':[{'$stream':0},{'$stream':1}],'raw':{'$stream':2}}"));
        assertThat(bytes).containsExactly(false, false, true);
        assertThat(opened.many().get(1).toList()).containsExactly(new Point(2, 2));
        assertThat(opened.raw().orElseThrow().toByteArray()).containsExactly(2);
        assertThatThrownBy(() -> PlainJson.encode(binding, feeds)).hasMessageStartingWith("$.many[0]: a stream cannot");
        assertThatThrownBy(() -> PlainJson.decode(binding, encoded, 0, encoded.length))
                .hasMessageStartingWith("$.many[0]: a stream cannot");
    }
}
