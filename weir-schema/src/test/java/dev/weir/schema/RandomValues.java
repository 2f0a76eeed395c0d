package dev.weir.schema;

import dev.weir.api.Binary;
import dev.weir.api.CodePoint;
import dev.weir.api.FilePath;
import dev.weir.api.Quantity;
import dev.weir.api.Restrict;
import dev.weir.api.Result;
import dev.weir.api.Text;
import dev.weir.api.UByte;
import dev.weir.api.UInt;
import dev.weir.api.ULong;
import dev.weir.api.UShort;
import dev.weir.api.Unit;
import dev.weir.schema.Samples.Busy;
import dev.weir.schema.Samples.Digits;
import dev.weir.schema.Samples.Failed;
import dev.weir.schema.Samples.Group;
import dev.weir.schema.Samples.Idle;
import dev.weir.schema.Samples.Job;
import dev.weir.schema.Samples.Light;
import dev.weir.schema.Samples.Nobody;
import dev.weir.schema.Samples.Note;
import dev.weir.schema.Samples.Pair;
import dev.weir.schema.Samples.Point;
import dev.weir.schema.Samples.Room;
import dev.weir.schema.Samples.Target;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes values of one record that uses every kind but streams. */
final class RandomValues {
    record Numbers(
            byte s8, short s16, int s32, long s64, UByte u8, UShort u16, UInt u32, ULong u64, float f32, double f64) {}

    record Scalars(boolean bool, String string, CodePoint character, UUID uuid, Instant time, URI url, FilePath path) {}

    record Rich(
            Text text,
            Binary binary,
            Duration duration,
            @Restrict.Units({"s", "ms"}) Quantity quantity) {}

    record Everything(
            Numbers numbers,
            Scalars scalars,
            Rich rich,
            Pair<Light, Unit> pair,
            @Restrict.FixedLength(2) List<Job> jobs,
            Map<Point, Target> targets,
            EnumSet<Light> flags,
            Optional<Optional<Note>> note,
            Result<Unit, String> result,
            List<Everything> more) {}

    private static final int[] AWKWARD = "\"\\/\n\0 ,()[]aå€🌊".codePoints().toArray();

    private final Random random;

    RandomValues(long seed) {
        random = new Random(seed);
    }

    Everything everything(int depth) {
        return new Everything(
                numbers(),
                scalars(),
                rich(),
                new Pair<>(oneOf(List.of(Light.values())), Unit.VALUE),
                List.of(job(), job()),
                targets(),
                oneOf(List.of(EnumSet.noneOf(Light.class), EnumSet.of(Light.Amber), EnumSet.allOf(Light.class))),
                maybe(() -> maybe(() -> new Note(string(), maybe(this::string)))),
                random.nextBoolean() ? Result.ok() : Result.err(string()),
                depth == 0 ? List.of() : some(() -> everything(depth - 1)));
    }

    private Numbers numbers() {
        float f32 = Float.intBitsToFloat(random.nextInt());
        double f64 = Double.longBitsToDouble(random.nextLong());
        return new Numbers(
                (byte) integer(),
                (short) integer(),
                (int) integer(),
                integer(),
                UByte.of((int) integer() & 0xFF),
                UShort.of((int) integer() & 0xFFFF),
                UInt.of(integer() >>> 32),
                new ULong(integer()),
                Float.isFinite(f32) ? f32 : -0f,
                Double.isFinite(f64) ? f64 : -0.0);
    }

    private Scalars scalars() {
        return new Scalars(
                random.nextBoolean(),
                string(),
                new CodePoint(codePoint()),
                new UUID(integer(), integer()),
                Instant.ofEpochSecond(
                        random.nextLong(-62_167_219_200L, 253_402_300_800L), random.nextInt(1_000_000_000)),
                URI.create("https://example.com/" + integer()),
                new FilePath("/" + string().replace('\0', '_')));
    }

    private Rich rich() {
        byte[] bytes = new byte[random.nextInt(8)];
        random.nextBytes(bytes);
        return new Rich(
                new Text(string(), maybe(() -> "en-GB")),
                random.nextBoolean() ? Binary.of(bytes) : Binary.of(bytes, "text/plain; a=\"]\""),
                Duration.ofNanos(integer()),
                new Quantity(integer(), (int) integer(), oneOf(List.of("s", "ms"))));
    }

    private Job job() {
        return oneOf(List.of(new Idle(), new Busy(random.nextInt()), new Failed(random.nextInt(), string())));
    }

    private Map<Point, Target> targets() {
        Map<Point, Target> targets = new LinkedHashMap<>();
        some(this::target).forEach(target -> targets.put(new Point(random.nextInt(3), random.nextInt(3)), target));
        return targets;
    }

    private Target target() {
        return random.nextInt(4) == 0
                ? new Group(some(this::target), "group")
                : oneOf(List.of(new Digits("12"), new Room("room", random.nextInt()), new Nobody()));
    }

    private long integer() {
        return oneOf(List.of(0L, -1L, Long.MIN_VALUE, Long.MAX_VALUE, random.nextLong(), random.nextLong()));
    }

    private int codePoint() {
        return oneOf(List.of(
                AWKWARD[random.nextInt(AWKWARD.length)], random.nextInt(0xD800), random.nextInt(0xE000, 0x110000)));
    }

    private String string() {
        return Stream.generate(() -> Character.toString(codePoint()))
                .limit(random.nextInt(6))
                .collect(Collectors.joining());
    }

    private <T> List<T> some(Supplier<T> element) {
        return Stream.generate(element).limit(random.nextInt(3)).toList();
    }

    private <T> Optional<T> maybe(Supplier<T> value) {
        return random.nextBoolean() ? Optional.of(value.get()) : Optional.empty();
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
