package dev.weir.state.value;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentRef;
import dev.weir.api.Binary;
import dev.weir.api.Effect;
import dev.weir.api.Retry;
import dev.weir.api.Secret;
import dev.weir.api.internal.Immutable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Path;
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
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Currency;
import java.util.HexFormat;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The types that are immutable by contract. Libraries' types go by name, since an application loads its own copy. */
final class KnownTypes {
    /** Their {@code toString} is specified, and tells all of the value. */
    private static final Set<Class<?>> PRINTABLE = Set.of(
            BigDecimal.class,
            BigInteger.class,
            UUID.class,
            URI.class,
            Currency.class,
            Locale.class,
            Pattern.class,
            Duration.class,
            Instant.class,
            LocalDate.class,
            LocalDateTime.class,
            LocalTime.class,
            MonthDay.class,
            OffsetDateTime.class,
            OffsetTime.class,
            Period.class,
            Year.class,
            YearMonth.class,
            ZonedDateTime.class);

    private static final Set<Class<?>> OTHERS = Set.of(
            String.class,
            Boolean.class,
            Character.class,
            Byte.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            OptionalInt.class,
            OptionalLong.class,
            OptionalDouble.class,
            MathContext.class,
            HexFormat.class,
            DateTimeFormatter.class,
            Class.class,
            Binary.class,
            Effect.class,
            Retry.class,
            Secret.class);

    private static final Set<String> SUPERTYPES = Set.of(
            AgentRef.class.getName(),
            Immutable.class.getName(),
            "java.lang.Enum",
            "java.lang.System$Logger",
            "java.util.logging.Logger",
            "org.slf4j.Logger",
            "scala.math.BigDecimal",
            "scala.math.BigInt",
            "scala.util.matching.Regex",
            "scala.collection.immutable.Range",
            "scala.collection.immutable.NumericRange");

    private KnownTypes() {}

    static boolean isImmutable(Class<?> type) {
        return type.isPrimitive()
                || isPrintable(type)
                || OTHERS.contains(type)
                || (isOfJdk(type) && Path.class.isAssignableFrom(type))
                || isConfig(type)
                || SUPERTYPES.stream().anyMatch(name -> supertype(type, name) != null);
    }

    static boolean isPrintable(Class<?> type) {
        return PRINTABLE.contains(type)
                || (isOfJdk(type) && (ZoneId.class.isAssignableFrom(type) || Charset.class.isAssignableFrom(type)));
    }

    static boolean isOfJdk(Class<?> type) {
        return type.getClassLoader() == null
                || ClassLoader.getPlatformClassLoader().equals(type.getClassLoader());
    }

    /** Returns the class or interface of this name that a type is, extends or implements. */
    static @Nullable Class<?> supertype(@Nullable Class<?> type, String name) {
        if (type == null || type.getName().equals(name)) {
            return type;
        }
        for (Class<?> implemented : type.getInterfaces()) {
            Class<?> found = supertype(implemented, name);
            if (found != null) {
                return found;
            }
        }
        return supertype(type.getSuperclass(), name);
    }

    private static boolean isConfig(Class<?> type) {
        return type.isRecord()
                && type.getName().endsWith("$Config")
                && type.getDeclaringClass() != null
                && type.getDeclaringClass().isAnnotationPresent(AgentDefinition.class);
    }
}
