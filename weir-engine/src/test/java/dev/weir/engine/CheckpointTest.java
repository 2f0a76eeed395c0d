package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.AgentDefinition;
import dev.weir.api.Agents;
import dev.weir.api.Durable;
import dev.weir.engine.journal.StoredJournal;
import dev.weir.engine.node.AgentIndex;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an agent stores, when, and what a load makes of it. */
class CheckpointTest {
    private final World world = new World(1);

    @AgentDefinition(name = "Account")
    interface Account {
        record Id(String name) {}

        int pay(int cents);

        void charge(int cents);

        void chargeLater(int cents);

        void tell(String other, int cents);

        String describe();

        void grow(int bytes);
    }

    static class Cheap implements Account {
        static final AtomicInteger RUNS = new AtomicInteger();
        static final AtomicInteger GREETINGS = new AtomicInteger();

        private final String prompt = "fee " + fee();
        private final String id =
                Durable.randomUuid() + "/" + Durable.run("greet", Integer.class, _ -> GREETINGS.incrementAndGet());
        private final StringBuilder notes = new StringBuilder();
        private int balance = 1000;

        int fee() {
            return 10;
        }

        @Override
        public int pay(int cents) {
            RUNS.incrementAndGet();
            return balance -= cents + fee();
        }

        @Override
        public void charge(int cents) {
            var _ = pay(cents);
        }

        @Override
        public void chargeLater(int cents) {
            int total = cents + fee();
            Durable.run("bank", _ -> assertThat(total).isPositive());
            Durable.sleep(Duration.ofDays(1));
            balance -= total;
        }

        @Override
        public void tell(String other, int cents) {
            Agents.get(Account.class, new Id(other)).trigger(account -> account.charge(cents));
            var _ = Durable.timer(Duration.ofSeconds(30));
        }

        @Override
        public String describe() {
            return prompt + " " + id + " " + balance + " " + notes.length();
        }

        @Override
        public void grow(int bytes) {
            notes.repeat('x', bytes);
        }
    }

    static class Dear extends Cheap {
        @Override
        int fee() {
            return 250;
        }
    }

    static final class Drawing extends Cheap {
        private final UUID another = Durable.randomUuid();

        @Override
        public String describe() {
            return another.toString();
        }
    }

    static final class CheapUnstorable extends Cheap {
        Thread lock = new Thread();
    }

    static final class DearUnstorable extends Dear {
        Thread lock = new Thread();
    }

    @BeforeEach
    void reset() {
        Cheap.RUNS.set(0);
        Cheap.GREETINGS.set(0);
    }

    @AfterEach
    void close() {
        world.close();
    }

    private Client account(Class<?> implementation) {
        return world.deploy(Account.class, implementation).agent("a");
    }

    @Test
    void aCallThatWasAnsweredNeverRunsAgainAndANewFeeChangesOnlyTheFuture() {
        Client account = account(Cheap.class);
        for (int call = 1; call <= 3; call++) {
            assertThat(account.call("pay", 100)).isEqualTo("" + (1000 - 110 * call));
            world.restart();
        }

        account(Dear.class);

        assertThat(account.call("pay", 0)).isEqualTo("420");
        assertThat(Cheap.RUNS).hasValue(4);
    }

    @Test
    void theConstructorGivesNewConstantsAndKeepsWhatItDrew() {
        Client account = account(Cheap.class);
        String before = account.call("describe");

        account(Dear.class);

        assertThat(account.call("describe")).isEqualTo(before.replace("fee 10", "fee 250"));
        assertThat(Cheap.GREETINGS).hasValue(1);
    }

    @Test
    void aValueThatANewConstructorDrawsStays() {
        Client account = account(Cheap.class);
        account.call("describe");
        String drawn = account(Drawing.class).call("describe");

        world.restart();

        assertThat(account.call("describe")).isEqualTo(drawn);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLargeStateIsStoredAtRestOrAtAnOrderlyStop(boolean stops) {
        Client account = account(Cheap.class);
        account.call("grow", 1_000_000);
        account.call("pay", 100);
        assertThat(world.journalOf(account).stretch().isEmpty())
                .as("stored with every call")
                .isFalse();

        if (stops) {
            world.stopInGoodOrder();
        } else {
            world.pass(Duration.ofSeconds(2));
        }

        assertThat(account(Dear.class).call("describe")).endsWith(" 890 1000000\"");
    }

    @Test
    void aLargeStateIsNotKeptOnceForEachPause() {
        Client account = account(Cheap.class);
        account.call("grow", 1_000_000);
        for (int pause = 0; pause < 20; pause++) {
            account.call("pay", 1);
            world.pass(Duration.ofSeconds(2));
        }

        assertThat(world.stored().length()).isBetween(1_000_000, 2_500_000);
    }

    @Test
    void aLoadReadsLittleHoweverOldTheAgentIs() {
        Client account = account(Cheap.class);
        for (int call = 0; call < 3000; call++) {
            account.call("pay", 1);
        }

        StoredJournal journal = world.journalOf(account);

        assertThat(journal.endPage()).isGreaterThan(3000);
        assertThat(journal.endPage() - journal.start().page()).isLessThan(1000);
    }

    @Test
    void aTriggerThatIsUnderWayIsInTheCheckpointAndAnAbandonedTimerIsNoObstacle() {
        Client account = account(Cheap.class);
        account.call("tell", "b", 5);
        assertThat(StoredJournal.load(world.disk, account.owner()).checkpoint().triggers())
                .hasSize(1);

        world.restart();
        world.pass(Duration.ofMinutes(1));

        assertThat(world.agent("b").call("pay", -10)).isEqualTo("985");
        assertThat(world.journalOf(account).checkpoint().triggers()).isEmpty();
    }

    @Test
    void whatAnUnfinishedCallHandedToAnEffectCannotChange() {
        Client account = account(Cheap.class);
        var _ = account.startCall("chargeLater", null, 100);
        world.settle();

        account(Dear.class);

        assertThatThrownBy(() -> account.call("describe"))
                .hasMessageContainingAll("would change its past", "the effect bank");
    }

    @Test
    void anAgentThatCannotBeStoredWorksByReplayAndItsFieldsAreCompared() {
        Client account = account(CheapUnstorable.class);
        account.call("charge", 100);
        world.pass(Duration.ofSeconds(2));
        world.restart();
        account.call("charge", 100);
        world.pass(Duration.ofSeconds(2));
        AgentIndex agents = world.engine.agentIndex();
        assertThat(world.await(agents.checkpointObstacle(agents.find(account.owner()))))
                .hasValueSatisfying(why -> assertThat(why).contains("field lock"));

        account(DearUnstorable.class);
        assertThatThrownBy(() -> account.call("pay", 0))
                .hasMessageContaining("its field balance comes out with another value");

        assertThat(account(CheapUnstorable.class).call("pay", -10)).isEqualTo("780");
    }

    @Test
    void timersThatFallDueTogetherWaitForMemory() {
        world.limits.agentIdleTimeout(Duration.ofSeconds(1));
        account(Cheap.class);
        IntStream.range(0, 300).forEach(i -> {
            var _ = world.agent("n" + i).startCall("chargeLater", null, i);
        });
        world.pass(Duration.ofSeconds(5));
        world.limits.agentBytesMax(100_000);
        world.skip(Duration.ofDays(1));
        world.restart();

        int most = 0;
        for (int tick = 0; tick < 600; tick++) {
            world.pass(Duration.ofMillis(100));
            most = Math.max(most, world.engine.agentsInMemory());
        }

        assertThat(most).isBetween(1, 30);
        assertThat(world.tables()).doesNotContain("w");
    }
}
