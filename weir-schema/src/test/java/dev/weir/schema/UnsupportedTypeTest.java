package dev.weir.schema;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.AnnotatedType;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class UnsupportedTypeTest {
    private static final String DECLARATIONS = """
            record Line(java.math.BigDecimal price) {}
            record Order(List<Line> lines) {}
            record Box<T>(T item) {}
            record Nest<T>(Optional<Nest<List<T>>> next) {}
            record Capped<T>(@Restrict.Range(max = 1) T item) {}
            record Dollar(int $stream) {}
            sealed interface Open { final class Plain implements Open {} }
            sealed interface Loose { record Any<T>(T item) implements Loose {} }
            sealed interface Reserved { record $some() implements Reserved {} }
            sealed interface Twins { record A() implements Twins {} interface In { record A() implements Twins {} } }
            @Union sealed interface NoRule { record A() implements NoRule {} }
            @Union sealed interface TwoRules { @Union.When(prefix = "a", suffix = "b") record A(String value) implements TwoRules {} }
            @Union sealed interface NoField { @Union.When(equalTo = "a") record A() implements NoField {} }
            @Union sealed interface NotString { @Union.When(prefix = "a") record A(int value) implements NotString {} }
            @Union sealed interface NotObject { @Union.When(field = "value") record A(int value) implements NotObject {} }
            @Union sealed interface Lacks { @Union.When(field = "x") record A(int y) implements Lacks {} }
            @Union sealed interface Has { @Union.When(without = "x") record A(int x) implements Has {} }
            @Union sealed interface Numeric { @Union.When(field = "x", equalTo = "1") record A(int x) implements Numeric {} }
            @Union sealed interface Same {
                @Union.When(field = "x") record A(int x) implements Same {}
                @Union.When(field = "x") record B(int x) implements Same {}
            }
            """;

    /** A type, and the start of what is said about it. */
    private static final String CASES = """
            Object | java.lang.Object is not supported; use a record
            Order | at Order.lines.price, java.math.BigDecimal is not supported; use a Quantity
            Set<String> | java.util.Set is not supported; use a List, or an EnumSet
            ArrayList<String> | java.util.ArrayList is not supported; declare it as a List
            HashMap<String, String> | java.util.HashMap is not supported; declare it as a Map
            java.nio.file.Path | java.nio.file.Path is not supported; use FilePath
            Result<Void, String> | java.lang.Void is not supported; use Unit
            java.util.concurrent.Future<String> | java.util.concurrent.Future is not supported; use the value itself
            List | List is a raw type; give its type arguments
            Box | Box is a raw type
            List<?> | ? could be any type; name a concrete one
            EnumSet<? extends Enum<?>> | ? could be any type
            Nest<String> | the type arguments of Nest grow without end
            Map<Box<byte[]>, String> | the keys of Map<Box<byte[]>,String> hold an array or a stream
            Dollar | at Dollar.$stream, names that start with $ are reserved
            Reserved | at Reserved, names that start with $ are reserved
            Open | at Open, the case Plain is not a record
            Loose | at Loose.Any, T could be any type
            Twins | at Twins, two cases are named A
            NoRule | at NoRule.A, a case of a union needs exactly one rule
            TwoRules | at TwoRules.A, a case of a union needs exactly one rule
            NoField | at NoField.A, a case of a union needs exactly one rule
            NotString | at NotString.A, a rule for strings needs a string
            NotObject | at NotObject.A, a rule for members needs an object
            Lacks | at Lacks.A, the rule looks for x; add a component
            Has | at Has.A, the rule says there is no x
            Numeric | at Numeric.A, equalTo compares strings
            Same | at Same.B, another case has the same rule
            Quantity | a Quantity needs its units
            @Restrict.Units({"s", "ms"}) @Restrict.Range(min = 0) Quantity | @Range cannot compare different units
            @Restrict.Length(max = 1) String | @Length does not apply to String; put it on a Text or a Binary
            @Restrict.FixedLength(3) int[] | @FixedLength does not apply to int; put it on a List, or an array as in
            @Restrict.FixedLength(0) List<String> | @FixedLength is out of range
            @Restrict.Length(min = 2, max = 1) Text | @Length is impossible
            @Restrict.Regex("(") Text | ( is not a regular expression
            @Restrict.Range(min = 2, max = 1) int | @Range allows no value
            @Restrict.Range(min = Double.NaN) double | @Range allows no value
            @Restrict.Range(min = 0.5) int | @Range cannot bound this type at 0.5
            @Restrict.Range(max = 256) UByte | @Range cannot bound this type at 256
            @Restrict.Range(max = 9007199254740993L) long | @Range cannot bound this type at 9007199254740992
            Capped<@Restrict.Range(min = 0) Integer> | at Capped<Integer>.item, @Range is on both
            AgentStream<@Restrict.Range(max = 9) UByte> | a stream of UByte is raw bytes
            """;

    @TestFactory
    Stream<DynamicTest> namesThePlaceAndTheFix(@TempDir Path folder) throws Exception {
        List<String[]> cases = CASES.lines().map(line -> line.split(" \\| ", 2)).toList();
        List<AnnotatedType> types = Snippets.types(
                folder, DECLARATIONS, cases.stream().map(row -> row[0]).toList());
        return IntStream.range(0, cases.size())
                .mapToObj(i -> DynamicTest.dynamicTest(
                        cases.get(i)[0],
                        () -> assertThatThrownBy(() -> Binding.of(types.get(i), Object.class), cases.get(i)[0])
                                .isInstanceOf(UnsupportedTypeException.class)
                                .hasMessageStartingWith(cases.get(i)[1])));
    }
}
