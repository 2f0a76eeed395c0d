package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.AgentDefinition;
import dev.weir.engine.CheckpointTest.Account;
import dev.weir.engine.CheckpointTest.Cheap;
import dev.weir.engine.CheckpointTest.CheapUnstorable;
import dev.weir.engine.CheckpointTest.Dear;
import dev.weir.engine.CheckpointTest.DearUnstorable;
import dev.weir.engine.core.Limits;
import dev.weir.engine.execution.AgentType;
import dev.weir.schema.agent.AgentSchema;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What becomes of agents of format 1, above all where one version of the code is all that is at hand. */
class Format1MigrationTest {
    private final World world = new World(1).withoutCheckpoints();

    @AfterEach
    void close() {
        world.close();
    }

    private Client account(Class<?> implementation) {
        return world.deploy(Account.class, implementation).agent("a");
    }

    /** Returns an open session that has answered one item. */
    private Session talkOnce() {
        Session session = world.deploy(Conversation.class, Conversation.V1.class)
                .agent("a")
                .open("talk");
        session.append("input", "1");
        world.settle();
        return session;
    }

    /** Makes the first start of format 2, with this code. */
    private void upgrade(Class<?> definition, Class<?> implementation) {
        world.restartOn(Format1::rewrite);
        world.limits.checkpointing(Limits.Checkpointing.AS_NEEDED);
        world.deploy(definition, implementation).pass(Duration.ofSeconds(5));
    }

    @Test
    void agentsGainCheckpointsUnasked() {
        account(Cheap.class);
        IntStream.range(0, 600).forEach(i -> world.agent("n" + i).call("pay", i));
        world.pass(Duration.ofMinutes(3));
        upgrade(Account.class, Cheap.class);

        account(Dear.class);

        assertThat(IntStream.range(0, 600))
                .allMatch(i -> world.agent("n" + i).call("pay", -250).equals("" + (990 - i)));
    }

    @Test
    void thePastCannotChangeAfterTheMigration() {
        Client account = account(CheapUnstorable.class);
        account.call("pay", 100);
        upgrade(Account.class, CheapUnstorable.class);

        account(DearUnstorable.class);

        assertThatThrownBy(() -> account.call("pay", 0)).hasMessageContaining("would change its past");
    }

    @Test
    void codeThatWouldChangeAResultPausesTheAgentAndTheOldCodeRevivesIt() {
        Client account = account(Cheap.class);
        account.call("pay", 100);
        account.call("pay", 100);
        account.call("grow", 1);

        upgrade(Account.class, Dear.class);

        assertThatThrownBy(() -> account.call("pay", 0))
                .hasMessageContainingAll("the result of pay (call 2) has another value", "acceptFormat1Changes");
        account(Cheap.class);
        world.pass(Duration.ofSeconds(5));
        assertThat(account(Dear.class).call("pay", 0)).isEqualTo("530");
    }

    @Test
    void codeThatWouldChangeTheLatestItemsPausesTheAgent() {
        Session session = talkOnce();
        Client agent = session.client();
        session.append("input", "[2,3]");
        world.settle();

        upgrade(Conversation.class, Conversation.V2.class);

        assertThatThrownBy(() -> agent.call("add", 0)).hasMessageContaining("it emits other items");
        world.deploy(Conversation.class, Conversation.V1.class);
        assertThat(agent.call("add", 0)).endsWith(":4:6\"");
    }

    @AgentDefinition
    interface Totals {
        record Id(String name) {}

        Map<String, Integer> totals();
    }

    static final class Ascending implements Totals {
        @Override
        public Map<String, Integer> totals() {
            return new TreeMap<>(Map.of("a", 1, "b", 2));
        }
    }

    static final class Descending implements Totals {
        @Override
        public Map<String, Integer> totals() {
            return new TreeMap<>(Map.of("a", 1, "b", 2)).reversed();
        }
    }

    @Test
    void theOrderOfAMapIsNoReasonToPause() {
        Client agent = world.deploy(Totals.class, Ascending.class).agent("a");
        agent.call("totals");

        upgrade(Totals.class, Descending.class);

        assertThat(agent.call("totals")).isEqualTo("[[\"b\",2],[\"a\",1]]");
    }

    @Test
    void aForkIsCheckedByTheItemsThatItHas() {
        Session session = talkOnce();
        Client agent = session.client();
        Session other = agent.session("talk", "t");
        world.await(other.ensure());
        other.append("input", "100");
        world.settle();
        session.append("input", "2");
        world.settle();
        session.fork("f", "input", 1);
        world.settle();

        upgrade(Conversation.class, Conversation.V2.class);

        assertThat(world.engine.agentIndex().paused()).hasSize(2);
    }

    @Test
    void aChangeThatCallersHaveSeenUnderFormat1IsNoReasonToPause() {
        account(Cheap.class).call("pay", 100);
        world.restartOn(Format1::rewrite);
        world.limits.acceptsFormat1Changes(true);
        Client account = account(Dear.class);
        assertThat(account.call("pay", 100)).isEqualTo("300");
        world.limits.acceptsFormat1Changes(false);

        upgrade(Account.class, Dear.class);

        assertThat(account.call("pay", 0)).isEqualTo("50");
    }

    @Test
    void anOperatorAcceptsTheChangeForOneAgent() {
        Client account = account(Cheap.class);
        account.call("pay", 100);
        upgrade(Account.class, Dear.class);

        world.await(world.engine.interventions().resume(account.owner(), true));
        world.restart();

        assertThat(account.call("pay", 0)).isEqualTo("400");
    }

    @Test
    void aRevisionThatWasKeptIsTheOneThatWroteTheJournal() {
        world.revise(Account.class, Cheap.class);
        Client account = world.agent("a");
        account.call("pay", 100);
        world.revisions.set(
                0, new AgentType("app", "test", AgentSchema.of(Account.class), Dear.class).withRevision(() -> 1));
        world.rollBackTo(1);

        world.restartOn(Format1::rewrite);

        assertThat(account.call("pay", 0)).isEqualTo("400");
    }
}
