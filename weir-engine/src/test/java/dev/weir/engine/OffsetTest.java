package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.engine.access.Opening;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.stream.StreamReader;
import dev.weir.protocol.streams.Expiry;
import dev.weir.protocol.streams.ForkPoint;
import dev.weir.protocol.streams.Offset;
import dev.weir.store.Batch;
import dev.weir.store.Store;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** An offset never names other data. */
class OffsetTest {
    private static final byte[] LAST_KEY = {-1, -1};

    private final World world = new World(1).deploy(Bank.class, Bank.Teller.class);
    private final Session session = world.agent("north").session("runningTotal", "s");

    @AfterEach
    void stop() {
        world.close();
    }

    /** Appends, and returns the offset after the output that this causes. */
    private Offset add(Session to, String amounts) {
        to.append("input", amounts);
        world.settle();
        return to.head("$result").tailOffset();
    }

    private String readFrom(Session from, Offset offset) {
        try (StreamReader reader = world.await(world.engine.streams().open(from.address("$result")))) {
            return from.read("$result", reader.positionOf(offset)).items();
        }
    }

    private void assertRefused(Session by, Offset offset) {
        assertThatThrownBy(() -> readFrom(by, offset)).hasMessageContaining("not of this stream");
    }

    private List<Store.Entry> copyOfDisk() {
        world.settle();
        return world.disk.scan(new byte[0], LAST_KEY, Integer.MAX_VALUE, Long.MAX_VALUE);
    }

    private void putBack(List<Store.Entry> copy) {
        world.restartOn(disk -> {
            Batch batch = new Batch();
            batch.deleteRange(new byte[0], LAST_KEY);
            copy.forEach(entry -> batch.put(entry.key(), entry.value()));
            disk.commit(batch);
        });
    }

    @Test
    void aSessionThatIsMadeAgainRefusesTheEarlierOnesOffsets() {
        List<Store.Entry> empty = copyOfDisk();
        world.await(session.ensureUntil(new Expiry.Idle(1)));
        Offset expired = add(session, "1");
        world.pass(Duration.ofSeconds(2));

        world.await(session.ensure());
        Offset wiped = add(session, "[1,2]");
        assertRefused(session, expired);

        putBack(empty);
        world.await(session.ensure());
        add(session, "[1,2,3]");
        assertRefused(session, expired);
        assertRefused(session, wiped);
    }

    @Test
    void aRestoredStoreKnowsThePastThatItHasFromThePastThatItLost() {
        world.await(session.ensure());
        Offset kept = add(session, "1");
        List<Store.Entry> copy = copyOfDisk();
        Offset lostInSameRun = add(session, "2");
        world.restart();
        Offset lostAfterRestart = add(session, "3");

        putBack(copy);
        assertRefused(session, lostInSameRun);
        add(session, "[10,20,30]");
        assertRefused(session, lostInSameRun);
        assertRefused(session, lostAfterRestart);
        assertThat(readFrom(session, kept)).isEqualTo("11,31,61");
        assertThat(session.head("$result").runs().offsetAt(1)).isEqualTo(kept);
    }

    @Test
    void aForkHasItsSourcesOffsetsUpToTheCutAndNoFurther() {
        world.await(session.ensure());
        Offset shared = add(session, "1");
        Offset sourcesOwn = add(session, "2");
        Session fork = session.fork("f", "input", 1);
        Offset forksOwn = add(fork, "10");

        assertThat(readFrom(fork, shared)).isEqualTo("11");
        assertRefused(fork, sourcesOwn);
        assertRefused(session, forksOwn);
        assertThatThrownBy(() -> world.await(session.startFork(
                        "g", "$result", ForkPoint.parse(forksOwn.text(), null), new Opening(null, false, null))))
                .hasMessageContaining("another stream");
    }

    @Test
    void aHeadGrowsOnlyByARestartAfterWhichItsStreamIsWritten() {
        world.await(session.ensure());
        Offset first = add(session, "1");
        for (int day = 0; day < 20; day++) {
            world.restart();
            world.restart();
            add(session, "1");
            // Long enough for the stream to leave memory.
            world.pass(Duration.ofMinutes(3));
            add(session, "1");
        }
        StreamHead head = session.head("input");
        assertThat(head.runs().all()).hasSize(21);
        assertThat(StreamHead.CODEC.encode(head)).hasSizeLessThan(21 * 10 + 20);
        assertThat(readFrom(session, first)).startsWith("2,3,").endsWith(",41");
    }
}
