package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Durable;
import dev.weir.engine.session.Call;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is let into memory, with room for a hundred small agents. */
class AdmissionTest {
    private static final int BUDGET_BYTES = 100 * 6144;

    private World world;
    private int mostLoaded;

    @AgentDefinition
    interface Job {
        record Id(String name) {}

        void run(int number, int millis);

        AgentStream<String> sleep(long untilMillis);

        void keep(int bytes);

        AgentStream<Integer> measure(AgentStream<String> input);
    }

    static class Runner implements Job {
        static final Map<String, List<Integer>> RUNS = new HashMap<>();
        static final Set<String> AT_WORK = new HashSet<>();
        static int mostAtWork;

        private final String name;
        private byte[] kept = {};

        Runner(Id id) {
            name = id.name();
            if (name.equals("slow")) {
                SimulatedPlatform.block(Duration.ofSeconds(20));
            }
        }

        @Override
        public void run(int number, int millis) {
            var _ = Durable.run("work", Boolean.class, _ -> {
                try {
                    SimulatedPlatform.pause(Duration.ofMillis(millis));
                } catch (InterruptedException e) {
                    return false;
                }
                return RUNS.computeIfAbsent(name, _ -> new ArrayList<>()).add(number);
            });
        }

        @Override
        public AgentStream<String> sleep(long untilMillis) {
            return AgentStream.produce(_ -> {
                Durable.sleep(Duration.between(Durable.now(), Instant.ofEpochMilli(untilMillis)));
                run(0, 0);
            });
        }

        @Override
        public void keep(int bytes) {
            kept = Arrays.copyOf(kept, bytes);
        }

        @Override
        public AgentStream<Integer> measure(AgentStream<String> input) {
            return input.map(item -> {
                AT_WORK.add(name);
                mostAtWork = Math.max(mostAtWork, AT_WORK.size());
                SimulatedPlatform.block(Duration.ofMillis(50));
                AT_WORK.remove(name);
                return item.length();
            });
        }
    }

    private void start(long seed) {
        start(seed, BUDGET_BYTES);
    }

    private void start(long seed, long budgetBytes) {
        Runner.RUNS.clear();
        Runner.mostAtWork = 0;
        world = new World(seed);
        world.limits.agentBytesMax(budgetBytes);
        world.deploy(Job.class, Runner.class);
    }

    @AfterEach
    void stop() {
        world.close();
    }

    private void schedule(String name, long atMillis, int number, int millis) {
        Client agent = world.agent(name);
        Call call = new Call(
                agent.id(),
                agent.method("run"),
                agent.method("run").parameters().encode(new Object[] {number, millis}),
                new Call.Once("key" + number, null, true),
                null);
        world.await(world.engine.schedule().add(call, atMillis));
    }

    private void runUntil(BooleanSupplier done) {
        while (!done.getAsBoolean()) {
            long next = world.platform.nowMillis() + 100;
            world.runUntil(() -> world.platform.nowMillis() >= next);
            mostLoaded = Math.max(mostLoaded, world.engine.agentsInMemory());
            assertThat(world.agent("bystander").call("keep", 1)).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void callsAndTimersThatAreDueAtOnceAllRunWithinTheBudgetAndBesideACaller(long seed) {
        // What is left for callers has to be more than the open calls of the agents that are being read at once.
        start(seed, 5 * BUDGET_BYTES);
        long due = world.platform.nowMillis() + 300_000;
        for (int job = 0; job < 1000; job++) {
            schedule("called" + job, due, 0, 300);
            world.agent("asleep" + job).open("sleep", due);
        }
        world.pass(Duration.ofMillis(due - 3000 - world.platform.nowMillis()));
        world.steps.threadsMax = 2;
        world.steps.readMillis = seed;
        runUntil(() -> Runner.RUNS.size() == 2000);
        assertThat(Runner.RUNS.values()).containsOnly(List.of(0));
        assertThat(mostLoaded).isBetween(50, 500);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void aSlowAgentDelaysNoOtherAlarmOfItsPartitionAndKeepsTheOrderOfItsOwn(long seed) {
        start(seed);
        world.scanEntriesMax = (int) seed;
        var _ = world.agent("slow").startCall("keep", null, 1);
        world.pass(Duration.ofMinutes(3));
        int partition = world.agent("slow").owner().partition();
        List<String> others = IntStream.range(0, 5000)
                .mapToObj(number -> "other" + number)
                .filter(name -> world.agent(name).owner().partition() == partition)
                .limit(4)
                .toList();
        List<Integer> numbers = IntStream.range(0, 40).boxed().toList();
        long due = world.platform.nowMillis() + 1000;
        for (int number : numbers) {
            schedule("slow", due + number, number, 0);
            schedule(others.get(number % 4), due + number, number, 0);
        }
        world.pass(Duration.ofSeconds(4));
        assertThat(Runner.RUNS)
                .containsOnlyKeys(others)
                .allSatisfy((_, runs) -> assertThat(runs).hasSize(10).isSorted());
        world.pass(Duration.ofSeconds(20));
        assertThat(Runner.RUNS.get("slow")).isEqualTo(numbers);
    }

    @Test
    void callsBeyondAnAgentsQueueWaitInTheirOrder() {
        start(1);
        List<Integer> numbers = IntStream.range(0, 400).boxed().toList();
        long due = world.platform.nowMillis() + 1000;
        numbers.forEach(number -> schedule("busy", due + number, number, 20));
        world.pass(Duration.ofSeconds(15));
        assertThat(Runner.RUNS.get("busy")).isEqualTo(numbers);
    }

    @Test
    void agentsCountWithTheirFieldsAndLeaveForACallerThatWaits() {
        start(1);
        for (int round = 0; round < 2; round++) {
            for (int agent = 0; agent < 30; agent++) {
                assertThat(world.agent("large" + agent).call("keep", BUDGET_BYTES / 10 + round))
                        .isEmpty();
                mostLoaded = Math.max(mostLoaded, world.engine.agentsInMemory());
            }
        }
        assertThat(mostLoaded).isBetween(2, 10);
    }

    @Test
    void largeItemsAreReadInTurn() {
        start(1);
        List<Session> sessions = IntStream.range(0, 5)
                .mapToObj(agent -> world.agent("pipe" + agent).open("measure"))
                .toList();
        for (Session session : sessions) {
            var _ = session.startAppend("input", "'" + "x".repeat(300_000) + "'", false, null);
        }
        world.pass(Duration.ofSeconds(30));
        assertThat(sessions)
                .allSatisfy(
                        session -> assertThat(session.read("$result").items()).isEqualTo("300000"));
        assertThat(Runner.mostAtWork).isOne();
    }
}
