package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.stream.Appended;
import dev.weir.engine.stream.StreamReader;
import dev.weir.protocol.streams.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** However appends fall into commits and chunks, every position reads back as what was appended there. */
class StreamContentTest {
    @Property(seed = "51", tries = 25)
    void anyRangeReadsBack(@ForAll long seed, @ForAll boolean json) {
        Random random = new Random(seed);
        try (World world = new World(seed).deploy(Bank.class, Bank.Teller.class)) {
            Session session = world.agent("a").open(json ? "post" : "upper");
            List<List<String>> sent = new ArrayList<>();
            List<CompletableFuture<Appended>> appends = new ArrayList<>();
            for (int i = 0; i < 12; i++) {
                String text = random.ints(1 + random.nextInt(random.nextInt(4) == 0 ? 150_000 : 50), 'a', 'z')
                        .mapToObj(Character::toString)
                        .collect(Collectors.joining());
                String body = json ? "{\"note\":\"" + text + "\",\"amount\":1}" : text;
                sent.add(
                        json
                                ? List.of(body + ",")
                                : text.chars().mapToObj(Character::toString).toList());
                appends.add(session.startAppend("input", body, false, null));
                if (random.nextBoolean()) {
                    world.settle();
                    if (random.nextBoolean()) {
                        world.restart();
                    }
                }
            }
            // Requests that are in flight together may be taken in any order; their answers say which.
            NavigableMap<Long, List<String>> byTail = new TreeMap<>();
            for (int i = 0; i < appends.size(); i++) {
                byTail.put(world.await(appends.get(i)).tail(), sent.get(i));
            }
            List<String> units = byTail.values().stream().flatMap(List::stream).toList();
            try (StreamReader reader = world.await(world.engine.streams().open(session.address("input")))) {
                for (int i = 0; i < 20; i++) {
                    int from = random.nextInt(units.size());
                    Page page = world.await(reader.read(from, 1 + random.nextInt(200_000)));
                    assertThat(page.to()).isGreaterThan(from);
                    assertThat(session.textOf("input", page))
                            .isEqualTo(String.join("", units.subList(from, (int) page.to())));
                    assertThat(page.upToDate()).isEqualTo(page.to() == units.size());
                }
            }
            if (!json) {
                assertThat(session.read("$result").items())
                        .isEqualTo(String.join("", units).toUpperCase(Locale.ROOT));
            }
        }
    }

    @Test
    void aRestartAfterAnyNumberOfCommitsFindsTheTailAndTheSize() {
        try (World world = new World(1).deploy(Bank.class, Bank.Teller.class)) {
            world.scanEntriesMax = 7;
            Session session = world.agent("a").open("runningTotal");
            long appended = 0;
            for (int commits : List.of(1, 2, 31, 32, 33, 70)) {
                for (int i = 0; i < commits; i++, appended++) {
                    session.append("input", "7");
                }
                world.restart();
                assertThat(session.head("input").tail()).isEqualTo(appended);
                assertThat(session.head("input").sizeBytes()).isEqualTo(2 * appended);
            }
        }
    }
}
