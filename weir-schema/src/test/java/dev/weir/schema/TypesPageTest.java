package dev.weir.schema;

import static dev.weir.schema.Samples.decode;
import static dev.weir.schema.Samples.encode;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.reflect.AnnotatedType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles the types in docs/types.md and runs its examples. */
class TypesPageTest {
    private static final Pattern ROW = Pattern.compile("\\| `(.+?)` \\| `(.+?)` \\| (?:`(.+?)` )?\\|.*");

    @TempDir
    private Path folder;

    private String page;

    private record Row(Binding binding, String source, String second, String third) {}

    @BeforeEach
    void readPage() throws IOException {
        page = Files.readString(Path.of("../docs/types.md"));
    }

    @Test
    void eachTypeHasItsKindAndItsJson() throws Exception {
        List<Row> rows = table("| Java type |");
        for (Row row : rows) {
            assertThat(kindOf(row.binding().type())).as(row.source()).isEqualTo(row.second());
            if (!row.binding().hasStreams()) {
                assertThat(encode(row.binding(), decode(row.binding(), row.third())))
                        .as(row.source())
                        .isEqualTo(row.third());
            }
        }
        List<Class<?>> shown = rows.stream()
                .<Class<?>>map(row -> row.binding().type().getClass())
                .toList();
        assertThat(SchemaType.class.getPermittedSubclasses())
                .filteredOn(kind -> !shown.contains(kind))
                .containsExactly(SchemaType.Ref.class);
    }

    @Test
    void eachRestrictionAcceptsAndRefuses() throws Exception {
        for (Row row : table("| Restricted type |")) {
            assertThat(encode(row.binding(), decode(row.binding(), row.second())))
                    .isEqualTo(row.second());
            assertThatThrownBy(() -> decode(row.binding(), row.third()), row.source())
                    .isInstanceOf(InvalidValueException.class);
        }
    }

    @Test
    void theErrorAndTheLimitsAreAsShown() throws Exception {
        Binding points = Binding.of(types(List.of(between("For `", "`"))).get(0), Object.class);
        assertThatThrownBy(() -> decode(points, between("<Point>` and `", "`:")))
                .hasMessage(between("```text\n", "\n```"));
        assertThat(page)
                .contains("| " + Limits.DEPTH_MAX + " |", String.format(Locale.ROOT, "| %,d |", Limits.ELEMENTS_MAX));
    }

    private List<Row> table(String header) throws Exception {
        List<Matcher> lines =
                between(header, "\n\n").lines().skip(2).map(ROW::matcher).toList();
        assertThat(lines).isNotEmpty().allMatch(Matcher::matches);
        List<AnnotatedType> types =
                types(lines.stream().map(line -> line.group(1)).toList());
        return IntStream.range(0, lines.size())
                .mapToObj(i -> new Row(
                        Binding.of(types.get(i), Object.class),
                        lines.get(i).group(1),
                        lines.get(i).group(2),
                        lines.get(i).group(3)))
                .toList();
    }

    private List<AnnotatedType> types(List<String> sources) throws Exception {
        return Snippets.types(folder, between("```java\n", "```"), sources);
    }

    private String between(String start, String end) {
        assertThat(page).contains(start);
        int from = page.indexOf(start) + start.length();
        return page.substring(from, page.indexOf(end, from));
    }

    private static String kindOf(SchemaType type) {
        String name = type instanceof SchemaType.NumberType number
                ? number.kind().name()
                : type.getClass().getSimpleName().replace("Type", "");
        return name.replace("FixedList", "fixed-list").toLowerCase(Locale.ROOT);
    }
}
