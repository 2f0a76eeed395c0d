package dev.weir.engine.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.engine.core.Cause;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.stream.StreamRef;
import dev.weir.protocol.streams.Ending;
import dev.weir.store.StoreDamagedException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class EntriesTest {
    private static Entry any(Random random) {
        StreamRef ref = new StreamRef(
                (random.nextLong() >>> random.nextInt(1, 64)) * (random.nextBoolean() ? 1 : -1), random.nextInt(1000));
        long count = random.nextLong() >>> random.nextInt(1, 64);
        Ending ending = List.of(
                        Ending.COMPLETED,
                        Ending.CANCELLED,
                        Ending.failed("code", "é"),
                        Ending.threw("code", "é", "r"),
                        Ending.refused(409, "NO", ""))
                .get(random.nextInt(5));
        byte[] bytes = new byte[random.nextInt(40)];
        random.nextBytes(bytes);
        return switch (random.nextInt(29)) {
            case 0 -> new Entry.Started(random.nextInt(9));
            case 1 ->
                new Entry.Invoked(
                        count,
                        "méthode",
                        "x".repeat(random.nextInt(300)).getBytes(UTF_8),
                        random.nextBoolean() ? Cause.NONE : new Cause("é", "00-1-2-01"));
            case 2 -> new Entry.Arrived(ref, count, random.nextBoolean() ? ending : null);
            case 3 -> new Entry.Cancelled(ref);
            case 4 -> new Entry.Resumed(ref);
            case 5 -> new Entry.TimedOut(ref);
            case 6 -> new Entry.Moved(ref, count, random.nextBoolean() ? 0 : random.nextInt());
            case 7 -> new Entry.Ended(ref, ending.kind());
            case 8 -> new Entry.Attempted(count, random.nextInt(1000));
            case 9 -> new Entry.Postponed(count, Long.MAX_VALUE - 1);
            case 10 -> new Entry.Finished(count, bytes);
            case 11 -> new Entry.Released(count);
            case 12 -> new Entry.Noted(List.of(Entry.Fact.values()).get(random.nextInt(6)), bytes);
            case 13 ->
                new Entry.Began(
                        count, List.of(Entry.Kind.values()).get(random.nextInt(6)), "cible é", bytes, random.nextInt());
            case 14 -> new Entry.Dropped(count);
            case 15 -> new Entry.Snapshot(count, random.nextInt(1000), bytes);
            case 16 -> new Entry.Revised(count, random.nextInt(1000));
            case 17 -> new Entry.Done(count);
            case 18 -> new Entry.Spent();
            case 19 -> new Entry.Yielded(ref);
            case 20 -> new Entry.Suspended(count);
            case 21 -> new Entry.Restored();
            case 22 ->
                new Entry.Audited(
                        random.nextInt(), random.nextInt(), Map.of("é", random.nextInt(), "b", random.nextInt()));
            case 23 -> new Entry.Checkpointed(null);
            case 25 -> new Entry.Aborted(count);
            case 27 -> new Entry.Linked(count, new Owner(random.nextLong(), random.nextLong()), random.nextInt(1000));
            case 28 -> new Entry.Erased(count);
            case 24 ->
                new Entry.Checkpointed(new Checkpoint(
                        count,
                        random.nextInt(1000),
                        random.nextBoolean(),
                        random.nextBoolean() ? bytes : null,
                        random.nextBoolean() ? bytes : null,
                        List.of(new OpenCall(
                                count,
                                random.nextBoolean() ? bytes : null,
                                2,
                                List.of(
                                        new PortState.Input(
                                                1,
                                                count / 2,
                                                count,
                                                random.nextBoolean() ? ending : null,
                                                random.nextBoolean(),
                                                random.nextBoolean()),
                                        new PortState.Output(
                                                2,
                                                count,
                                                List.of(PortState.Producer.values())
                                                        .get(random.nextInt(5)),
                                                random.nextBoolean(),
                                                count,
                                                random.nextInt(3))))),
                        List.of(count),
                        List.of(bytes)));
            default -> new Entry.Idle();
        };
    }

    @Property(seed = "61")
    void everyEntryRoundTripsAndACutOneIsDamage(@ForAll long seed) {
        Random random = new Random(seed);
        Entry entry = any(random);
        Out out = new Out();
        Entries.write(out, entry);
        In in = new In(out.toArray());
        assertThat(Entries.read(in)).usingRecursiveComparison().isEqualTo(entry);
        assertThat(in.hasMore()).isFalse();
        assertThatThrownBy(() -> Entries.read(new In(Arrays.copyOf(out.toArray(), random.nextInt(out.size())))))
                .isInstanceOf(StoreDamagedException.class);
    }

    @Test
    void aRunOfItemsTakesOneEntryForEachStream() {
        PageWriter page = new PageWriter(() -> 7);
        for (int i = 0; i < 1000; i++) {
            page.add(new Entry.Moved(new StreamRef(1, 1 + i % 2), 1, 3));
        }
        In in = new In(page.finish().bytes());
        assertThat(in.number()).as("the time").isEqualTo(7);
        assertThat(List.of(Entries.read(in), Entries.read(in)))
                .containsExactly(
                        new Entry.Moved(new StreamRef(1, 1), 500, 1500),
                        new Entry.Moved(new StreamRef(1, 2), 500, 1500));
        assertThat(in.hasMore()).isFalse();
    }

    /** Calls open, advance and close at random. A page has to hold what applying its checkpoints one by one gives. */
    @Property(seed = "62")
    void theCheckpointsOfAPageAddUpToOneAfterItsLastTurn(@ForAll long seed) {
        Random random = new Random(seed);
        PageWriter page = new PageWriter(() -> 7);
        Map<Long, Integer> model = new TreeMap<>();
        byte[] state = null;
        long calls = 0;
        int turns = 1 + random.nextInt(30);
        for (int turn = 0; turn < turns; turn++) {
            long call = 1 + random.nextLong(calls + 1);
            boolean opens = call > calls;
            boolean stays = opens || (model.containsKey(call) && random.nextBoolean());
            byte[] changed = random.nextBoolean() ? new byte[] {(byte) turn} : null;
            calls = Math.max(calls, call);
            state = changed == null ? state : changed;
            model.put(call, turn);
            model.keySet().removeIf(number -> number == call && !stays);
            page.add(new Entry.Idle());
            page.add(
                    new Checkpoint(
                            calls,
                            0,
                            true,
                            null,
                            changed,
                            stays
                                    ? List.of(new OpenCall(
                                            call, opens ? new byte[] {(byte) call} : null, turn, List.of()))
                                    : List.of(),
                            stays ? List.of() : List.of(call),
                            List.of()),
                    false);
        }
        page.add(new Entry.Spent());

        List<Entry> entries = JournalPage.of(0, page.finish().bytes()).entries();

        assertThat(entries).hasSize(turns + 2);
        Checkpoint sum = ((Entry.Checkpointed) entries.get(turns)).changes();
        assertThat(sum.state()).isEqualTo(state);
        assertThat(sum.calls().stream().collect(Collectors.toMap(OpenCall::number, OpenCall::lastOutput)))
                .isEqualTo(model);
        assertThat(sum.calls()).allMatch(call -> call.opening()[0] == call.number());
    }
}
