package dev.weir.server.openapi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.schema.Binding;
import dev.weir.schema.InvalidValueException;
import dev.weir.schema.PlainJson;
import dev.weir.server.routes.Route;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.util.List;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds each type's JSON Schema to the codec: both take the right values of kinds.json, and neither a wrong one. */
class TypeSchemasTest {
    private static final List<Route> ROUTES = Document.routes(Kinds.class);
    private static final Document DOCUMENT = Document.of(Kinds.class);

    static List<Route> routes() {
        return ROUTES;
    }

    @Test
    void theDocumentOfEveryKindIsValid() {
        assertThat(DOCUMENT.faults()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("routes")
    void theSchemaAgreesWithTheCodec(Route route) throws IOException {
        JsonNode samples = samples().required(route.method().name());
        Binding binding = route.argumentBindings().getFirst().binding();
        JsonNode schema =
                Document.jsonSchema(DOCUMENT.body("post", route.pathTemplate())).at("/properties/value");

        for (JsonNode right : samples.required("right")) {
            String written = new String(PlainJson.encode(binding, decode(binding, right)), UTF_8);
            assertThat(DOCUMENT.violations(schema, written)).as(written).isEmpty();
            assertThat(DOCUMENT.violations(schema, right.toString()))
                    .as("%s", right)
                    .isEmpty();
        }
        for (JsonNode wrong : samples.required("wrong")) {
            assertThatThrownBy(() -> decode(binding, wrong), "%s", wrong).isInstanceOf(InvalidValueException.class);
            assertThat(DOCUMENT.violations(schema, wrong.toString()))
                    .as("%s", wrong)
                    .isNotEmpty();
        }
    }

    @Property(seed = "64", tries = 1500)
    void aPatternMatchesExactlyItsRangeOfIntegers(@ForAll long a, @ForAll long b, @ForAll long other) {
        BigInteger min = BigInteger.valueOf(Math.min(a, b));
        BigInteger max = BigInteger.valueOf(Math.max(a, b));
        Pattern pattern = Pattern.compile(Patterns.integers(min, max));

        for (BigInteger near : List.of(min, max, min.add(max).shiftRight(1), BigInteger.valueOf(other))) {
            for (int digits = 0; digits < 20; digits++) {
                BigInteger step = BigInteger.TEN.pow(digits);
                for (BigInteger n : List.of(near, near.add(step), near.subtract(step), near.divide(step))) {
                    assertThat(pattern.matcher(n.toString()).find())
                            .as("%s", n)
                            .isEqualTo(n.compareTo(min) >= 0 && n.compareTo(max) <= 0);
                }
            }
        }
    }

    private static Object decode(Binding binding, JsonNode value) {
        byte[] json = value.toString().getBytes(UTF_8);
        return PlainJson.decode(binding, json, 0, json.length);
    }

    private static JsonNode samples() throws IOException {
        try (InputStream json = TypeSchemasTest.class.getResourceAsStream("kinds.json")) {
            return Document.JSON.readTree(json);
        }
    }
}
