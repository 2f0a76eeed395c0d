package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** {@link Seeds} says how to run other seeds. */
class SimulationTest {
    private record Result(int commits, String stored) {}

    static Stream<Arguments> thoroughRuns() {
        return runs(Seeds::thorough);
    }

    static Stream<Arguments> allRuns() {
        return runs(Seeds::all);
    }

    private static Stream<Arguments> runs(IntFunction<LongStream> seeds) {
        return Stream.of(Kind.values())
                .flatMap(kind -> seeds.apply(kind == Kind.STREAMS || kind == Kind.CONVERSATION ? 4 : 2)
                        .mapToObj(seed -> Arguments.of(seed, kind)));
    }

    enum Kind {
        STREAMS,
        OPERATIONS,
        CALL_KEYS,
        UPGRADES,
        CONVERSATION,
        RETENTION
    }

    private static Result run(long seed, Kind kind, Map<Integer, SimulatedStore.Mishap> mishaps) {
        try (World world = new World(seed)) {
            world.mishaps.putAll(mishaps);
            switch (kind) {
                case STREAMS -> new Scenario(world, seed).run();
                case OPERATIONS -> new OperationScenario(world, seed).run();
                case CALL_KEYS -> new CallKeyScenario(world).run();
                case UPGRADES -> new UpgradeScenario(world, seed).run();
                case CONVERSATION -> new ConversationScenario(world, seed).run();
                case RETENTION -> new RetentionScenario(world).run();
            }
            return new Result(world.commits, world.stored());
        } catch (RuntimeException | AssertionError e) {
            throw Seeds.failure(seed, "in " + kind + " with these commits going wrong: " + mishaps, e);
        }
    }

    @ParameterizedTest
    @MethodSource("thoroughRuns")
    void holdsWhateverHappensToAnyOneCommit(long seed, Kind kind) {
        int commits = run(seed, kind, Map.of()).commits();
        assertThat(commits).isGreaterThan(15);
        for (int commit = 1; commit <= commits; commit++) {
            for (SimulatedStore.Mishap mishap : SimulatedStore.Mishap.values()) {
                run(seed, kind, Map.of(commit, mishap));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("thoroughRuns")
    void holdsThroughMishapAfterMishapAndRepeatsExactly(long seed, Kind kind) {
        Random random = new Random(seed);
        for (int round = 0; round < 10; round++) {
            Map<Integer, SimulatedStore.Mishap> mishaps = mishaps(random, 6);
            assertThat(run(seed, kind, mishaps))
                    .as("a second run of ./check seed %d", seed)
                    .isEqualTo(run(seed, kind, mishaps));
        }
    }

    /** One run for a seed, so that thousands of seeds take minutes. */
    @ParameterizedTest
    @MethodSource("allRuns")
    void holdsThroughRareOrFrequentMishaps(long seed, Kind kind) {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        run(seed, kind, mishaps(random, 4 << random.nextInt(4)));
    }

    private static Map<Integer, SimulatedStore.Mishap> mishaps(Random random, int gapMax) {
        Map<Integer, SimulatedStore.Mishap> mishaps = new TreeMap<>();
        for (int commit = 1; commit < 200; commit += 1 + random.nextInt(gapMax)) {
            mishaps.put(commit, List.of(SimulatedStore.Mishap.values()).get(random.nextInt(4)));
        }
        return mishaps;
    }
}
