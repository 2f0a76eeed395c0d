package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.AgentStream;
import dev.weir.engine.access.Address;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Table;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamRef;
import dev.weir.store.Batch;
import dev.weir.store.StoreDamagedException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What follows a checkpoint is replayed, so these agents take none. */
class ReplayTest {
    static class EmitsTwice extends Bank.Teller {
        @Override
        public AgentStream<Integer> runningTotal(AgentStream<Integer> input) {
            return super.runningTotal(input).flatMap(total -> List.of(total, total));
        }
    }

    static class EmitsNothing extends Bank.Teller {
        @Override
        public AgentStream<Integer> runningTotal(AgentStream<Integer> input) {
            return super.runningTotal(input).filter(_ -> false);
        }
    }

    static class EmitsOtherValues extends Bank.Teller {
        @Override
        public AgentStream<Integer> runningTotal(AgentStream<Integer> input) {
            return super.runningTotal(input).map(total -> -total);
        }
    }

    static class WritesWhileUnwinding extends Bank.Teller {
        @Override
        public AgentStream<Integer> runningTotal(AgentStream<Integer> input) {
            return AgentStream.produce(out -> {
                try {
                    input.forEach(amount -> out.emit(add(amount)));
                } finally {
                    out.emit(-1);
                }
            });
        }
    }

    private final World world = new World(1).withoutCheckpoints().deploy(Bank.class, Bank.Teller.class);
    private final Client bank = world.agent("north");

    @AfterEach
    void stop() {
        world.close();
    }

    /** Leaves out the record that says that an agent is paused. */
    private String journalAndStreams() {
        return world.stored().replaceAll("(?m)^[0-9a-f]{2}77[0-9a-f]{32}=.*\\n", "");
    }

    private Session totalsOfOneAndTwo() {
        Session totals = bank.open("runningTotal");
        totals.append("input", "[1,2]");
        world.settle();
        return totals;
    }

    @Test
    void changedCodePausesThatAgentAloneAndTheOldCodeRevivesIt() {
        Session totals = totalsOfOneAndTwo();
        String before = journalAndStreams();

        world.deploy(Bank.class, EmitsTwice.class);
        assertThatThrownBy(() -> bank.call("add", 1))
                .hasMessageStartingWith("app/test/Bank(\"north\") is paused")
                .hasMessageContaining("at step ")
                .hasMessageContaining("emits other items to stream $result of runningTotal (call 1)");
        world.pass(Duration.ofMinutes(5));
        assertThat(journalAndStreams()).isEqualTo(before);
        assertThat(world.agent("south").call("add", 1)).isEqualTo("1");
        totals.append("input", "4");
        assertThat(totals.read("$result").items()).isEqualTo("1,3");

        world.deploy(Bank.class, Bank.Teller.class);
        assertThat(totals.read("$result").items()).isEqualTo("1,3,7");
    }

    @Test
    void codeThatDoesLessIsCaughtToo() {
        totalsOfOneAndTwo();
        world.deploy(Bank.class, EmitsNothing.class);
        assertThatThrownBy(() -> bank.call("add", 1))
                .hasMessageContaining(
                        "recorded to emit 2 items to stream $result of runningTotal (call 1), but attempted to wait");
    }

    @Test
    void otherValuesPauseTheAgentUntilAnOperatorAcceptsThem() {
        Session totals = totalsOfOneAndTwo();
        world.deploy(Bank.class, EmitsOtherValues.class);
        totals.append("input", "4");

        assertThatThrownBy(() -> bank.call("add", 1))
                .hasMessageContainingAll(
                        "would change its past", "stream $result of runningTotal (call 1)", "--accept");
        assertThat(totals.read("$result").items()).isEqualTo("1,3");

        world.await(world.engine.interventions().resume(bank.owner(), true));
        assertThat(totals.read("$result").items()).isEqualTo("1,3,-7");
        world.restart();
        assertThat(bank.call("add", 0)).isEqualTo("7");

        world.deploy(Bank.class, Bank.Teller.class);
        assertThatThrownBy(() -> bank.call("add", 1)).hasMessageContaining("would change its past");
    }

    @Test
    void anIdleAgentLeavesMemoryWithoutATraceAndComesBack() {
        world.deploy(Bank.class, WritesWhileUnwinding.class);
        Session totals = totalsOfOneAndTwo();
        world.pass(Duration.ofMinutes(3));
        assertThat(world.engine.agentsInMemory()).isZero();
        assertThat(world.platform.agentThreadsAlive).isZero();

        totals.append("input", "4");
        assertThat(totals.read("$result")).isEqualTo(new Session.Content("1,3,7", null));
    }

    @Test
    void idleAgentsLeaveEarlyWhenThereAreTooMany() {
        world.limits.agentsResidentMax(256);
        IntStream.range(0, 1000).forEach(i -> world.agent("n" + i).call("add", i));
        world.pass(Duration.ofSeconds(3));
        assertThat(world.engine.agentsInMemory()).isLessThanOrEqualTo(256);
        assertThat(IntStream.range(0, 1000))
                .allMatch(i -> world.agent("n" + i).call("add", 0).equals(i.toString()));
    }

    @Test
    void unfinishedWorkGoesOnAfterARestartUnasked() {
        Session watch = bank.open("watch", 500_000);
        assertThat(watch.head("$result").ending()).isNull();
        world.restart();
        world.settle();
        assertThat(watch.head("$result").tail()).isEqualTo(500_000);
    }

    @Test
    void aRestartLoadsNoAgentThatWasAtRest() {
        totalsOfOneAndTwo();
        world.pass(Duration.ofSeconds(3));
        world.restart();
        world.settle();
        assertThat(world.engine.agentsInMemory()).isZero();
    }

    @Test
    void aKeyRunsOnceAndBelongsToItsCall() {
        world.await(bank.startCall("add", "k", 5));
        world.restart();
        assertThat(world.await(bank.startCall("add", "k", 5)).value())
                .asString()
                .isEqualTo("5");
        assertThatThrownBy(() -> world.await(bank.startCall("add", "k", 6))).hasMessageContaining("other arguments");
    }

    @Test
    void aFullDiskRefusesWritesServesReadsAndRecovers() {
        Session totals = totalsOfOneAndTwo();
        world.diskFull = true;
        for (int i = 0; i < 3; i++) {
            assertThatThrownBy(() -> totals.append("input", "100")).hasMessageContaining("cannot store");
            assertThatThrownBy(() -> bank.call("add", 100)).hasMessageContaining("cannot store");
            assertThat(totals.read("$result").items()).isEqualTo("1,3");
            world.pass(Duration.ofSeconds(2));
        }
        world.diskFull = false;
        world.pass(Duration.ofSeconds(2));
        totals.append("input", "4");
        assertThat(totals.read("$result").items()).isEqualTo("1,3,7");
    }

    @Test
    void anAgentThatCouldNotBeLoadedIsTriedAgainAndItsWorkStillSurvivesARestart() {
        world.readsFail = true;
        assertThatThrownBy(() -> bank.call("add", 1)).hasMessageContaining("cannot be read from the store. Retry");
        world.readsFail = false;
        world.pass(Duration.ofMillis(1600));
        Session watch = bank.open("watch", 500_000);
        world.restart();
        world.settle();
        assertThat(watch.head("$result").tail()).isEqualTo(500_000);
    }

    @Test
    void anAppendThatIsBrokenOffByLackOfMemoryIsNeverCommittedInPart() {
        Session totals = totalsOfOneAndTwo();
        Address real = totals.address("input");
        Address failing = new Address() {
            @Override
            public Owner home() {
                return real.home();
            }

            @Override
            public Located locate(LoadedPartition loaded) {
                real.locate(loaded).stream().appendItem(new byte[] {'9'}, 0, 1);
                throw new OutOfMemoryError("simulated");
            }
        };
        assertThatThrownBy(() -> world.await(world.engine.streams().status(failing)))
                .hasMessageContaining("cannot store");
        world.pass(Duration.ofSeconds(2));
        totals.append("input", "4");
        assertThat(totals.read("$result").items()).isEqualTo("1,3,7");
    }

    @Test
    void missingItemsAreReportedAndNeverSkipped() {
        Session totals = totalsOfOneAndTwo();
        totals.append("input", "4");
        world.settle();
        deleteFirstOf(new StreamId(bank.id().owner(), new StreamRef(1, 1))
                .key(Table.CHUNKS)
                .toKey());
        assertThatThrownBy(() -> totals.read("input")).isInstanceOf(StoreDamagedException.class);
        assertThatThrownBy(() -> bank.call("add", 1)).hasMessageContaining("paused");
    }

    @Test
    void aMissingJournalPagePausesTheAgent() {
        totalsOfOneAndTwo();
        deleteFirstOf(Table.JOURNALS.key(bank.id().owner()).toKey());
        assertThatThrownBy(() -> bank.call("add", 1)).hasMessageContaining("paused");
    }

    private void deleteFirstOf(Key prefix) {
        byte[] first = world.disk
                .scan(prefix.bytes(), prefix.prefixEnd().bytes(), 1, 1)
                .getFirst()
                .key();
        world.disk.commit(new Batch().delete(first));
        world.restart();
    }
}
