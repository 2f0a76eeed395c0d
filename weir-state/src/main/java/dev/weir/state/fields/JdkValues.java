package dev.weir.state.fields;

import static dev.weir.state.fields.Container.part;
import static dev.weir.state.fields.Container.parts;
import static java.util.Objects.requireNonNull;

import dev.weir.api.Binary;
import dev.weir.api.UByte;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Currency;
import java.util.Date;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How the classes of the JDK and of Weir's API that are not collections are taken apart and put together. */
final class JdkValues {
    /** {@code Random.setSeed} is specified to apply it, so applying it before gives the very same seed. */
    private static final long RANDOM_MULTIPLIER = 0x5DEECE66DL;

    private final BiConsumer<Class<?>, Container> table;

    private JdkValues(BiConsumer<Class<?>, Container> table) {
        this.table = table;
    }

    static void addTo(BiConsumer<Class<?>, Container> table) {
        JdkValues values = new JdkValues(table);
        values.times();
        values.others();
        values.cells();
    }

    private void times() {
        value(
                Instant.class,
                time -> parts(time.getEpochSecond(), time.getNano()),
                parts -> Instant.ofEpochSecond(part(parts, 0), Container.<Integer>part(parts, 1)));
        text(Duration.class, Duration::parse);
        text(Period.class, Period::parse);
        text(LocalDate.class, LocalDate::parse);
        text(LocalTime.class, LocalTime::parse);
        text(LocalDateTime.class, LocalDateTime::parse);
        text(OffsetTime.class, OffsetTime::parse);
        text(OffsetDateTime.class, OffsetDateTime::parse);
        text(ZonedDateTime.class, ZonedDateTime::parse);
        text(MonthDay.class, MonthDay::parse);
        text(ZoneOffset.class, ZoneOffset::of);
        value(Year.class, year -> parts(year.getValue()), parts -> Year.of(part(parts, 0)));
        value(
                YearMonth.class,
                month -> parts(month.getYear(), month.getMonthValue()),
                parts -> YearMonth.of(part(parts, 0), Container.<Integer>part(parts, 1)));
        table.accept(
                ZoneId.of("UTC").getClass(),
                valueOf(ZoneId.class, zone -> parts(zone.getId()), parts -> ZoneId.of(part(parts, 0))));
    }

    private void others() {
        text(BigDecimal.class, BigDecimal::new);
        text(BigInteger.class, BigInteger::new);
        text(MathContext.class, MathContext::new);
        text(UUID.class, UUID::fromString);
        text(URI.class, URI::create);
        text(Currency.class, Currency::getInstance);
        value(Locale.class, JdkValues::languageTag, parts -> Locale.forLanguageTag(part(parts, 0)));
        value(UByte.class, number -> parts(number.value()), parts -> UByte.of(part(parts, 0)));
        value(
                Binary.class,
                binary -> parts(binary.bytes(), binary.mimeType().orElse(null)),
                parts -> parts[1] == null ? Binary.of(part(parts, 0)) : Binary.of(part(parts, 0), part(parts, 1)));
        optional(
                Optional.class,
                value -> ((Optional<?>) value).stream().toArray(),
                Optional.empty(),
                parts -> Optional.of(part(parts, 0)));
        optional(
                OptionalInt.class,
                value -> ((OptionalInt) value).stream().boxed().toArray(),
                OptionalInt.empty(),
                parts -> OptionalInt.of(part(parts, 0)));
        optional(
                OptionalLong.class,
                value -> ((OptionalLong) value).stream().boxed().toArray(),
                OptionalLong.empty(),
                parts -> OptionalLong.of(part(parts, 0)));
        optional(
                OptionalDouble.class,
                value -> ((OptionalDouble) value).stream().boxed().toArray(),
                OptionalDouble.empty(),
                parts -> OptionalDouble.of(part(parts, 0)));
        table.accept(
                Map.entry(0, 0).getClass(),
                new Container(
                                "Map.entry",
                                Map.Entry.class,
                                value ->
                                        parts(((Map.Entry<?, ?>) value).getKey(), ((Map.Entry<?, ?>) value).getValue()))
                        .built(parts -> Map.entry(part(parts, 0), part(parts, 1))));
        table.accept(
                Collections.reverseOrder(String.CASE_INSENSITIVE_ORDER).getClass(),
                new Container("reversed", Object.class, value -> parts(((Comparator<?>) value).reversed()))
                        .built(parts -> Collections.reverseOrder(part(parts, 0))));
        for (var named : Map.<String, Comparator<String>>of(
                        "naturalOrder", Comparator.naturalOrder(),
                        "reverseOrder", Comparator.reverseOrder(),
                        "ignoringCase", String.CASE_INSENSITIVE_ORDER)
                .entrySet()) {
            table.accept(
                    named.getValue().getClass(),
                    new Container(named.getKey(), Comparator.class, value -> parts()).built(parts -> named.getValue()));
        }
    }

    @SuppressWarnings({"unchecked", "JdkObsolete", "JavaUtilDate"})
    private void cells() {
        cell(
                StringBuilder.class,
                StringBuilder::new,
                Object::toString,
                (text, value) -> text.replace(0, text.length(), (String) value));
        cell(
                StringBuffer.class,
                StringBuffer::new,
                Object::toString,
                (text, value) -> text.replace(0, text.length(), (String) value));
        cell(AtomicBoolean.class, AtomicBoolean::new, AtomicBoolean::get, (cell, value) -> cell.set((Boolean) value));
        cell(AtomicInteger.class, AtomicInteger::new, AtomicInteger::get, (cell, value) -> cell.set((Integer) value));
        cell(AtomicLong.class, AtomicLong::new, AtomicLong::get, (cell, value) -> cell.set((Long) value));
        cell(Date.class, () -> new Date(0), Date::getTime, (date, value) -> date.setTime((Long) value));
        cell(
                Random.class,
                () -> new Random(0),
                JdkValues::seedOf,
                (random, seed) -> random.setSeed((Long) seed ^ RANDOM_MULTIPLIER));
        cell(LongAdder.class, LongAdder::new, LongAdder::sum, (adder, sum) -> {
            adder.reset();
            adder.add((Long) sum);
        });
        cell(BitSet.class, BitSet::new, BitSet::toByteArray, (bits, bytes) -> {
            bits.clear();
            bits.or(BitSet.valueOf((byte[]) bytes));
        });
        table.accept(
                AtomicReference.class,
                new Container(
                                "AtomicReference",
                                AtomicReference.class,
                                value -> parts(((AtomicReference<?>) value).get()))
                        .filled(
                                given -> new AtomicReference<>(),
                                (value, parts) -> ((AtomicReference<@Nullable Object>) value).set(parts[0])));
    }

    private static @Nullable Object[] languageTag(Locale locale) {
        if (!Locale.forLanguageTag(locale.toLanguageTag()).equals(locale)) {
            throw Mismatch.unstorable("a Locale that has no language tag");
        }
        return parts(locale.toLanguageTag());
    }

    private static Object seedOf(Random random) {
        Map<String, @Nullable Object> fields = Serial.written(Random.class, random).fields;
        if (Boolean.TRUE.equals(fields.get("haveNextNextGaussian"))) {
            throw Mismatch.unstorable("a Random between two calls of nextGaussian");
        }
        return requireNonNull(fields.get("seed"));
    }

    private <T> void text(Class<T> type, Function<String, T> parse) {
        value(type, value -> parts(String.valueOf(value)), parts -> requireNonNull(parse.apply(part(parts, 0))));
    }

    private <T> void value(
            Class<T> type, Function<T, @Nullable Object[]> split, Function<@Nullable Object[], Object> join) {
        table.accept(type, valueOf(type, split, join));
    }

    private static <T> Container valueOf(
            Class<T> type, Function<T, @Nullable Object[]> split, Function<@Nullable Object[], Object> join) {
        Container container =
                new Container(type.getSimpleName(), type, value -> split.apply(type.cast(value))).built(join);
        container.isValue = true;
        return container;
    }

    private void optional(
            Class<?> type,
            Function<Object, @Nullable Object[]> contents,
            Object empty,
            Function<@Nullable Object[], Object> present) {
        table.accept(
                type,
                new Container(type.getSimpleName(), type, contents)
                        .built(parts -> parts.length == 0 ? empty : present.apply(parts)));
    }

    private <T> void cell(Class<T> type, Supplier<T> empty, Function<T, Object> get, BiConsumer<T, Object> set) {
        table.accept(
                type,
                new Container(type.getSimpleName(), type, value -> parts(get.apply(type.cast(value))))
                        .filled(
                                given -> requireNonNull(empty.get()),
                                (value, parts) -> set.accept(type.cast(value), part(parts, 0))));
    }
}
