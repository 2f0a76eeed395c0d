package dev.weir.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.Durable;
import dev.weir.engine.core.Owner;
import dev.weir.engine.execution.Catalog;
import dev.weir.engine.session.Calls;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@link Seeds} says how to run other seeds. */
class ClusterSimulationTest {
    private static final Owner SCRIPTED = Owner.named("app/test/Scripted(\"a\")");

    private static SimulatedCluster inCluster(long seed, Consumer<World> scenario, Owner... clientFacing) {
        try (World world = new World(seed)) {
            world.cluster = new SimulatedCluster(world, clientFacing);
            world.platform.syncMillis = seed % 2 * 40;
            scenario.accept(world);
            return world.cluster;
        } catch (RuntimeException | AssertionError e) {
            throw Seeds.failure(seed, "in a cluster", e);
        }
    }

    static LongStream seeds() {
        return Seeds.all(20);
    }

    private static SimulatedCluster operations(long seed) {
        return inCluster(seed, world -> new OperationScenario(world, seed).run(), SCRIPTED);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyOperationHappensOnceWhileItsAgentsMove(long seed) {
        operations(seed);
    }

    /** Chance may spare another seed, so these are fixed. */
    @Test
    void theSimulationMovesAgentsAndFencesCommits() {
        assertThat(LongStream.rangeClosed(1, 20).mapToObj(ClusterSimulationTest::operations))
                .allMatch(run -> run.moves > 10 && run.messages > 0)
                .anyMatch(run -> run.fencedCommits > 0);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aLateMessageRunsNoCallAgainOnceItsKeyIsGone(long seed) {
        inCluster(seed, world -> new CallKeyScenario(world).run(), SCRIPTED);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void triggeredCallsKeepTheirOrder(long seed) {
        inCluster(
                seed,
                world -> {
                    List<String> lines =
                            IntStream.range(0, 30).mapToObj(Integer::toString).toList();
                    world.otherTypes.add(Worker.type());
                    Client agent = Scripted.Actor.answering(world, _ -> {
                        lines.forEach(line -> Worker.named("w").trigger(worker -> worker.log(line)));
                        return Worker.named("w").call().lines();
                    });
                    Calls.Outcome outcome = PlainStreamTest.retrying(world, () -> agent.startCall("answer", "key"));
                    assertThat(new String(outcome.value(), UTF_8)).isEqualTo('"' + lines.toString() + '"');
                },
                SCRIPTED);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aFamilyOfPlainStreamsKeepsItsItemsAndLeavesNothing(long seed) {
        inCluster(
                seed,
                world -> PlainStreamTest.lifeOfAFamily(world.deploy(Bank.class, Bank.Teller.class)),
                Owner.named("/a"),
                Owner.named("/b"),
                Owner.named("/c"));
    }

    @Test
    void withoutItsLeaseAPartitionAnswersNothingAndStartsNoEffect() {
        AtomicInteger effects = new AtomicInteger();
        AtomicBoolean leased = new AtomicBoolean(true);
        try (World world = new World(1)) {
            Client agent = Scripted.Actor.answering(
                    world, _ -> Durable.run("count", Integer.class, _ -> effects.incrementAndGet()));
            world.engine.close();
            // The commit that records the attempt succeeds, but is answered after the lease has run out.
            SimulatedStore store = new SimulatedStore(world);
            world.engine = Engine.start(
                    store,
                    world.platform,
                    world.limits,
                    Catalog.of(List.of(world.type)),
                    _ -> {},
                    (_, _) -> new CompletableFuture<>());
            world.await(world.engine.ownership().take(() -> Map.of(SCRIPTED.partition(), leased::get)));
            world.platform.commitsHeld = true;
            CompletableFuture<Calls.Outcome> call = agent.startCall("answer", "key");
            world.settle();
            leased.set(false);
            world.platform.commitsHeld = false;
            world.settle();

            assertThat(world.commits).isPositive();
            assertThat(effects).hasValue(0);
            assertThatThrownBy(() -> world.await(call)).hasMessageContaining("moving");
            assertThatThrownBy(() -> agent.call("notes")).hasMessageContaining("moving");
        }
    }
}
