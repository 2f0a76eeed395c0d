package dev.weir.state.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class CapturesTest {
    record Holder(Object value) {}

    private int total;

    private @Nullable String obstacle(Object function) {
        return Captures.obstacle(function, value -> value instanceof CapturesTest);
    }

    @Test
    void immutableAndAllowedValuesAreNoObstacleAtAnyDepth() {
        Holder holder = new Holder(List.of(this));
        IntSupplier inner = () -> total++;
        Supplier<String> outer = () -> holder.toString() + inner.getAsInt();

        assertThat(obstacle(outer)).isNull();
        assertThat(obstacle(Function.identity())).isNull();
        assertThat(Captures.obstacle(outer, value -> false)).isNotNull();
    }

    @Test
    void namesTheVariableOfALambdaThroughOtherFunctions() {
        StringBuilder text = new StringBuilder();
        Function<String, StringBuilder> inner = text::append;
        Supplier<Object> outer = () -> inner.apply("a");

        assertThat(obstacle(outer))
                .matches("the variable text is captured by a function at CapturesTest.java:\\d+ and may change."
                        + " Keep it in a field, or carry it with fold");
    }

    @Test
    void givesTheTypeWhereTwoLambdasLookAlike() {
        int[] first = {0};
        int[] second = {0};
        List<IntSupplier> both = List.of(() -> first[0]++, () -> second[0]++);

        assertThat(both).allSatisfy(each -> assertThat(obstacle(each)).startsWith("a value of type int[] is captured"));
    }

    @Test
    void namesWhatAFunctionObjectHolds() {
        List<String> all = new ArrayList<>();
        IntSupplier capturing = new IntSupplier() {
            @Override
            public int getAsInt() {
                return all.size();
            }
        };
        IntSupplier counting = new IntSupplier() {
            private int count;

            @Override
            public int getAsInt() {
                return count++;
            }
        };

        assertThat(obstacle(capturing)).startsWith("the variable all is captured");
        assertThat(obstacle(counting)).startsWith("the field count of the function");
    }

    @Test
    void aFunctionThatCannotBeLookedIntoIsAnObstacle() {
        assertThat(obstacle(Predicate.not(String::isBlank)))
                .isEqualTo("a function of java.util.function.Predicate hides what it holds."
                        + " Write it as a lambda of your own");
    }
}
