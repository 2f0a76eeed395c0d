package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.engine.access.Opening;
import dev.weir.engine.access.StreamStatus;
import dev.weir.engine.stream.Append;
import dev.weir.engine.stream.Appended;
import dev.weir.protocol.streams.Ending;
import dev.weir.protocol.streams.ForkPoint;
import dev.weir.protocol.streams.JsonBatch;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.protocol.streams.ProducerTuple;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ForkTest {
    private static final Opening PLAIN = new Opening(null, false, null);

    private final World world = new World(1).deploy(Bank.class, Bank.Teller.class);
    private final Client bank = world.agent("north");

    @AfterEach
    void stop() {
        world.close();
    }

    private Session totals(String... batches) {
        Session totals = bank.open("runningTotal");
        for (String batch : batches) {
            totals.append("input", batch);
            world.settle();
        }
        return totals;
    }

    private static Opening with(String body, boolean closed) {
        return new Opening(new Append.Content(MediaTypes.JSON, () -> JsonBatch.split(Client.json(body))), closed, null);
    }

    @Test
    void theAgentsStateForksWithItsInput() {
        Session origin = totals("1", "2", "4");
        Session fork = origin.fork("f", "input", 2);
        fork.append("input", "10");
        for (int life = 0; life < 2; life++) {
            assertThat(fork.read("$result").items()).isEqualTo("1,3,13");
            assertThat(origin.read("$result").items()).isEqualTo("1,3,7");
            world.restart();
        }
        fork.append("input", "1");
        assertThat(fork.read("$result").items()).isEqualTo("1,3,13,14");
        assertThat(bank.call("add", 0)).isEqualTo("7");
    }

    @Test
    void aCutInsideABatchSharesItsPayloadAndOutput() {
        Session origin = bank.open("post");
        origin.append("input", "[{'note':'kept','amount':1},{'note':'dropped','amount':2}]");
        world.settle();
        Session fork = origin.fork("f", "input", 1);
        assertThat(fork.read("input").items()).isEqualTo("{'note':'kept','amount':1}");
        assertThat(fork.read("$result").items()).isEqualTo("{'note':'KEPT','amount':1}");
        assertThat(world.stored()).containsOnlyOnce("kept").containsOnlyOnce("KEPT");
    }

    @Test
    void theCopyHasEverythingBeforeTheFirstReadPastTheCutAndNothingAfter() {
        Session origin = totals("1");
        bank.call("add", 100);
        origin.append("input", "2");
        bank.call("add", 1000);

        Session early = origin.fork("early", "input", 1);
        early.append("input", "0");
        assertThat(early.read("$result").items()).isEqualTo("1,101");
        Session whole = origin.fork("whole", "input", null);
        whole.append("input", "0");
        assertThat(whole.read("$result").items()).isEqualTo("1,103,1103");
    }

    @Test
    void closureCountsAsPastTheCut() {
        Session origin = totals("[1,2]");
        origin.close("input");
        bank.call("add", 100);
        Session fork = origin.fork("f", "input", null);
        fork.append("input", "4");
        assertThat(fork.read("$result")).isEqualTo(new Session.Content("1,3,7", null));
        assertThat(origin.read("$result").ending()).isEqualTo(Ending.COMPLETED);
    }

    @Test
    void aCancelledSessionCanBeForkedBackToLife() {
        Session origin = totals("[1,2]");
        world.await(world.engine.sessions().cancel(origin.name()));
        world.settle();
        Session fork = origin.fork("f", "input", null);
        fork.append("input", "4");
        assertThat(fork.read("$result")).isEqualTo(new Session.Content("1,3,7", null));
    }

    @Test
    void aCutOnAnOutputGoesOnFromThereWithTheInputOfThatMoment() {
        Session origin = totals("[1,2,4]", "8");
        Session fork = origin.fork("f", "$result", 1);
        assertThat(fork.read("input").items()).isEqualTo("1,2,4");
        fork.append("input", "10");
        assertThat(fork.read("$result").items()).isEqualTo("1,3,7,17");
    }

    @Test
    void aResultThatIsNoStreamForksBeforeAndAfterItsValue() {
        Session origin = bank.open("sum");
        origin.append("input", "[1,2]");
        origin.close("input");
        world.settle();
        for (int cut = 0; cut <= 1; cut++) {
            assertThat(origin.fork("f" + cut, "$result", cut).read("$result"))
                    .isEqualTo(new Session.Content("3", Ending.COMPLETED));
        }
        world.await(origin.startFork("more", "input", new ForkPoint(1L, 0), with("10", true)));
        assertThat(origin.inFork("more").read("$result")).isEqualTo(new Session.Content("11", Ending.COMPLETED));
    }

    @Test
    void bytesForkAnywhereInAnAppendOrAnEmit() {
        Session origin = bank.open("upper");
        origin.append("input", "abcd");
        world.settle();
        origin.append("input", "ef");
        world.settle();

        world.await(origin.startFork("in", "input", new ForkPoint(0L, 2), PLAIN));
        origin.inFork("in").append("input", "z");
        assertThat(origin.inFork("in").read("$result").items()).isEqualTo("ABZ");
        assertThat(world.await(origin.startFork("out", "$result", new ForkPoint(0L, 3), PLAIN))
                        .head()
                        .tail())
                .isEqualTo(3);
        world.restart();
        origin.inFork("out").append("input", "z");
        assertThat(origin.inFork("out").read("$result").items()).isEqualTo("ABCDZ");
        assertThatThrownBy(() -> world.await(origin.startFork("far", "input", new ForkPoint(0L, 5), PLAIN)))
                .hasMessageContaining("goes past the append");
    }

    @Test
    void otherSlotsKeepWhatTheyHeldAtTheCut() {
        Session origin = bank.open("split");
        origin.append("input", "[1,2]");
        world.settle();
        origin.append("input", "[3,4]");
        world.settle();
        origin.delete("odd");
        origin.append("input", "6");
        world.settle();

        Session before = origin.fork("before", "input", 2);
        before.append("input", "[7,8]");
        assertThat(List.of(before.read("odd").items(), before.read("even").items()))
                .containsExactly("1,7", "2,8");
        Session after = origin.fork("after", "input", 4);
        after.append("input", "[7,8]");
        assertThat(after.read("even").items()).isEqualTo("2,4,8");
        assertThatThrownBy(() -> after.read("odd")).hasMessageContaining("deleted");
        assertThatThrownBy(() -> origin.fork("gone", "odd", 0)).hasMessageContaining("cannot be forked");
    }

    @Test
    void otherSessionsAreCancelledInTheCopyAndTheirPastIsKept() {
        Session other = bank.session("runningTotal", "other");
        world.await(other.ensure());
        other.append("input", "100");
        Session origin = totals("1");
        world.await(bank.session("sum", "holds-the-agent").ensure());
        world.settle();

        Session fork = origin.fork("f", "input", null);
        other.append("input", "1000");
        fork.append("input", "2");
        assertThat(fork.read("$result").items()).isEqualTo("101,103");
        assertThatThrownBy(() -> other.inFork("f").read("input")).hasMessageContaining("no fork");
        fork.close("input");
        world.await(world.engine.sessions().cancel(origin.name()));
        world.await(world.engine.sessions().cancel(other.name()));
        bank.session("sum", "holds-the-agent").close("input");
        world.settle();
        assertThat(world.platform.agentThreadsAlive)
                .as("the copy's other sessions have ended too")
                .isZero();
    }

    @Test
    void aSessionThatHasNotStartedStartsInTheCopy() {
        world.await(bank.session("sum", "holds-the-agent").ensure());
        Session origin = totals("[1,2]");
        Session fork = origin.fork("f", "input", 1);
        fork.append("input", "10");
        assertThat(fork.read("$result").items()).isEqualTo("1,11");
        assertThat(origin.read("$result").items()).isEmpty();
    }

    @Test
    void aRetryIsRecognisedEvenAfterTheSourceHasMovedOn() {
        Session origin = totals("1");
        ForkPoint head = new ForkPoint(null, 0);
        List<CompletableFuture<StreamStatus>> racing = IntStream.range(0, 3)
                .mapToObj(_ -> origin.startFork("f", "input", head, with("5", false)))
                .toList();
        assertThat(racing.stream().map(world::await))
                .filteredOn(StreamStatus::created)
                .hasSize(1);
        origin.delete("input");
        world.restart();

        assertThat(world.await(origin.startFork("f", "input", head, with("5", false)))
                        .created())
                .isFalse();
        assertThat(origin.inFork("f").read("$result").items()).isEqualTo("1,6");
        for (Opening changed : List.of(with("6", false), with("5", true), PLAIN)) {
            assertThatThrownBy(() -> world.await(origin.startFork("f", "input", head, changed)))
                    .hasMessageContaining("different request");
        }
    }

    @Test
    void codeThatStopsReadingAClosedInputEarlyForksToo() {
        Session origin = bank.open("firstTwo");
        world.await(origin.startAppend("input", "[1,2,4]", true, null));
        world.settle();
        for (int cut = 2; cut <= 3; cut++) {
            assertThat(origin.fork("f" + cut, "input", cut).read("$result"))
                    .isEqualTo(new Session.Content("1,2", Ending.COMPLETED));
        }
        Session early = origin.fork("early", "input", 1);
        early.append("input", "9");
        assertThat(early.read("$result")).isEqualTo(new Session.Content("1,9", Ending.COMPLETED));
    }

    @Test
    void producersStartAfresh() {
        Session origin = totals();
        world.await(origin.startAppend("input", "1", false, new ProducerTuple("p", 3, 0)));
        Session fork = origin.fork("f", "input", null);
        assertThat(world.await(fork.startAppend("input", "2", false, new ProducerTuple("p", 0, 0)))
                        .outcome())
                .isEqualTo(Appended.Outcome.STORED);
    }

    @Test
    void limitsRefuseByNameAndLeaveNothingBehind() {
        world.withoutCheckpoints();
        Session origin = totals("1", "2");
        world.limits.forkHistoryBytesMax(20);
        String before = world.stored();
        assertThatThrownBy(() -> origin.fork("big", "input", null)).hasMessageContaining("history");
        assertThat(world.stored()).isEqualTo(before);

        world.limits.forkHistoryBytesMax(1000).forksPerSourceMax(2);
        Session grandchild = origin.fork("a", "input", 1).fork("b", "input", 0);
        assertThatThrownBy(() -> grandchild.fork("c", "input", 0)).hasMessageContaining("limit of 2 forks");
        world.limits.forksPerSourceMax(9).forksPerSecondMax(1);
        assertThatThrownBy(() -> origin.fork("c", "input", 0)).hasMessageContaining("forks a second");
    }

    @Test
    void changedCodeCannotBeForked() {
        world.withoutCheckpoints();
        Session origin = totals("[1,2]");
        world.deploy(Bank.class, ReplayTest.EmitsNothing.class);
        assertThatThrownBy(() -> origin.fork("f", "input", null))
                .hasMessageContaining("no longer does what its journal holds");
    }

    @Property(seed = "81", tries = 40)
    void everyBranchOfATreeOfForksHasItsOwnRunningTotal(@ForAll long seed) {
        Random random = new Random(seed);
        try (World tree = new World(seed).deploy(Bank.class, Bank.Teller.class)) {
            List<Session> branches = new ArrayList<>(List.of(tree.agent("a").open("runningTotal")));
            List<List<Integer>> inputs = new ArrayList<>(List.of(new ArrayList<>()));
            for (int step = 0; step < 25; step++) {
                int pick = random.nextInt(branches.size());
                List<Integer> input = inputs.get(pick);
                switch (random.nextInt(6)) {
                    case 0, 1 -> {
                        int cut = random.nextInt(input.size() + 1);
                        branches.add(branches.get(pick).fork("f" + step, "input", cut));
                        inputs.add(new ArrayList<>(input.subList(0, cut)));
                    }
                    case 2 -> tree.restart();
                    default -> {
                        List<Integer> batch = random.ints(random.nextInt(9) == 0 ? 700 : 1 + random.nextInt(3), 0, 100)
                                .boxed()
                                .toList();
                        branches.get(pick).append("input", batch.toString());
                        input.addAll(batch);
                    }
                }
            }
            for (int i = 0; i < branches.size(); i++) {
                AtomicInteger total = new AtomicInteger();
                assertThat(branches.get(i).read("$result").items())
                        .isEqualTo(inputs.get(i).stream()
                                .map(n -> "" + total.addAndGet(n))
                                .collect(Collectors.joining(",")));
            }
        }
    }
}
