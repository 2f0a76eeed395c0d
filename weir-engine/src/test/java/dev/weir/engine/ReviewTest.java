package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Durable;
import dev.weir.api.Emitter;
import dev.weir.api.Pending;
import dev.weir.engine.core.Limits;
import dev.weir.engine.journal.ReplayStart;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Loads, rebuilds and forks of ordinary agents, compared with what an agent that never stopped does. */
class ReviewTest {
    private final World world = new World(1);
    private final Client room = world.agent("a");

    @AgentDefinition(name = "Room")
    interface Room {
        record Id(String name) {}

        record Two(AgentStream<String> first, AgentStream<String> second) {}

        int add(int amount);

        int remember(String text);

        AgentStream<String> plain(AgentStream<Integer> input);

        AgentStream<String> slow(AgentStream<Integer> input);

        AgentStream<String> greeting(AgentStream<Integer> input);

        AgentStream<String> folding(AgentStream<Integer> input);

        AgentStream<String> sharing(AgentStream<Integer> input);

        AgentStream<String> layered(AgentStream<Integer> input);

        AgentStream<String> tokens(AgentStream<Integer> input);

        AgentStream<String> racing(AgentStream<Integer> input);

        AgentStream<String> pairwise(AgentStream<Integer> input);

        AgentStream<String> aliasing(AgentStream<Integer> input);

        AgentStream<String> widening(AgentStream<Integer> input);

        AgentStream<String> broadcast(AgentStream<Integer> input);

        Two split(AgentStream<Integer> input);

        Two tickets(AgentStream<Integer> input, AgentStream<Integer> other);

        record Three(AgentStream<String> first, AgentStream<String> second, AgentStream<String> third) {}

        Three triage(AgentStream<Integer> input);

        Two staggered(AgentStream<Integer> input);

        Two prepared(AgentStream<Integer> input);
    }

    static class Base implements Room {
        private final List<String> texts = new ArrayList<>();
        private final List<Integer> seen = new ArrayList<>();
        private final transient List<Emitter<String>> listeners = new ArrayList<>();
        private List<Integer> current = new ArrayList<>();
        int total;
        private int present;

        String say(int amount) {
            total += amount;
            return "t" + total;
        }

        static void work(int millis) {
            Durable.effect("work")
                    .start(_ -> SimulatedPlatform.pause(Duration.ofMillis(millis)))
                    .await();
        }

        @Override
        public int add(int amount) {
            current = new ArrayList<>();
            return total += amount;
        }

        @Override
        public int remember(String text) {
            texts.add(text);
            return texts.size();
        }

        @Override
        public AgentStream<String> plain(AgentStream<Integer> input) {
            return input.map(this::say);
        }

        @Override
        public AgentStream<String> slow(AgentStream<Integer> input) {
            return AgentStream.produce(out -> {
                for (int amount : input) {
                    work(100);
                    out.emit(say(amount));
                }
            });
        }

        @Override
        public AgentStream<String> greeting(AgentStream<Integer> input) {
            int before = total;
            Durable.sleep(Duration.ofMillis(10));
            return AgentStream.produce(out -> {
                present++;
                try {
                    var _ = Durable.now();
                    work(10);
                    boolean guard = Durable.isPatched("g");
                    int then = present;
                    out.emit("hello" + then);
                    input.forEach(amount -> out.emit(say(amount) + "/" + before + "/" + then + guard + present));
                } finally {
                    present--;
                }
            });
        }

        @Override
        public AgentStream<String> folding(AgentStream<Integer> input) {
            return AgentStream.produce(out -> out.emit("sum"
                    + input.fold(total, (sum, amount) -> {
                        out.emit(say(amount) + "/" + sum);
                        return sum + amount;
                    })));
        }

        @Override
        public AgentStream<String> sharing(AgentStream<Integer> input) {
            return AgentStream.produce(out -> {
                var _ = input.<List<Integer>>fold(total % 2 == 0 ? seen : current, (list, amount) -> {
                    list.add(amount);
                    out.emit(list.size() + "/" + seen.size() + "/" + current.size());
                    return list;
                });
            });
        }

        @Override
        public AgentStream<String> layered(AgentStream<Integer> input) {
            AgentStream<Integer> inner = AgentStream.produce(out -> {
                out.emit(1000);
                for (int amount : input.filter(value -> value != 3)) {
                    out.emit(amount);
                    out.emit(amount);
                }
            });
            return inner.flatMap(amount -> List.of(say(amount), "x"));
        }

        @Override
        public AgentStream<String> tokens(AgentStream<Integer> input) {
            return input.flatMap(amount -> {
                String text = say(amount);
                return Durable.effect("model").<String>stream(String.class, sink -> {
                    sink.emit(text);
                    sink.emit(".");
                });
            });
        }

        @Override
        public AgentStream<String> racing(AgentStream<Integer> input) {
            return input.map(amount -> {
                var _ = Durable.timer(Duration.ofSeconds(7));
                List<Integer> copy = seen;
                seen.add(amount);
                return say(Durable.run("size", Integer.class, _ -> copy.size()));
            });
        }

        @Override
        public AgentStream<String> pairwise(AgentStream<Integer> input) {
            return AgentStream.produce(out -> {
                var items = input.iterator();
                while (items.hasNext()) {
                    int first = items.next();
                    out.emit(say(first) + (items.hasNext() ? "/" + items.next() : ""));
                }
            });
        }

        @Override
        public AgentStream<String> aliasing(AgentStream<Integer> input) {
            List<Integer> mine = total % 2 == 0 ? seen : current;
            return input.map(amount -> {
                mine.add(amount);
                return mine.size() + "/" + current.size() + "/" + seen.size();
            });
        }

        @Override
        public AgentStream<String> widening(AgentStream<Integer> input) {
            return AgentStream.produce(out -> {
                var _ = input.<Number>fold(0, (sum, amount) -> {
                    out.emit("n" + sum);
                    return sum.longValue() + amount;
                });
            });
        }

        @Override
        public AgentStream<String> broadcast(AgentStream<Integer> input) {
            return AgentStream.produce(out -> {
                listeners.forEach(listener -> listener.emit("joined"));
                listeners.add(out);
                for (int amount : input) {
                    listeners.forEach(listener -> listener.emit("m" + amount));
                }
            });
        }

        @Override
        public Two split(AgentStream<Integer> input) {
            AgentStream.Partition<Integer> sides = input.partition(amount -> amount % 2 == 0);
            return new Two(
                    sides.matching().map(amount -> {
                        work(10);
                        return "e" + amount;
                    }),
                    sides.others().map(this::say));
        }

        @Override
        public Two tickets(AgentStream<Integer> input, AgentStream<Integer> other) {
            return new Two(ticketed(input, 200), ticketed(other, 100));
        }

        @Override
        public Three triage(AgentStream<Integer> input) {
            AgentStream.Partition<Integer> sides = input.partition(amount -> amount % 3 == 0);
            AgentStream.Partition<Integer> rest = sides.others().partition(amount -> amount % 3 == 1);
            return new Three(
                    sides.matching().map(amount -> sayAfter(10, amount)),
                    rest.matching().map(amount -> sayAfter(25, amount)),
                    rest.others().map(amount -> sayAfter(15, amount)));
        }

        private String sayAfter(int millis, int amount) {
            work(millis);
            return say(amount);
        }

        @Override
        public Two staggered(AgentStream<Integer> input) {
            AgentStream.Partition<Integer> sides = input.partition(amount -> amount % 2 == 0);
            return new Two(
                    sides.matching().map(amount -> {
                        work(10);
                        return say(amount);
                    }),
                    sides.others().map(amount -> {
                        work(15);
                        return say(amount);
                    }));
        }

        @Override
        public Two prepared(AgentStream<Integer> input) {
            AgentStream.Partition<Integer> sides = input.partition(amount -> amount % 2 == 0);
            AgentStream<Integer> even = sides.matching();
            return new Two(
                    AgentStream.produce(out -> {
                        work(10);
                        for (int amount : even) {
                            work(10);
                            out.emit(say(amount));
                        }
                    }),
                    sides.others().map(amount -> {
                        work(15);
                        return say(amount);
                    }));
        }

        private AgentStream<String> ticketed(AgentStream<Integer> input, int millis) {
            return AgentStream.produce(out -> {
                work(millis);
                int ticket = ++total;
                input.forEach(_ -> out.emit("ticket" + ticket));
            });
        }
    }

    static final class Counting extends Base {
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

    static final class Capturing extends Base {
        @Override
        public AgentStream<String> plain(AgentStream<Integer> input) {
            int rate = total;
            return input.map(amount -> "price" + amount * rate);
        }
    }

    static final class Warming extends Base {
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
        world.deploy(Room.class, Base.class);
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
        world.revise(Room.class, Base.class);
        room.call("add", 7);
        Session session = open("plain", "s");
        world.revise(Room.class, Capturing.class);
        world.pass(Duration.ofSeconds(3));
        session.append("input", "2");
        assertThat(session.read("$result").items()).isEqualTo("'price14'");
    }

    @Test
    void twoProducersFindTheFieldsThatTheyFoundAtFirst() {
        world.deploy(Room.class, Base.class);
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
                Session session = own.deploy(Room.class, Base.class).agent("a").open("slow");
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
        world.deploy(Room.class, Base.class);
        room.call("remember", "x".repeat(100_000));
        for (int call = 0; call < 20; call++) {
            room.call("add", 1);
            world.pass(Duration.ofMinutes(3));
        }
        assertThat(ReplayStart.all(world.disk, room.owner())).hasSizeLessThan(5);
    }

    @Test
    void aCheckpointDoesNotHoldTheFieldsOnceForEachSession() {
        world.deploy(Room.class, Base.class);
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
        world.deploy(Room.class, Base.class);
        open("widening", "s").append("input", "1");
        world.settle();
        world.restart();
        assertThat(room.call("add", 1)).isEqualTo("1");
    }

    @Test
    void aCheckpointHasWhatOneSessionEmittedToAnother() {
        world.deploy(Room.class, Base.class);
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

    static LongStream seeds() {
        return LongStream.range(0, 150);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void checkpointsChangeNothing(long seed) {
        List<String> expected = play(seed, Limits.Checkpointing.NEVER);
        for (Limits.Checkpointing mode : List.of(Limits.Checkpointing.AS_NEEDED, Limits.Checkpointing.RELOADING)) {
            List<String> found = play(seed, mode);
            for (int line = 0; line < expected.size(); line++) {
                assertThat(found.get(line)).as("seed %d, %s", seed, mode).isEqualTo(expected.get(line));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void revisionsOfTheSameCodeChangeNothing(long seed) {
        List<String> expected = play(seed, Limits.Checkpointing.NEVER);
        List<String> found = play(seed, Limits.Checkpointing.AS_NEEDED, true);
        for (int line = 0; line < expected.size(); line++) {
            assertThat(found.get(line)).as("seed %d", seed).isEqualTo(expected.get(line));
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aKillAtAnyStepLeavesNoItemUnanswered(long seed) {
        Random random = new Random(seed * 7919);
        List<String> methods = List.of("triage", "staggered", "prepared", "split");
        String method = methods.get((int) (seed % methods.size()));
        try (World own = new World(seed)) {
            own.limits.smallStateBytes(seed % 3 == 0 ? 8 : 4096);
            Client agent = own.deploy(Room.class, Base.class).agent("a");
            Session session = agent.open(method);
            for (int round = 1; round <= 12; round++) {
                session.append("input", random.ints(4, 0, 6).boxed().toList().toString());
                own.pass(Duration.ofMillis(random.nextBoolean() ? random.nextInt(60) : random.nextInt(3000)));
                for (int steps = random.nextInt(20); steps > 0 && own.platform.step(); steps--) {}
                own.restart();
                if (random.nextBoolean()) {
                    own.pass(Duration.ofSeconds(30));
                    long answered = session.head("first").tail()
                            + session.head("second").tail()
                            + (method.equals("triage") ? session.head("third").tail() : 0);
                    agent.call("add", 0);
                    assertThat(answered).as("%s, seed %d", method, seed).isEqualTo(4L * round);
                }
            }
        }
    }

    private static List<String> play(long seed, Limits.Checkpointing mode) {
        return play(seed, mode, false);
    }

    private static List<String> play(long seed, Limits.Checkpointing mode, boolean revises) {
        List<String> methods = List.of(
                "plain",
                "slow",
                "greeting",
                "folding",
                "sharing",
                "layered",
                "tokens",
                "racing",
                "pairwise",
                "aliasing",
                "split",
                "triage",
                "triage",
                "staggered",
                "prepared");
        Random random = new Random(seed * 7919);
        List<String> log = new ArrayList<>();
        try (World own = new World(seed)) {
            own.limits.checkpointing(mode).smallStateBytes(seed % 3 == 0 ? 8 : 4096);
            if (revises) {
                own.revise(Room.class, Base.class);
            } else {
                own.deploy(Room.class, Base.class);
            }
            Client agent = own.agent("a");
            List<Session> sessions = new ArrayList<>();
            for (int step = 0; step < 30; step++) {
                int action = sessions.isEmpty() ? 0 : random.nextInt(14);
                Session session = sessions.isEmpty() ? null : sessions.get(random.nextInt(sessions.size()));
                int number = random.nextInt(1000);
                try {
                    switch (action) {
                        case 0, 1 -> {
                            Session opened = agent.session(methods.get(number % methods.size()), "s" + step);
                            own.await(opened.ensure());
                            sessions.add(opened);
                        }
                        case 2 -> log.add(agent.call("add", number));
                        case 3 -> session.close("input");
                        case 4 -> session.delete(number % 2 == 0 ? "input" : outputOf(session));
                        case 5, 6 -> {
                            String slot = action == 5 || session.fork() != null ? "input" : outputOf(session);
                            int cut = number % ((int) session.head(slot).tail() + 1);
                            log.add("fork f" + step + " of " + session.id() + " " + session.fork() + " " + slot + cut);
                            sessions.add(session.fork("f" + step, slot, cut));
                        }
                        default ->
                            session.append("input", "[" + (number % 5 + ",").repeat(number % 3) + number % 7 + "]");
                    }
                } catch (RuntimeException e) {
                    log.add(step + " " + e.getMessage());
                }
                own.pass(Duration.ofMillis(random.nextBoolean() ? 2000 : 400));
                if (random.nextInt(3) == 0 && mode == Limits.Checkpointing.AS_NEEDED) {
                    own.restart();
                }
                if (revises && number % 4 == 0) {
                    own.revise(Room.class, Base.class);
                }
            }
            for (Session session : sessions) {
                try {
                    log.add(session.method() + " " + session.id() + " " + session.fork() + " "
                            + session.read(outputOf(session)));
                } catch (RuntimeException e) {
                    log.add(e.getMessage());
                }
            }
            log.add(agent.call("add", 0));
        }
        return log;
    }

    private static String outputOf(Session session) {
        return List.of("split", "triage", "staggered", "prepared").contains(session.method()) ? "second" : "$result";
    }
}
