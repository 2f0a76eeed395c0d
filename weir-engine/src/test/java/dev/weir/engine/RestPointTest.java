package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.ByteStream;
import dev.weir.api.Durable;
import dev.weir.engine.journal.ReplayStart;
import dev.weir.engine.node.AgentIndex;
import dev.weir.protocol.streams.Ending;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Agents with open streams. Each load is from a checkpoint with nothing to replay, or the test fails. */
class RestPointTest {
    private final World world = new World(1);

    @AgentDefinition(name = "Room")
    interface Room {
        record Id(String name) {}

        record Two(AgentStream<String> first, AgentStream<String> second) {}

        AgentStream<String> operators(AgentStream<Integer> input);

        AgentStream<String> loop(AgentStream<Integer> input);

        AgentStream<String> folding(AgentStream<Integer> input);

        AgentStream<String> exclusive(AgentStream<Integer> input);

        AgentStream<String> slow(AgentStream<Integer> input);

        AgentStream<String> capturing(AgentStream<Integer> input);

        AgentStream<String> limited(AgentStream<Integer> input);

        Two split(AgentStream<Integer> input);

        Two pair(AgentStream<Integer> input, AgentStream<Integer> other);

        ByteStream bytes(ByteStream input);
    }

    static class Old implements Room {
        static final AtomicInteger EFFECTS = new AtomicInteger();

        private final Set<Integer> known = new LinkedHashSet<>();
        private int total;
        private boolean taken;

        String say(int amount) {
            total += amount;
            return "old" + total;
        }

        @Override
        public AgentStream<String> operators(AgentStream<Integer> input) {
            return input.filter(known::add)
                    .flatMap(amount -> List.of(amount, 0))
                    .map(this::say);
        }

        @Override
        public AgentStream<String> loop(AgentStream<Integer> input) {
            return AgentStream.produce(out -> {
                int ticket = Durable.run("ticket", Integer.class, _ -> EFFECTS.incrementAndGet());
                total += 100;
                out.emit("welcome");
                for (int amount : input) {
                    out.emit(say(amount) + "/" + ticket);
                }
                out.emit("bye");
            });
        }

        @Override
        public AgentStream<String> folding(AgentStream<Integer> input) {
            return AgentStream.produce(out -> {
                List<Integer> all = input.<List<Integer>>fold(new ArrayList<>(), (before, amount) -> {
                    before.add(amount);
                    out.emit(say(amount) + "/" + before.size());
                    return before;
                });
                out.emit("had" + all.size());
            });
        }

        @Override
        public AgentStream<String> exclusive(AgentStream<Integer> input) {
            if (taken) {
                throw new IllegalStateException("taken");
            }
            taken = true;
            int atStart = total;
            return input.map(amount -> say(amount) + "/" + atStart);
        }

        @Override
        public AgentStream<String> slow(AgentStream<Integer> input) {
            return AgentStream.produce(out -> {
                for (int amount : input) {
                    Durable.run("work", _ -> SimulatedPlatform.pause(Duration.ofSeconds(1)));
                    out.emit(say(amount));
                }
            });
        }

        @Override
        public AgentStream<String> capturing(AgentStream<Integer> input) {
            StringBuilder text = new StringBuilder();
            return input.map(amount -> text.append(amount).toString());
        }

        @Override
        public AgentStream<String> limited(AgentStream<Integer> input) {
            return input.limit(2).map(this::say);
        }

        @Override
        public Two split(AgentStream<Integer> input) {
            AgentStream.Partition<Integer> sides = input.partition(amount -> amount % 2 == 0);
            return new Two(sides.matching().map(this::say), sides.others().map(this::say));
        }

        @Override
        public Two pair(AgentStream<Integer> input, AgentStream<Integer> other) {
            return new Two(input.map(this::say), other.map(this::say));
        }

        @Override
        public ByteStream bytes(ByteStream input) {
            return input.mapBytes(value -> value + step());
        }

        int step() {
            return 1;
        }
    }

    static final class New extends Old {
        @Override
        String say(int amount) {
            return super.say(amount).replace("old", "new");
        }

        @Override
        int step() {
            return 2;
        }
    }

    static final class Reshaped extends Old {
        @Override
        public AgentStream<String> operators(AgentStream<Integer> input) {
            return AgentStream.produce(out -> {
                out.emit("never sent");
                input.forEach(amount -> out.emit(say(-amount)));
            });
        }

        @Override
        public AgentStream<String> folding(AgentStream<Integer> input) {
            return input.map(this::say);
        }
    }

    private final Client room = world.agent("a");

    @BeforeEach
    void start() {
        Old.EFFECTS.set(0);
    }

    @AfterEach
    void close() {
        world.close();
    }

    private Session open(String method, String items) {
        world.deploy(Room.class, Old.class);
        Session session = room.open(method);
        session.append("input", items);
        return session;
    }

    private void deploy(Class<?> implementation) {
        assertThat(world.journalOf(room).stretch().isEmpty())
                .as("at a checkpoint")
                .isTrue();
        world.deploy(Room.class, implementation);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "operators | old1,old1,old3,old3,new7,new7",
                "loop      | welcome,old101/1,old103/1,new105/1,new109/1,bye",
                "folding   | old1/1,old3/2,new5/3,new9/4,had4",
                "exclusive | old1/0,old3/0,new5/0,new9/0"
            })
    void aStreamGoesOnUnderNewCodeAndRepeatsNothing(String method, String expected) {
        Session session = open(method, "[1,2]");
        deploy(New.class);
        session.append("input", "2");
        deploy(New.class);
        session.append("input", "4");
        session.close("input");

        assertThat(session.read("$result").items().replace("'", "")).isEqualTo(expected);
        assertThat(Old.EFFECTS.get()).isEqualTo(method.equals("loop") ? 1 : 0);
    }

    @Test
    void bytesGoOnToo() {
        Session session = open("bytes", "aa");
        deploy(New.class);
        session.append("input", "aa");

        assertThat(session.read("$result").items()).isEqualTo("bbcc");
    }

    @Test
    void theNewCodeMayHaveAnotherShape() {
        Session session = open("operators", "5");
        deploy(Reshaped.class);
        session.append("input", "1");

        assertThat(session.read("$result").items()).isEqualTo("'old5','old5','old4'");
    }

    @Test
    void aCarriedValueIsNeverDroppedSilently() {
        open("folding", "5");
        deploy(Reshaped.class);

        assertThatThrownBy(() -> room.open("loop")).hasMessageContaining("the value that fold carried");
    }

    @Test
    void bothSidesOfAPartitionRestAndOneMayEnd() {
        Session session = open("split", "[" + "1,".repeat(200) + "2]");
        deploy(New.class);
        session.append("input", "[2]");
        world.settle();
        session.delete("second");
        deploy(New.class);
        session.append("input", "[" + "1,".repeat(200) + "2]");

        assertThat(session.read("first").items()).endsWith("'new204','new206'");
    }

    @Test
    void oneOutputOfACallMayBeOver() {
        Session session = open("pair", "1");
        session.append("other", "2");
        session.close("other");
        deploy(New.class);
        session.append("input", "4");

        assertThat(session.read("first").items()).isEqualTo("'old1','new7'");
        assertThat(session.read("second")).isEqualTo(new Session.Content("'old3'", Ending.COMPLETED));
        assertThat(session.fork("f", "input", 2).read("second"))
                .isEqualTo(new Session.Content("'old3'", Ending.COMPLETED));
    }

    @ParameterizedTest
    @CsvSource({"capturing, text, 12", "limited, limit holds a count, old3"})
    void aTaskThatHoldsMoreIsNamedAndReplayed(String method, String named, String second) {
        Session session = open(method, "1");
        world.pass(Duration.ofSeconds(2));
        AgentIndex agents = world.engine.agentIndex();

        assertThat(world.await(agents.checkpointObstacle(agents.find(room.owner()))))
                .hasValueSatisfying(why -> assertThat(why).contains(method, named));
        world.restart();
        session.append("input", "2");
        assertThat(session.read("$result").items()).endsWith("'" + second + "'");
    }

    @Test
    void newCodeComesBetweenTwoItemsOfABacklog() {
        world.revise(Room.class, Old.class);
        Session session = room.open("slow");
        session.append("input", "[1,1,1,1]");
        world.pass(Duration.ofMillis(1500));

        world.revise(Room.class, New.class);
        world.pass(Duration.ofSeconds(5));

        assertThat(session.read("$result").items()).isEqualTo("'old1','old2','new3','new4'");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"input | 2 | 'old1,old3,new13'", "$result | 2 | 'old1,old3,new6,new10,new20'"})
    void aForkInTheMiddleOfABatchDoesNewWorkOnTheCurrentCode(String slot, int cut, String expected) {
        world.revise(Room.class, Old.class);
        Session session = room.open("pair");
        session.append("input", "[1,2,3,4]");
        world.settle();
        world.revise(Room.class, New.class);

        Session fork = session.fork("f", slot.equals("input") ? slot : "first", cut);
        fork.append("input", "10");
        world.settle();
        world.restart();

        assertThat(fork.read("first").items().replace("'", "")).isEqualTo(expected);
    }

    @Test
    void aForkThatOnlyWithdrawnCodeCouldFinishIsRefused() {
        world.revise(Room.class, Old.class);
        Session session = room.open("operators");
        session.append("input", "1");
        world.settle();
        world.revise(Room.class, New.class);

        assertThatThrownBy(() -> session.fork("f", "$result", 1)).hasMessageContaining("only on the current code");
    }

    @Test
    void aForkFindsItsCheckpointAmongMany() {
        Session session = open("folding", "1");
        world.settle();
        for (int item = 1; item < 1500; item++) {
            session.append("input", "1");
            world.settle();
        }
        assertThat(ReplayStart.all(world.disk, room.owner())).hasSizeGreaterThan(3);
        deploy(New.class);

        for (int cut : List.of(1, 400, 777, 1500)) {
            Session fork = session.fork("f" + cut, "input", cut);
            fork.append("input", "10000");
            assertThat(fork.read("$result").items())
                    .endsWith("'old" + cut + "/" + cut + "','new" + (10_000 + cut) + "/" + (cut + 1) + "'");
        }
    }

    @Test
    void sessionsWhoseWorkAlwaysOverlapsAreBroughtToRestForNewCode() {
        world.revise(Room.class, Old.class);
        Session first = room.open("slow");
        Session second = room.session("slow", "t");
        world.await(second.ensure());
        first.append("input", "[" + "1,".repeat(9) + "1]");
        world.pass(Duration.ofMillis(500));
        second.append("input", "[" + "1,".repeat(9) + "1]");
        world.pass(Duration.ofMillis(1200));

        world.revise(Room.class, New.class);
        world.pass(Duration.ofSeconds(3));

        assertThat(first.read("$result").items()).contains("new");
        assertThat(second.read("$result").items()).contains("new");
    }
}
