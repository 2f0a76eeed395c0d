package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** {@link Seeds} says how to run other seeds. */
class SimulationTest {
    record Result(int commits, int steps, String stored) {}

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
        return run(seed, kind, "these commits going wrong: " + mishaps, world -> world.mishaps.putAll(mishaps));
    }

    static Result run(long seed, Kind kind, String circumstances, Consumer<World> prepare) {
        try (World world = new World(seed)) {
            if (seed % 2 == 0) {
                // As on a busy node, turns are slow, effects' items wait and the tails of streams are cut short.
                world.limits.effectDeliveriesPerSecond(20).chunkBytesMax(0).commitsAwaitQuickTurns(false);
            }
            prepare.accept(world);
            switch (kind) {
                case STREAMS -> new Scenario(world, seed).run();
                case OPERATIONS -> new OperationScenario(world, seed).run();
                case CALL_KEYS -> new CallKeyScenario(world).run();
                case UPGRADES -> new UpgradeScenario(world, seed).run();
                case CONVERSATION -> new ConversationScenario(world, seed).run();
                case RETENTION -> new RetentionScenario(world).run();
            }
            return new Result(world.commits, world.steps.steps, world.stored());
        } catch (RuntimeException | Error e) {
            throw Seeds.failure(seed, "in " + kind + " with " + circumstances, e);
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

    static Stream<Arguments> firstRuns() {
        return runs(_ -> Seeds.thorough(1));
    }

    /** Lack of memory and other errors take different ways through the engine, so they take turns. */
    @ParameterizedTest
    @MethodSource("firstRuns")
    void holdsWhateverStepAnErrorStrikesAt(long seed, Kind kind) {
        int steps = run(seed, kind, Map.of()).steps();
        assertThat(steps).isGreaterThan(100);
        // The other scenarios repeat much of these two. Fresh seeds cover all of their steps.
        int stride = kind == Kind.STREAMS || kind == Kind.OPERATIONS ? 1 : Math.ceilDiv(steps, 60);
        for (int step = 1 + Math.floorMod(seed, stride); step <= steps; step += stride) {
            int failing = step;
            run(seed, kind, "an error at step " + step, world -> {
                world.steps.failingStep = failing;
                world.steps.error = (failing + seed) % 2 == 0 ? OutOfMemoryError::new : InternalError::new;
            });
        }
    }

    @ParameterizedTest
    @MethodSource("allRuns")
    void holdsWithFewBackgroundThreadsAndASlowStore(long seed, Kind kind) {
        run(seed, kind, "a slow store", world -> {
            world.steps.threadsMax = 1 + Math.floorMod(seed, 2);
            world.steps.readMillis = 20;
            world.platform.syncMillis = 40;
        });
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
