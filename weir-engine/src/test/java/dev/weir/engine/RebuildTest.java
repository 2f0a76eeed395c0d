package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.weir.api.AgentStream;
import dev.weir.api.Durable;
import dev.weir.api.Pending;
import dev.weir.engine.core.Limits;
import dev.weir.engine.journal.ReplayStart;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a load rebuilds of the calls that were open at a checkpoint. */
class RebuildTest {
    private final World world = new World(1);
    private final Client room = world.agent("a");

    static final class Counting extends PlainRoom {
        @Override
        public AgentStream<String> plain(AgentStream<Integer> input) {
            return AgentStream.produce(out -> {
                var _ = input.fold(0, (count, amount) -> {
                    out.emit(say(amount) + "#" + count);
                    return count + 1;
                });
            });
        }
    }

    static final class Capturing extends PlainRoom {
        @Override
        public AgentStream<String> plain(AgentStream<Integer> input) {
            int rate = total;
            return input.map(amount -> "price" + amount * rate);
        }
    }

    static final class Warming extends PlainRoom {
        private final transient Pending<Integer> bonus = Durable.effect("bonus").start(Integer.class, _ -> 5);

        @Override
        public int add(int amount) {
            return super.add(amount + bonus.await());
        }
    }

    @AfterEach
    void close() {
        world.close();
    }

    private Session open(String method, String id) {
        Session session = room.session(method, id);
        world.await(session.ensure());
        world.pass(Duration.ofMillis(500));
        return session;
    }

    @Test
    void newCodeMayAddAFoldToAnIdleSession() {
        world.deploy(Room.class, PlainRoom.class);
        Session session = open("plain", "s");
        session.append("input", "1");
        world.settle();
        world.deploy(Room.class, Counting.class);
        assertThat(room.call("add", 1)).isEqualTo("2");
        world.settle();
        world.restart();
        assertThatCode(() -> assertThat(room.call("add", 1)).isEqualTo("3"))
                .as("the second load")
                .doesNotThrowAnyException();
    }

    @Test
    void newCodeThatReadsAFieldBeforeItsLoopFindsItsValue() {
        world.revise(Room.class, PlainRoom.class);
        room.call("add", 7);
        Session session = open("plain", "s");
        world.revise(Room.class, Capturing.class);
        world.pass(Duration.ofSeconds(3));
        session.append("input", "2");
        assertThat(session.read("$result").items()).isEqualTo("'price14'");
    }

    @Test
    void twoProducersFindTheFieldsThatTheyFoundAtFirst() {
        world.deploy(Room.class, PlainRoom.class);
        Session session = open("tickets", "s");
        session.append("other", "1");
        world.settle();
        world.restart();
        session.append("other", "1");
        assertThat(session.read("second").items()).isEqualTo("'ticket1','ticket1'");
    }

    @Test
    void aForkOfAForkHasOnlyItsSourcesInput() {
        List<String> found = new ArrayList<>();
        for (Limits.Checkpointing mode : List.of(Limits.Checkpointing.NEVER, Limits.Checkpointing.AS_NEEDED)) {
            try (World own = new World(1)) {
                own.limits.checkpointing(mode);
                Session session =
                        own.deploy(Room.class, PlainRoom.class).agent("a").open("slow");
                session.append("input", "[1,2,3,4,5,6,7,8]");
                own.pass(Duration.ofSeconds(3));
                Session fork = session.fork("f", "input", 5);
                fork.append("input", "100");
                own.pass(Duration.ofSeconds(3));
                Session second = fork.fork("g", "$result", 2);
                own.pass(Duration.ofSeconds(3));
                found.add(second.head("input").tail() + " " + second.read("$result"));
            }
        }
        assertThat(found.get(1)).isEqualTo(found.get(0));
    }

    @Test
    void aLargeStateIsNotKeptOnceForEachLoad() {
        world.deploy(Room.class, PlainRoom.class);
        room.call("remember", "x".repeat(100_000));
        for (int call = 0; call < 20; call++) {
            room.call("add", 1);
            world.pass(Duration.ofMinutes(3));
        }
        assertThat(ReplayStart.all(world.disk, room.owner())).hasSizeLessThan(5);
    }

    @Test
    void aCheckpointDoesNotHoldTheFieldsOnceForEachSession() {
        world.deploy(Room.class, PlainRoom.class);
        room.call("remember", "x".repeat(100_000));
        for (int session = 0; session < 30; session++) {
            open("greeting", "s" + session);
        }
        world.pass(Duration.ofSeconds(5));
        assertThat(world.journalOf(room).checkpoint().sizeBytes()).isLessThan(1_000_000);
    }

    @Test
    void whatTheConstructorStartedCanBeAwaitedAfterALoad() {
        world.deploy(Room.class, Warming.class);
        assertThat(room.call("add", 1)).isEqualTo("6");
        world.settle();
        world.restart();
        assertThat(room.call("add", 1)).isEqualTo("12");
    }

    @Test
    void aFoldMayChangeTheClassOfItsValue() {
        world.deploy(Room.class, PlainRoom.class);
        open("widening", "s").append("input", "1");
        world.settle();
        world.restart();
        assertThat(room.call("add", 1)).isEqualTo("1");
    }

    @Test
    void aCheckpointHasWhatOneSessionEmittedToAnother() {
        world.deploy(Room.class, PlainRoom.class);
        Session first = open("broadcast", "s");
        Session second = open("broadcast", "t");
        second.append("input", "5");
        assertThat(world.journalOf(room).stretch().isEmpty())
                .as("at a checkpoint")
                .isTrue();
        world.restart();
        second.append("input", "1");
        world.settle();
        assertThat(room.call("add", 1)).isEqualTo("1");
        assertThat(first.read("$result").items()).isEqualTo("'joined','m5','m1'");
    }
}
