package dev.weir.engine;

import static dev.weir.engine.PlainStreamTest.retrying;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.access.Opening;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Table;
import dev.weir.engine.plain.PlainAddress;
import dev.weir.engine.plain.PlainStreams;
import dev.weir.engine.stream.Append;
import dev.weir.protocol.streams.ForkPoint;
import dev.weir.protocol.streams.JsonBatch;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.protocol.streams.Messages;
import dev.weir.protocol.streams.Page;
import dev.weir.protocol.streams.ProducerTuple;
import dev.weir.store.Batch;
import dev.weir.store.Store;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** What a stream takes of the store follows its bytes, and not the commits that wrote them. */
class TailTest {
    @Property(seed = "17", tries = 30)
    void everyPositionReadsBackThroughCrashesForksAndLackOfMemory(
            @ForAll long seed, @ForAll boolean json, @ForAll boolean tight) {
        Random random = new Random(seed);
        try (World world = new World(seed)) {
            world.limits.chunkBytesMax(tight ? Partition.COUNT : 64 << 20);
            world.deploy(Bank.class, Bank.Teller.class);
            SimulatedStore.Mishap[] kinds = SimulatedStore.Mishap.values();
            random.ints(12, 1, 700).forEach(commit -> world.mishaps.put(commit, kinds[random.nextInt(kinds.length)]));
            Model stream = new Model(world, "/a", json, null);
            List<Model> all = new ArrayList<>(List.of(stream));
            for (int i = 0; i < 600; i++) {
                int size = random.nextInt(150) == 0 ? random.nextInt(70_000) : random.nextInt(tight ? 9 : 60);
                stream.append(i + "x".repeat(size), false);
                switch (random.nextInt(60)) {
                    case 0 -> world.restart();
                    case 1 -> all.add(new Model(world, "/f" + i, json, stream));
                    case 2 -> stream = all.get(random.nextInt(all.size()));
                    case 3, 4, 5 -> all.get(random.nextInt(all.size())).checkFrom(random);
                    default -> {}
                }
            }
            world.calm();
            for (Model each : all) {
                each.checkFrom(random);
                each.append("end", true);
            }
            assertThat(chunks(world)).allMatch(chunk -> Key.trailingNumber(chunk.key()) > 0, "is no slot of a tail");
            world.restart();
            all.forEach(each -> each.check(0, 1 << 20));
        }
    }

    @Test
    void anAnswerOfManyCommitsHasAFewKeysWhileItGrowsAndOneAtItsEnd() {
        try (World world = new World(1).deploy(Bank.class, Bank.Teller.class)) {
            Model answer = new Model(world, "/a", true, null);
            for (int i = 0; i < 1500; i++) {
                answer.append("t" + i, false);
                if (i % 100 == 7) {
                    world.restart();
                }
            }
            assertThat(chunks(world)).hasSizeLessThan(40);
            answer.append("end", true);
            assertThat(chunks(world)).hasSize(1);

            world.restart();
            answer.check(0, 1 << 20);
            answer.check(0, 1 << 20);
            world.readsFail = true;
            world.scansFail = true;
            answer.check(0, 1 << 20);
        }
    }

    @Test
    void theFirstReadMergesTheChunksThatFormat1StoredForEachCommit() {
        try (World world = new World(1).deploy(Bank.class, Bank.Teller.class)) {
            Model answer = new Model(world, "/a", true, null);
            for (int i = 0; i < 300; i++) {
                answer.append("t" + i, i == 299);
            }
            byte[] key = chunks(world).getFirst().key();
            world.restartOn(disk -> {
                for (int i = 0; i < answer.units.size(); i++) {
                    byte[] end = ByteBuffer.wrap(key.clone())
                            .putLong(key.length - Long.BYTES, i + 1)
                            .array();
                    disk.commit(new Batch().put(end, chunkOf(answer.units.get(i))));
                }
            });
            assertThat(chunks(world)).hasSize(300);

            answer.check(100, 1 << 20);
            answer.check(0, 1 << 20);
            assertThat(chunks(world)).hasSize(2);
            world.restart();
            answer.check(0, 1 << 20);
            answer.check(150, 1);
        }
    }

    private static byte[] chunkOf(String item) {
        byte[] index =
                new Out().flag(true).flag(false).number(1).number(item.length()).toArray();
        return ByteBuffer.allocate(item.length() + index.length + Integer.BYTES)
                .put(item.getBytes(UTF_8))
                .put(index)
                .putInt(item.length())
                .array();
    }

    private static List<Store.Entry> chunks(World world) {
        world.settle();
        return world.disk.scan(new byte[0], new byte[] {-1, -1}, Integer.MAX_VALUE, Long.MAX_VALUE).stream()
                .filter(entry -> Table.of(new Key(entry.key())) == Table.CHUNKS)
                .toList();
    }

    /** A plain stream, and what is at each of its positions. */
    private static final class Model {
        final World world;
        final PlainAddress address;
        final boolean json;
        final String type;
        final List<String> units = new ArrayList<>();
        long appends;

        Model(World world, String path, boolean json, Model source) {
            this.world = world;
            this.address = PlainAddress.of(path);
            this.json = json;
            this.type = json ? MediaTypes.JSON : MediaTypes.BYTES;
            units.addAll(source == null ? List.of() : source.units);
            var creation = new PlainStreams.Creation(
                    address,
                    type,
                    new Opening(null, false, null),
                    source == null ? null : source.address,
                    new ForkPoint(null, 0));
            retrying(world, () -> world.engine.plainStreams().ensure(creation));
        }

        void append(String text, boolean close) {
            byte[] body = (json ? '"' + text + '"' : text).getBytes(UTF_8);
            Messages messages = json ? JsonBatch.split(body) : Messages.ofBytes(body);
            var append = new Append(
                    new Append.Content(type, () -> messages),
                    close,
                    new ProducerTuple("p", 0, appends++),
                    null,
                    Integer.MAX_VALUE);
            units.addAll(json ? List.of('"' + text + "\",") : Arrays.asList(text.split("")));
            assertThat(retrying(world, () -> world.engine.streams().append(address, append))
                            .tail())
                    .isEqualTo(units.size());
        }

        void checkFrom(Random random) {
            int back = random.nextInt(1 + Math.min(units.size(), random.nextBoolean() ? 100 : 1_000_000));
            check(units.size() - back, 1 + random.nextInt(random.nextBoolean() ? 50 : 100_000));
        }

        void check(int from, int pageBytes) {
            StringBuilder found = new StringBuilder();
            for (long next = from; next < units.size(); ) {
                long at = next;
                Page page = retrying(
                        world,
                        () -> world.engine
                                .streams()
                                .open(address)
                                .thenCompose(
                                        reader -> reader.read(at, pageBytes).whenComplete((_, _) -> reader.close())));
                String body = new String(page.body(), UTF_8);
                found.append(json ? body.substring(1, body.length() - 1) + "," : body);
                assertThat(page.to()).isGreaterThan(at);
                next = page.to();
            }
            assertThat(found.toString()).isEqualTo(String.join("", units.subList(from, units.size())));
        }
    }
}
