package dev.weir.server.openapi;

import dev.weir.api.AgentDefinition;
import dev.weir.api.Binary;
import dev.weir.api.CodePoint;
import dev.weir.api.Endpoint;
import dev.weir.api.FilePath;
import dev.weir.api.Quantity;
import dev.weir.api.Restrict;
import dev.weir.api.Result;
import dev.weir.api.Text;
import dev.weir.api.Tuple;
import dev.weir.api.UByte;
import dev.weir.api.UInt;
import dev.weir.api.ULong;
import dev.weir.api.UShort;
import dev.weir.api.Union;
import dev.weir.api.Unit;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** An agent with one method for each kind of type, served under the method's name. */
@AgentDefinition(mount = "/")
interface Kinds {
    enum Colour {
        RED,
        GREEN
    }

    record Person(String name, Optional<Integer> age) {}

    @Tuple
    record Pair(int left, String right) {}

    record Page<T>(List<T> items) {}

    record Tree(int value, List<Tree> children) {}

    sealed interface State {
        record Idle() implements State {}

        record Busy(int value) implements State {}

        record Then(State next, boolean soon) implements State {}
    }

    @Union
    sealed interface Link {
        @Union.When(prefix = "a.(")
        record Prefixed(String value) implements Link {}

        @Union.When(suffix = "$")
        record Suffixed(String value) implements Link {}

        @Union.When(contains = "[x]")
        record Containing(String value) implements Link {}

        @Union.When(regex = "^[0-9]+$")
        record Digits(String value) implements Link {}
    }

    @Union
    sealed interface Figure {
        @Union.When(field = "radius")
        record Circle(String kind, Optional<Integer> radius) implements Figure {}

        @Union.When(field = "kind", equalTo = "box")
        record Box(String kind, int side) implements Figure {}

        @Union.When(without = "kind")
        record Dot(int x) implements Figure {}
    }

    @Endpoint(method = "POST", path = "/bool")
    void bool(boolean value);

    @Endpoint(method = "POST", path = "/string")
    void string(String value);

    @Endpoint(method = "POST", path = "/character")
    void character(CodePoint value);

    @Endpoint(method = "POST", path = "/s8")
    void s8(byte value);

    @Endpoint(method = "POST", path = "/s16")
    void s16(short value);

    @Endpoint(method = "POST", path = "/s32")
    void s32(int value);

    @Endpoint(method = "POST", path = "/s64")
    void s64(long value);

    @Endpoint(method = "POST", path = "/u8")
    void u8(UByte value);

    @Endpoint(method = "POST", path = "/u16")
    void u16(UShort value);

    @Endpoint(method = "POST", path = "/u32")
    void u32(UInt value);

    @Endpoint(method = "POST", path = "/u64")
    void u64(ULong value);

    @Endpoint(method = "POST", path = "/f32")
    void f32(@Restrict.Range(max = 0.1) float value);

    @Endpoint(method = "POST", path = "/f64")
    void f64(@Restrict.Range(min = -1e300) double value);

    @Endpoint(method = "POST", path = "/narrow")
    void narrow(@Restrict.Range(min = 1, max = 5) int value);

    @Endpoint(method = "POST", path = "/narrowWide")
    void narrowWide(@Restrict.Range(min = -15, max = 1200) long value);

    @Endpoint(method = "POST", path = "/uuid")
    void uuid(UUID value);

    @Endpoint(method = "POST", path = "/datetime")
    void datetime(Instant value);

    @Endpoint(method = "POST", path = "/duration")
    void duration(Duration value);

    @Endpoint(method = "POST", path = "/quantity")
    void quantity(@Restrict.Units({"s", "ms"}) Quantity value);

    @Endpoint(method = "POST", path = "/text")
    void text(Text value);

    @Endpoint(method = "POST", path = "/narrowText")
    void narrowText(
            @Restrict.Length(min = 2, max = 3) @Restrict.Regex("^h") @Restrict.Languages({"sv", "en-GB"}) Text value);

    @Endpoint(method = "POST", path = "/binary")
    void binary(Binary value);

    @Endpoint(method = "POST", path = "/narrowBinary")
    void narrowBinary(@Restrict.Length(min = 2, max = 4) @Restrict.MimeTypes("image/svg+xml") Binary value);

    @Endpoint(method = "POST", path = "/path")
    void path(FilePath value);

    @Endpoint(method = "POST", path = "/url")
    void url(URI value);

    @Endpoint(method = "POST", path = "/narrowUrl")
    void narrowUrl(@Restrict.Urls(schemes = "https", hosts = "example.com") URI value);

    @Endpoint(method = "POST", path = "/enumeration")
    void enumeration(Colour value);

    @Endpoint(method = "POST", path = "/flags")
    void flags(EnumSet<Colour> value);

    @Endpoint(method = "POST", path = "/person")
    void person(Person value);

    @Endpoint(method = "POST", path = "/tuple")
    void tuple(Pair value);

    @Endpoint(method = "POST", path = "/unit")
    void unit(Unit value);

    @Endpoint(method = "POST", path = "/list")
    void list(List<Boolean> value);

    @Endpoint(method = "POST", path = "/fixedList")
    void fixedList(@Restrict.FixedLength(2) List<Integer> value);

    @Endpoint(method = "POST", path = "/map")
    void map(Map<String, Integer> value);

    @Endpoint(method = "POST", path = "/variant")
    void variant(State value);

    @Endpoint(method = "POST", path = "/stringUnion")
    void stringUnion(Link value);

    @Endpoint(method = "POST", path = "/objectUnion")
    void objectUnion(Figure value);

    @Endpoint(method = "POST", path = "/option")
    void option(Optional<Integer> value);

    @Endpoint(method = "POST", path = "/nestedOption")
    void nestedOption(Optional<Optional<Optional<Integer>>> value);

    @Endpoint(method = "POST", path = "/result")
    void result(Result<Integer, Unit> value);

    @Endpoint(method = "POST", path = "/generic")
    void generic(Page<Person> value);

    @Endpoint(method = "POST", path = "/genericOfOther")
    void genericOfOther(Page<Integer> value);

    @Endpoint(method = "POST", path = "/genericOfNarrow")
    void genericOfNarrow(Page<@Restrict.Range(min = 1) Integer> value);

    @Endpoint(method = "POST", path = "/recursive")
    void recursive(Tree value);
}
