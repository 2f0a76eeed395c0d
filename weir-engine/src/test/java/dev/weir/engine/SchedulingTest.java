package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.engine.session.Calls;
import dev.weir.engine.stream.Appended;
import dev.weir.protocol.streams.Ending;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SchedulingTest {
    private final World world = new World(1).deploy(Bank.class, Bank.Teller.class);
    private final Client bank = world.agent("north");

    @AfterEach
    void stop() {
        world.close();
    }

    @Test
    void anAgentAnswersWhileItStreams() {
        Session totals = bank.open("runningTotal");
        totals.append("input", "[1,2]");
        assertThat(bank.call("add", 10)).isEqualTo("13");
        totals.append("input", "4");
        assertThat(totals.read("$result")).isEqualTo(new Session.Content("1,3,17", null));
    }

    @Test
    void aProducerThatNeverWaitsStillLetsCallsInAndCanBeCancelled() {
        // The clock has to move, since an agent that is overdue for a checkpoint puts new calls off for a second.
        world.platform.syncMillis = 1000;
        Session endless = bank.open("endless");
        assertThat(bank.call("add", 5)).isEqualTo("5");
        world.platform.syncMillis = 0;
        world.await(world.engine.sessions().cancel(endless.name()));
        Session.Content content = endless.read("$result");
        assertThat(content.ending()).isEqualTo(Ending.CANCELLED);
        assertThat(world.platform.agentThreadsAlive).isZero();

        world.restart();
        assertThat(bank.call("add", 1)).isEqualTo("6");
        assertThat(endless.read("$result")).isEqualTo(content);
    }

    @Test
    void methodBodiesAreSerial() {
        Session sum = bank.open("sum");
        CompletableFuture<Calls.Outcome> behind = bank.startCall("add", null, 1);
        world.pass(Duration.ofMinutes(1));
        assertThat(behind).isNotDone();
        sum.close("input");
        assertThat(world.await(behind).ending()).isEqualTo(Ending.COMPLETED);
    }

    @Test
    void aBodyThatWaitsTooLongFailsAndFreesTheAgent() {
        world.limits.inputWaitTimeout(Duration.ofSeconds(10));
        Session sum = bank.open("sum");
        for (int i = 0; i < 3; i++) {
            world.pass(Duration.ofSeconds(8));
            assertThat(sum.append("input", "1").outcome()).isEqualTo(Appended.Outcome.STORED);
        }
        world.restart();
        assertThat(bank.call("add", 1)).isEqualTo("1");
        assertThat(sum.read("$result").ending().message()).contains("waited too long");
        assertThat(sum.read("input")).isEqualTo(new Session.Content("1,1,1", Ending.CANCELLED));
        world.restart();
        assertThat(bank.call("add", 1)).isEqualTo("2");
    }

    @Test
    void aProducerMayWaitForEver() {
        Session totals = bank.open("runningTotal");
        world.pass(Duration.ofMinutes(20));
        totals.append("input", "1");
        assertThat(totals.read("$result")).isEqualTo(new Session.Content("1", null));
    }

    @Test
    void oneSideOfASplitOutlivesTheOther() {
        Session split = bank.open("split");
        split.append("input", "[1,2]");
        world.settle();
        split.delete("even");
        split.append("input", "[" + "2,".repeat(200) + "3]");
        split.close("input");
        assertThat(split.read("odd")).isEqualTo(new Session.Content("1,3", Ending.COMPLETED));
    }

    @Test
    void agentCodeRunsAheadOfTheDiskOnlyUpToABound() {
        Session endless = bank.open("endless");
        world.platform.commitsHeld = true;
        world.settle();
        int before = world.commits;
        world.platform.commitsHeld = false;
        world.runUntil(() -> world.commits > before + 1);
        assertThat(endless.head("$result").sizeBytes()).isBetween(100_000L, 8L << 20);
    }

    @Test
    void manyAgentsShareOneCommit() {
        world.platform.commitsHeld = true;
        List<CompletableFuture<Calls.Outcome>> calls = IntStream.range(0, 200)
                .mapToObj(i -> world.agent("n" + i).startCall("add", null, i))
                .toList();
        world.settle();
        assertThat(calls).noneMatch(CompletableFuture::isDone);
        world.platform.commitsHeld = false;
        calls.forEach(world::await);
        assertThat(world.commits).isEqualTo(1);
    }

    @Test
    void aFullCallQueueRefusesByName() {
        bank.open("sum");
        world.platform.commitsHeld = true;
        CompletableFuture<Calls.Outcome> last = null;
        for (int i = 0; i < 17_000; i++) {
            last = bank.startCall("add", null, 1);
        }
        world.platform.commitsHeld = false;
        CompletableFuture<Calls.Outcome> refused = last;
        assertThatThrownBy(() -> world.await(refused)).hasMessageContaining("calls waiting");
    }

    @Test
    void twoTasksThatKeepWakingEachOtherLetEventsInToo() {
        Session halves = bank.open("splitEndless");
        assertThat(bank.call("add", 5)).isEqualTo("5");
        world.await(world.engine.sessions().cancel(halves.name()));
        world.settle();
        assertThat(world.platform.agentThreadsAlive).isZero();
        world.restart();
        assertThat(bank.call("add", 1)).isEqualTo("6");
    }

    @Test
    void anAgentTakesNoMoreSessionsThanItsLimitButStillAnswersCalls() {
        IntStream.range(0, 10_000)
                .mapToObj(i -> bank.session("runningTotal", "s" + i).ensure())
                .toList()
                .forEach(world::await);
        world.settle();
        assertThatThrownBy(() -> bank.open("runningTotal")).hasMessageContaining("open sessions");
        assertThat(bank.call("add", 1)).isEqualTo("1");
    }
}
