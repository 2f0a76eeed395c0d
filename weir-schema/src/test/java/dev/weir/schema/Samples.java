package dev.weir.schema;

import dev.weir.api.FilePath;
import dev.weir.api.Tuple;
import dev.weir.api.Union;
import java.lang.reflect.AnnotatedParameterizedType;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;

/** Types for the tests. None is public, as an application's need not be. */
final class Samples {
    private Samples() {}

    /** Captures a type with its restrictions. */
    abstract static class Of<T> {
        Binding binding() {
            AnnotatedParameterizedType captured =
                    (AnnotatedParameterizedType) getClass().getAnnotatedSuperclass();
            return Binding.of(captured.getAnnotatedActualTypeArguments()[0], Samples.class);
        }
    }

    record Point(int x, int y) {}

    record Note(String title, Optional<String> body) {}

    record Tree<T>(T label, List<Tree<T>> children) {}

    record Chain(Optional<Chain> next) {}

    @Tuple
    record Pair<A, B>(A first, B second) {}

    record Even(int number) {
        Even {
            if (number % 2 != 0) {
                throw new IllegalArgumentException("the number must be even");
            }
        }
    }

    enum Light {
        Red,
        Amber,
        Green {
            @Override
            public String toString() {
                return "go";
            }
        }
    }

    sealed interface Job permits Idle, Busy, Stopped {}

    record Idle() implements Job {}

    record Busy(int value) implements Job {}

    sealed interface Stopped extends Job permits Failed {}

    record Failed(int code, String reason) implements Stopped {}

    sealed interface Expr<T> permits Literal, Sum {}

    record Literal<V>(V value) implements Expr<V> {}

    record Sum<V>(Expr<V> left, Expr<V> right) implements Expr<V> {}

    @Union
    sealed interface Target permits Mail, Image, Phone, Digits, Group, Room, Nobody {}

    @Union.When(prefix = "mailto:")
    record Mail(String value) implements Target {}

    @Union.When(suffix = ".png")
    record Image(FilePath value) implements Target {}

    @Union.When(contains = "+")
    record Phone(String value) implements Target {}

    @Union.When(regex = "^[0-9]+$")
    record Digits(String value) implements Target {}

    @Union.When(field = "kind", equalTo = "group")
    record Group(List<Target> members, String kind) implements Target {}

    @Union.When(field = "kind", equalTo = "room")
    record Room(String kind, int floor) implements Target {}

    @Union.When(without = "kind")
    record Nobody() implements Target {}

    static Object decode(Binding binding, String json) {
        byte[] bytes = json.getBytes(StandardCharsets.UTF_8);
        return PlainJson.decode(binding, bytes, 0, bytes.length);
    }

    static String encode(Binding binding, Object value) {
        return new String(PlainJson.encode(binding, value), StandardCharsets.UTF_8);
    }

    /** Lets a test write JSON with single quotes. */
    static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }
}
