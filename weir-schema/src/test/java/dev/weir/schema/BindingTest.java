package dev.weir.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.AgentStream;
import dev.weir.api.Binary;
import dev.weir.api.ByteStream;
import dev.weir.api.FilePath;
import dev.weir.api.Quantity;
import dev.weir.api.Restrict;
import dev.weir.api.Result;
import dev.weir.api.Text;
import dev.weir.api.UByte;
import dev.weir.api.Unit;
import dev.weir.schema.Samples.Chain;
import dev.weir.schema.Samples.Failed;
import dev.weir.schema.Samples.Job;
import dev.weir.schema.Samples.Of;
import dev.weir.schema.Samples.Room;
import dev.weir.schema.Samples.Target;
import dev.weir.schema.Samples.Tree;
import java.math.BigDecimal;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class BindingTest {
    private static final SchemaType S32 = new SchemaType.NumberType(SchemaType.NumberKind.S32, null, null);
    private static final SchemaType STRING = new SchemaType.StringType();

    @Test
    void aRecursiveGenericRecordIsDefinedOnce() {
        Binding binding = new Of<Tree<String>>() {}.binding();
        SchemaType.Ref self = new SchemaType.Ref("dev.weir.schema.Samples$Tree<java.lang.String>");
        SchemaType body = new SchemaType.RecordType(List.of(
                new SchemaType.Field("label", STRING),
                new SchemaType.Field("children", new SchemaType.ListType(self))));

        assertThat(binding.graph())
                .isEqualTo(new SchemaGraph(List.of(new SchemaGraph.Def(self.id(), "Tree<String>", body)), self));
        assertThat(binding.type()).isEqualTo(body);
    }

    private record Mixed(Tree<Integer> plain, Tree<@Restrict.Range(min = 1) Integer> positive, List<String>[] rows) {}

    @Test
    void restrictedArgumentsMakeADefinitionOfTheirOwn() {
        Binding binding = Binding.of(Mixed.class);

        assertThat(binding.graph().defs())
                .extracting(SchemaGraph.Def::name)
                .containsExactly("Mixed", "Tree<Integer>", "Tree<Integer>");
        assertThat(binding.fields().get("positive").fields().get("label").type())
                .isEqualTo(new SchemaType.NumberType(SchemaType.NumberKind.S32, BigDecimal.ONE, null));
    }

    @Test
    void aPlainReflectedTypeBindsToo() {
        assertThat(Binding.of(Mixed.class.getRecordComponents()[2].getGenericType())
                        .type())
                .isEqualTo(new SchemaType.ListType(new SchemaType.ListType(STRING)));
    }

    @Test
    void casesKeepTheOrderOfPermits() {
        assertThat(Binding.of(Job.class).type())
                .isEqualTo(new SchemaType.VariantType(List.of(
                        new SchemaType.Case("Idle", null),
                        new SchemaType.Case("Busy", S32),
                        new SchemaType.Case("Failed", new SchemaType.Ref(Failed.class.getName())))));
        assertThat(((SchemaType.UnionType) Binding.of(Target.class).type()).branches())
                .element(5)
                .isEqualTo(new SchemaType.Branch(
                        "Room",
                        new SchemaType.Ref(Room.class.getName()),
                        new SchemaType.Discriminator(SchemaType.Discriminator.Rule.FIELD_EQUALS, "kind", "room")));
    }

    @Test
    void restrictionsReachTheSchema() {
        assertThat(
                        new Of<
                                @Restrict.Languages("sv") @Restrict.Length(max = 9) @Restrict.Regex("a")
                                Text>() {}.binding().type())
                .isEqualTo(new SchemaType.TextType(List.of("sv"), null, 9, "a"));
        assertThat(
                        new Of<AgentStream<@Restrict.MimeTypes("a/b") @Restrict.Length(min = 10) Binary>>() {}.binding()
                                .type())
                .isEqualTo(new SchemaType.StreamType(new SchemaType.BinaryType(List.of("a/b"), 10, null)));
        assertThat(
                        new Of<@Restrict.Urls(hosts = "example.com") URI>() {}.binding()
                                .type())
                .isEqualTo(new SchemaType.UrlType(List.of(), List.of("example.com")));
        assertThat(
                        new Of<@Restrict.Paths(kind = Restrict.Paths.Kind.FILE) FilePath>() {}.binding()
                                .type())
                .isEqualTo(new SchemaType.PathType(Restrict.Paths.Direction.IN_OUT, Restrict.Paths.Kind.FILE));
        assertThat(
                        new Of<@Restrict.Units("kg") @Restrict.Range(min = 0.5, max = 100) Quantity>() {}.binding()
                                .type())
                .isEqualTo(
                        new SchemaType.QuantityType("kg", List.of("kg"), new BigDecimal("0.5"), new BigDecimal("100")));
    }

    private record Folder(String name, AgentStream<Folder> children) {}

    @Test
    void answersQuestionsAboutItsType() {
        assertThat(new Of<Result<Unit, String>>() {}.binding().type())
                .isEqualTo(new SchemaType.ResultType(null, STRING));
        assertThat(Binding.of(ByteStream.class).graph())
                .isEqualTo(new Of<AgentStream<UByte>>() {}.binding().graph());
        assertThat(Binding.of(UByte.class).isByte()).isTrue();
        assertThat(Binding.of(byte.class).isByte()).isFalse();
        assertThat(new Of<Optional<Chain>>() {}.binding().isOptional()).isTrue();
        assertThat(Binding.of(Chain.class).isOptional()).isFalse();
        assertThat(Binding.of(Chain.class).hasStreams()).isFalse();

        Binding folder = Binding.of(Folder.class);
        assertThat(folder.hasStreams()).isTrue();
        assertThat(folder.fields().get("children").streamElement().graph()).isEqualTo(folder.graph());
    }
}
