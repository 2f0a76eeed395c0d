package dev.weir.schema.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.ByteStream;
import dev.weir.api.Restrict;
import dev.weir.api.Tuple;
import dev.weir.schema.Binding;
import dev.weir.schema.InvalidValueException;
import dev.weir.schema.SchemaType;
import dev.weir.schema.StreamRefs;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class AgentSchemaTest {
    interface Shelf<T> {
        record Id(String name, Optional<Integer> shard) {
            public Id {
                if (name.isEmpty()) {
                    throw new IllegalArgumentException("a name is needed");
                }
            }
        }

        List<T> all();

        void put(T item);

        Object peek();

        void clear();
    }

    interface Clearable {
        void clear();
    }

    @AgentDefinition(name = "word-shelf")
    interface Words extends Shelf<String>, Clearable {
        @Override
        void put(String word);

        @Override
        String peek();

        default int count() {
            return all().size();
        }

        static Object helper() {
            return "not a method of the agent";
        }

        @Override
        String toString();
    }

    record Halves(AgentStream<Integer> even, ByteStream odd) {}

    record Labelled(String label, AgentStream<String> items) {}

    @Tuple
    record Both(AgentStream<String> left, AgentStream<String> right) {}

    record Nothing() {}

    @AgentDefinition
    interface Shapes {
        void none();

        Nothing value();

        AgentStream<String> direct(
                AgentStream<String> first, @Restrict.Range(min = 1) int size, ByteStream second, Optional<String> note);

        Halves split();

        Labelled labelled();

        Both tuple();

        void listed(List<AgentStream<String>> inputs);

        void inInputItems(AgentStream<Labelled> input);

        AgentStream<AgentStream<String>> inOutputItems();
    }

    private static final AgentSchema WORDS = AgentSchema.of(Words.class);
    private static final AgentSchema SHAPES = AgentSchema.of(Shapes.class);
    private static final Parameters DIRECT = shape("direct").parameters();

    private static MethodSchema shape(String name) {
        return SHAPES.method(name).orElseThrow();
    }

    private static List<String> slots(String method) {
        return shape(method).slots().stream()
                .map(slot -> slot.kind() + " " + slot.name() + " " + slot.index() + " " + slot.element())
                .toList();
    }

    private static String text(byte[] json) {
        return new String(json, StandardCharsets.UTF_8).replace('"', '\'');
    }

    private static byte[] bytes(String singleQuoted) {
        return singleQuoted.replace('\'', '"').getBytes(StandardCharsets.UTF_8);
    }

    @Test
    void inheritedAndDefaultMethodsCountOnceWithTheirConcreteTypes() {
        assertThat(WORDS.name()).isEqualTo("word-shelf");
        assertThat(WORDS.javaType()).isEqualTo(Words.class);
        assertThat(WORDS.methods())
                .extracting(MethodSchema::name)
                .containsExactly("all", "clear", "count", "peek", "put");
        assertThat(WORDS.method("helper")).isEmpty();
        assertThat(WORDS.method("all").orElseThrow().result().type())
                .isEqualTo(new SchemaType.ListType(new SchemaType.StringType()));
        assertThat(WORDS.method("put").orElseThrow().parameters().graph().root())
                .isEqualTo(
                        new SchemaType.RecordType(List.of(new SchemaType.Field("word", new SchemaType.StringType()))));
    }

    @Test
    void anIdIsBuiltAndShownFromItsValues() {
        Object[] values = WORDS.id().decode(bytes("{'name':'a b','shard':2}"));

        assertThat(WORDS.idType()).contains(Shelf.Id.class);
        assertThat(WORDS.newId(values)).isEqualTo(new Shelf.Id("a b", Optional.of(2)));
        assertThat(WORDS.displayId(values)).isEqualTo("word-shelf(\"a b\",s(2))");
        assertThatThrownBy(() -> WORDS.newId(new Object[] {"", Optional.empty()}))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContaining("a name is needed");
        assertThatThrownBy(() -> WORDS.displayId(new Object[] {"a"}))
                .hasMessageContaining("expected 2 values, found 1");
    }

    @Test
    void aTypeWithoutAnIdHasOneAgent() {
        assertThat(SHAPES.idType()).isEmpty();
        assertThat(SHAPES.id().list()).isEmpty();
        assertThat(SHAPES.newId(new Object[0])).isNull();
        assertThat(SHAPES.displayId(new Object[0])).isEqualTo("Shapes()");
        assertThat(text(SHAPES.id().encode(new Object[0]))).isEqualTo("{}");
    }

    @Test
    void slotsAreNumberedInOrder() {
        assertThat(shape("none").result()).isNull();
        assertThat(slots("none")).isEmpty();
        assertThat(slots("value")).containsExactly("VALUE $result 0 Nothing");
        assertThat(slots("direct"))
                .containsExactly("INPUT first 1 String", "INPUT second 3 UByte", "OUTPUT $result 2 String");
        assertThat(slots("split")).containsExactly("OUTPUT even 2 Integer", "OUTPUT odd 4 UByte");
        assertThat(slots("labelled")).isEmpty();
        assertThat(slots("tuple")).isEmpty();
    }

    @Test
    void streamsThatAreNotSlotsAreNested() {
        assertThat(SHAPES.methods())
                .filteredOn(method -> !method.hasStreams())
                .extracting(MethodSchema::name)
                .containsExactly("none", "value");
        assertThat(SHAPES.methods())
                .filteredOn(MethodSchema::hasNestedStreams)
                .extracting(MethodSchema::name)
                .containsExactly("inInputItems", "inOutputItems", "labelled", "listed", "tuple");
    }

    @Test
    void aNullStreamParameterIsWrittenAsItsSlot() {
        Object[] values = {null, 5, null, Optional.empty()};

        assertThat(text(DIRECT.encode(values)))
                .isEqualTo("{'first':{'$stream':1},'size':5,'second':{'$stream':3},'note':null}");
        assertThat(values).containsExactly(null, 5, null, Optional.empty());
        assertThatThrownBy(() -> DIRECT.encode(new Object[] {AgentStream.of("a"), 5, null, Optional.empty()}))
                .hasMessageStartingWith("$.first: a stream object cannot");
    }

    @Test
    void realStreamsGoThroughTheCallersRefs() {
        StreamRefs refs = new StreamRefs() {
            @Override
            public int export(AgentStream<?> stream, Binding element) {
                return 77;
            }

            @Override
            public AgentStream<?> open(int ref, Binding element) {
                return element.isByte() ? ByteStream.ofBytes(new byte[] {(byte) ref}) : AgentStream.of("ref " + ref);
            }
        };
        Object[] decoded =
                DIRECT.decode(DIRECT.encode(new Object[] {AgentStream.of("a"), 5, null, Optional.of("n")}, refs), refs);

        assertThat(((AgentStream<?>) decoded[0]).toList()).isEqualTo(List.of("ref 77"));
        assertThat(((ByteStream) decoded[2]).toByteArray()).containsExactly(3);
        assertThat(decoded).contains(5, Optional.of("n"));
    }

    @Test
    void aSubsetOfParametersKeepsItsRestrictions() {
        Parameters body = DIRECT.only(List.of("note", "size"));

        assertThat(body.decode(bytes("{'size':1}"))).containsExactly(Optional.empty(), 1);
        assertThatThrownBy(() -> body.decode(bytes("{'size':0}"))).hasMessageStartingWith("$.size: out of range");
        assertThatThrownBy(() -> body.decode(bytes("{'size':1,'first':1}")))
                .hasMessageContaining("unknown member \"first\"");
        assertThatThrownBy(() -> DIRECT.only(List.of("sise"))).isInstanceOf(IllegalArgumentException.class);
    }
}
