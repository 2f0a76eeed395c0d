package dev.weir.state.value;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.Binary;
import dev.weir.api.Durable;
import dev.weir.api.Recovery;
import dev.weir.api.Result;
import dev.weir.api.Retry;
import dev.weir.api.Secret;
import dev.weir.api.Text;
import dev.weir.api.TypeOf;
import dev.weir.api.UByte;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

@SuppressWarnings("UnnecessaryStringBuilder") // It is data under test.
class ImmutablesTest {
    record Box<T>(T value) {}

    record Link(@Nullable Object next) {}

    record Tree(String name, Optional<Tree> parent) {}

    sealed interface Shape {}

    record Dot(int x) implements Shape {}

    sealed interface Loose {}

    record Any<T>(T value) implements Loose {}

    static final class Ring {
        final Object self = List.of(this);
    }

    static class Counter {
        int count;
    }

    static final class Heir extends Counter {}

    private static Supplier<Object> capturing(Object value) {
        return () -> value;
    }

    @Test
    void acceptsWhatCannotChange() {
        assertThat(List.of(
                        "text",
                        1L,
                        DayOfWeek.MONDAY,
                        BigDecimal.TEN,
                        Instant.EPOCH,
                        ZoneId.of("Europe/Oslo"),
                        DateTimeFormatter.ISO_DATE,
                        Path.of("a"),
                        Pattern.compile("a"),
                        StandardCharsets.UTF_8,
                        Optional.of(List.of(Set.of(1, 2, 3), Map.of("a", new Dot(1)))),
                        Stream.of("a", null).toList(),
                        new Ring(),
                        LoggerFactory.getLogger("test"),
                        Binary.of(new byte[1]),
                        UByte.of(1),
                        Text.of("a"),
                        Durable.effect("e").retry(Retry.attempts(2)),
                        Recovery.restart("again"),
                        Secret.of("name", "value"),
                        capturing(capturing("text"))))
                .allMatch(Immutables::isImmutable);
    }

    @Test
    void refusesWhatMayChangeAtAnyDepth() {
        List<Object> mutable = List.of(
                new int[1],
                new StringBuilder(),
                new ArrayList<>(),
                Collections.unmodifiableList(new ArrayList<>()),
                new AtomicInteger(),
                new Random(1),
                new Heir(),
                new ClassLoader() {});

        for (Object each : mutable) {
            assertThat(List.of(
                            each,
                            new Box<>(each),
                            Optional.of(each),
                            List.of(1, 2, each),
                            Map.of(each, 1),
                            Map.of(1, each),
                            Recovery.restart(each),
                            capturing(each)))
                    .noneMatch(Immutables::isImmutable);
        }
    }

    @Test
    void followsALongChainToItsEnd() {
        Link fixed = new Link(null);
        Link changing = new Link(new Counter());
        for (int i = 0; i < 200_000; i++) {
            fixed = new Link(fixed);
            changing = new Link(changing);
        }

        assertThat(Immutables.isImmutable(fixed)).isTrue();
        assertThat(Immutables.isImmutable(changing)).isFalse();
    }

    @Test
    void judgesDeclaredTypesWithTheirArguments() {
        assertThat(List.of(
                        int.class,
                        DayOfWeek.class,
                        Path.class,
                        Tree.class,
                        Shape.class,
                        new TypeOf<Box<Optional<? extends Dot>>>() {}.type(),
                        new TypeOf<Result<String, Shape>>() {}.type(),
                        new TypeOf<Class<?>>() {}.type()))
                .allMatch(Immutables::isAlwaysImmutable);
        assertThat(List.of(
                        Object.class,
                        Number.class,
                        Record.class,
                        int[].class,
                        Box.class,
                        Optional.class,
                        Loose.class,
                        Heir.class,
                        new TypeOf<List<String>>() {}.type(),
                        new TypeOf<Optional<?>>() {}.type(),
                        new TypeOf<Result<String, Box<StringBuilder>>>() {}.type()))
                .noneMatch(Immutables::isAlwaysImmutable);
    }
}
