package dev.weir.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.engine.Tills.Till;
import dev.weir.engine.agent.Lifecycle;
import dev.weir.engine.core.Limits;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.node.AgentIndex;
import dev.weir.engine.session.Call;
import dev.weir.engine.session.Calls;
import dev.weir.engine.upgrade.UpgradePlan;
import dev.weir.schema.agent.AgentSchema;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Moves between revisions. */
class UpgradeTest {

    private final World world = new World(1);
    private final Client till = world.agent("north");

    @AfterEach
    void close() {
        world.close();
    }

    private String add(int amount) {
        return till.call("add", new Till.Sale(amount)).replace("\"", "");
    }

    private UpgradePlan planOn(Class<?> definition, Class<?> implementation) {
        AgentIndex agentIndex = world.engine.agentIndex();
        world.settle();
        String before = world.stored();
        UpgradePlan plan = world.await(agentIndex.plan(
                agentIndex.page(null, _ -> true, 1).getFirst(),
                new AgentType("app", "test", AgentSchema.of(definition), implementation).withRevision(() -> 99)));
        world.settle();
        assertThat(world.stored()).as("the store after a dry run").isEqualTo(before);
        return plan;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anIdleAgentMovesWithItsState(boolean fromDisk) {
        world.revise(Till.class, Tills.One.class);
        assertThat(add(1)).isEqualTo("one1");
        assertThat(planOn(Till.class, Tills.Two.class).reason()).isNull();
        if (fromDisk) {
            world.pass(Duration.ofMinutes(3));
        }

        world.revise(Till.class, Tills.Two.class);

        assertThat(add(2)).isEqualTo("two3");
        world.restart();
        assertThat(add(3)).isEqualTo("two6");
        world.rollBackTo(1);
        assertThat(add(4)).isEqualTo("one10");
    }

    @Test
    void anAgentWithAnOpenStreamMovesBetweenTwoItems() {
        world.revise(Till.class, Tills.One.class);
        Session session = till.open("follow");
        session.append("input", "1");
        assertThat(planOn(Till.class, Tills.Timed.class)).isInstanceOf(UpgradePlan.FromCheckpoint.class);
        world.revise(Till.class, Tills.Timed.class);

        session.append("input", "2");
        world.settle();
        world.restart();
        session.append("input", "3");

        assertThat(session.read("$result").items()).isEqualTo("'one1','timed3','timed6'");
    }

    @Test
    void anAgentWhoseLoopHoldsAVariableWaitsUntilItsStreamEnds() {
        world.revise(Till.class, Tills.Counting.class);
        Session session = till.open("follow");
        session.append("input", "1");
        assertThat(planOn(Till.class, Tills.Two.class))
                .isInstanceOfSatisfying(
                        UpgradePlan.Waits.class,
                        waits -> assertThat(waits.why()).contains("the variable seen", "emits other items"));
        world.revise(Till.class, Tills.Two.class);

        assertThat(add(2)).isEqualTo("one3");
        assertThat(world.agent("south").call("add", new Till.Sale(1))).contains("two1");
        world.restart();
        session.append("input", "3");
        session.close("input");

        assertThat(session.read("$result").items()).isEqualTo("'one1#1','one6#2'");
        assertThat(add(4)).isEqualTo("two10");
    }

    @Test
    void anAgentWithoutACheckpointMovesIfItsPastStaysTheSame() {
        world.revise(Till.class, Tills.Unstorable.class);
        assertThat(add(1)).isEqualTo("one1");
        assertThat(planOn(Till.class, Tills.Bonus.class).reason())
                .contains("field lock", "would change its field total");
        assertThat(planOn(Till.class, Tills.LoudFromFive.class)).isInstanceOf(UpgradePlan.ByReplay.class);

        world.revise(Till.class, Tills.LoudFromFive.class);

        assertThat(add(4)).isEqualTo("one5!");
        world.restart();
        assertThat(add(1)).isEqualTo("one6!");
    }

    @Test
    void anAgentWhoseJournalDoesNotReplayStaysAndServes() {
        world.revise(Till.class, Tills.Unstorable.class);
        add(1);
        UpgradePlan plan = planOn(Till.class, Tills.Timed.class);
        world.revise(Till.class, Tills.Timed.class);

        assertThat(plan).isInstanceOf(UpgradePlan.Stays.class);
        assertThat(plan.reason()).contains("attempted to read the clock");
        assertThat(add(2)).isEqualTo("one3");

        world.revise(Till.class, Tills.Guarded.class);
        assertThat(add(3)).isEqualTo("guarded6");
        world.restart();
        assertThat(add(4)).isEqualTo("guarded10");
    }

    @Test
    void aGuardLetsTheOnlyVersionOfTheCodeChange() {
        world.limits.checkpointing(Limits.Checkpointing.NEVER);
        world.deploy(Till.class, Tills.One.class);
        Session session = till.open("follow");
        session.append("input", "[1,2]");
        world.settle();

        world.deploy(Till.class, Tills.Guarded.class);
        session.append("input", "[3,4]");
        world.settle();
        world.restart();
        session.append("input", "5");

        assertThat(session.read("$result").items()).isEqualTo("'one1','one3','guarded6','guarded10','guarded15'");
        assertThat(session.fork("f", "$result", 3).read("$result").items())
                .isEqualTo("'one1','one3','guarded6','guarded10'");
    }

    @Test
    void aSnapshotCarriesAnAgentWhereItsJournalCannot() {
        world.revise(Till.class, Tills.Saved.class);
        add(1);
        assertThat(planOn(Till.class, Tills.SavedTimed.class).reason()).isNull();
        assertThat(planOn(Till.class, Tills.SavedOtherwise.class).reason()).contains("its snapshot does not fit");

        world.revise(Till.class, Tills.SavedOtherwise.class);
        assertThat(add(2)).isEqualTo("one3");
        world.revise(Till.class, Tills.SavedTimed.class);
        assertThat(add(3)).isEqualTo("timed6");
        world.restart();
        assertThat(add(4)).isEqualTo("timed10");
    }

    @Test
    void recoveryDoesNotGrowWithAge() {
        world.deploy(Till.class, Tills.Saved.class);
        // The queue is never empty meanwhile.
        List<CompletableFuture<Calls.Outcome>> calls = IntStream.range(0, 1000)
                .mapToObj(_ -> till.startCall("add", null, new Till.Sale(1)))
                .toList();
        calls.forEach(world::await);

        world.restart();
        Tills.Saved.WORK.set(0);

        assertThat(add(1)).isEqualTo("one1001");
        assertThat(Tills.Saved.WORK.get()).isLessThan(30);
    }

    @Test
    void aForkKeepsItsPastAndDoesNewWorkOnTheCurrentRevision() {
        world.revise(Till.class, Tills.Saved.class);
        add(100);
        Session session = till.open("follow");
        session.append("input", "[1,2]");
        session.close("input");
        world.settle();
        add(1000);
        world.revise(Till.class, Tills.SavedTimed.class);
        assertThat(add(1000)).isEqualTo("timed2103");

        Session fork = session.fork("f", "input", 1);
        fork.append("input", "10");
        world.settle();
        world.restart();
        fork.append("input", "20");

        assertThat(fork.read("$result").items()).isEqualTo("'one101','timed111','timed131'");
        assertThat(fork.fork("g", "input", 2).read("$result").items()).isEqualTo("'one101','timed111'");
    }

    @Test
    void aConstructorsEffectIsNotRepeatedByASnapshot() {
        world.deploy(Till.class, Tills.Eager.class);

        assertThat(List.of(add(1), add(1), add(1))).containsExactly("one1", "one2", "one3");
        assertThat(Tills.Eager.GREETINGS).hasValue(1);
    }

    @Test
    void anAgentWhoseSnapshotThrowsGoesOn() {
        world.deploy(Till.class, Tills.Unsaveable.class);
        add(1);
        world.restart();

        assertThat(add(2)).isEqualTo("one3");
    }

    @Test
    void aSnapshotThatTheOnlyCodeCannotLoadPausesTheAgent() {
        world.deploy(Till.class, Tills.Saved.class);
        add(1);
        world.settle();

        world.deploy(Till.class, Tills.SavedOtherwise.class);
        assertThatThrownBy(() -> add(2)).hasMessageContaining("its snapshot does not fit");
        world.deploy(Till.class, Tills.Saved.class);

        // The agent paused as it loaded, before it could take the call.
        assertThat(add(3)).isEqualTo("one4");
    }

    @Test
    void callsInNewerTypesReachAnAgentThatStays() {
        world.revise(Till.class, Tills.Counting.class);
        Session session = till.open("follow");
        session.append("input", "0");
        world.settle();
        world.revise(Tills.WiderTill.class, Tills.Wider.class);

        assertThat(till.call("add", new Tills.WiderTill.Sale(1, Optional.of("!"))))
                .contains("one1");
        assertThatThrownBy(() -> till.call("total"))
                .hasMessageContaining("runs on revision 1, which has no method total");
        session.close("input");
        world.settle();

        assertThat(till.call("total")).isEqualTo("1");
        assertThat(till.call("add", new Tills.WiderTill.Sale(1, Optional.empty())))
                .contains("wider2");
    }

    @Test
    void anOptionalFieldThatHeldNothingIsNoObstacleToARollback() {
        world.revise(Till.class, Tills.One.class);
        world.revise(Tills.WiderTill.class, Tills.Wider.class);
        till.call("add", new Tills.WiderTill.Sale(1, Optional.empty()));

        world.rollBackTo(1);

        assertThat(add(1)).isEqualTo("one2");
    }

    @Test
    void aCallThatTheAgentsRevisionCannotReadFailsAlone() {
        world.revise(Till.class, Tills.One.class);
        add(1);
        world.revise(Tills.BrokenTill.class, Tills.Broken.class);

        assertThat(till.call("add", "text")).contains("cannot read call 2 at $.sale");
        world.restart();
        world.revise(Till.class, Tills.Two.class);

        assertThat(add(1)).isEqualTo("two2");
    }

    @Test
    void aDeployMendsAPausedAgent() {
        world.limits.checkpointing(Limits.Checkpointing.NEVER);
        world.revise(Till.class, Tills.One.class);
        Session session = till.open("follow");
        session.append("input", "1");
        world.settle();
        // As if its own code had turned out not to be deterministic.
        world.revisions.set(
                0, new AgentType("app", "test", AgentSchema.of(Till.class), Tills.Timed.class).withRevision(() -> 1));
        world.rollBackTo(1);
        world.restart();
        assertThatThrownBy(() -> add(1)).hasMessageContaining("is paused");

        session.append("input", "4");
        world.pass(Duration.ofMinutes(3));
        assertThat(world.engine.agentsInMemory()).isZero();
        assertThat(Lifecycle.load(world.disk, till.owner())).isInstanceOf(Lifecycle.Paused.class);

        world.revise(Till.class, Tills.LoudFromFive.class);
        world.pass(Duration.ofSeconds(1));

        assertThat(session.read("$result").items()).isEqualTo("'one1','one5!'");
        assertThat(world.engine.agentIndex().pausedCount()).isZero();
    }

    @Test
    void drainingLetsAnEffectFinishAndStartsNoOther() {
        world.deploy(Till.class, Tills.Saved.class);
        Session session = till.open("follow");
        var _ = session.startAppend("input", "[1,2,3]", false, null);
        world.runUntil(() -> world.commits > 2);

        world.await(world.engine.drain());
        String atTheEnd = session.read("$result").items();
        world.restart();

        assertThat(atTheEnd).startsWith("'one1'").doesNotContain("one6");
        assertThat(session.read("$result").items()).isEqualTo("'one1','one3','one6'");
    }

    @Test
    void aScheduledCallWaitsForItsAgentToMove() {
        world.revise(Till.class, Tills.Counting.class);
        Session session = till.open("follow");
        session.append("input", "0");
        world.settle();
        world.revise(Tills.WiderTill.class, Tills.Wider.class);
        Call call = new Call(till.id(), till.method("total"), Client.json("{}"), new Call.Once("k", null, true));
        world.await(world.engine.schedule().add(call, world.platform.nowMillis() + 1000));
        world.pass(Duration.ofSeconds(5));

        session.close("input");
        world.pass(Duration.ofSeconds(15));

        assertThat(world.await(world.engine.schedule().cancel(call.agent().owner(), call.key())))
                .as("still booked")
                .isFalse();
        assertThat(world.stored()).contains("total");
    }

    @Test
    void aRetryIsKnownAfterADeployThatAddsAField() {
        world.revise(Till.class, Tills.One.class);
        world.await(till.startCall("add", "k", new Till.Sale(1)));

        world.revise(Tills.WiderTill.class, Tills.Wider.class);

        assertThat(world.await(till.startCall("add", "k", new Tills.WiderTill.Sale(1, Optional.empty())))
                        .value())
                .asString(UTF_8)
                .isEqualTo("\"one1\"");
    }

    @Test
    void workThatALongDrainPutsOffIsDoneAfterTheRestartUnasked() {
        world.deploy(Till.class, Tills.Saved.class);
        Session session = till.open("follow");
        session.append("input", "1");
        world.settle();
        world.await(world.engine.drain());
        session.append("input", "2");
        world.pass(Duration.ofSeconds(10));
        world.stopInGoodOrder();

        world.deploy(Till.class, Tills.SavedTimed.class);

        assertThat(session.read("$result").items()).isEqualTo("'one1','timed3'");
    }
}
