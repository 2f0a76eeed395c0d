package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.core.Limits;
import dev.weir.engine.stream.TrimPoint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random use of a {@link Room} with restarts and deploys, compared with an agent that never takes a checkpoint. */
class RebuildSimulationTest {
    static LongStream seeds() {
        return Seeds.all(20);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void checkpointsChangeNothing(long seed) {

        for (Limits.Checkpointing mode : List.of(Limits.Checkpointing.AS_NEEDED, Limits.Checkpointing.RELOADING)) {
            compare(seed, mode, false);
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void revisionsOfTheSameCodeChangeNothing(long seed) {
        compare(seed, Limits.Checkpointing.AS_NEEDED, true);
    }

    /** Only a checkpoint lets a deleted input be erased, so the run without any leaves out the forks that this has cost. */
    private static void compare(long seed, Limits.Checkpointing mode, boolean revises) {
        Set<Integer> lostForks = new HashSet<>();
        List<String> found = play(seed, mode, revises, lostForks);
        List<String> expected = play(seed, Limits.Checkpointing.NEVER, false, Set.copyOf(lostForks));
        for (int line = 0; line < expected.size(); line++) {
            assertThat(found.get(line)).as("seed %d, %s", seed, mode).isEqualTo(expected.get(line));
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
            Client agent = own.deploy(Room.class, PlainRoom.class).agent("a");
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

    private static List<String> play(long seed, Limits.Checkpointing mode, boolean revises, Set<Integer> lostForks) {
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
                own.revise(Room.class, PlainRoom.class);
            } else {
                own.deploy(Room.class, PlainRoom.class);
            }
            Client agent = own.agent("a");
            List<Session> sessions = new ArrayList<>();
            boolean hasDeleted = false;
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
                        case 4 -> {
                            session.delete(number % 2 == 0 ? "input" : outputOf(session));
                            hasDeleted = true;
                        }
                        case 5, 6 -> {
                            String slot = action == 5 ? "input" : outputOf(session);
                            int cut = number % ((int) session.head(slot).tail() + 1);
                            log.add("fork f" + step + " of " + session.id() + " " + session.fork() + " " + slot + cut);
                            if (!lostForks.contains(step)) {
                                sessions.add(session.fork("f" + step, slot, cut));
                            }
                        }
                        default ->
                            session.append("input", "[" + (number % 5 + ",").repeat(number % 3) + number % 7 + "]");
                    }
                } catch (RuntimeException e) {
                    if (hasDeleted && TrimPoint.erased().getMessage().equals(e.getMessage())) {
                        lostForks.add(step);
                    } else {
                        log.add(step + " " + e.getMessage());
                    }
                }
                own.pass(Duration.ofMillis(random.nextBoolean() ? 2000 : 400));
                if (random.nextInt(3) == 0 && mode == Limits.Checkpointing.AS_NEEDED) {
                    own.restart();
                }
                if (revises && number % 4 == 0) {
                    own.revise(Room.class, PlainRoom.class);
                }
            }
            for (Session session : sessions) {
                try {
                    log.add(session.method() + " " + session.id() + " " + session.fork() + " "
                            + session.read(outputOf(session)));
                } catch (RuntimeException e) {
                    // The run in an offset is random.
                    log.add(e.getMessage().replaceAll("_[0-9a-f]{16}", ""));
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
