package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.engine.agent.Observer;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Tracer;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.JournalPage;
import dev.weir.engine.journal.PageWriter;
import dev.weir.store.Batch;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpanTest {
    @AgentDefinition
    interface Clerk {
        record Id(String name) {}

        int file(boolean failing);

        AgentStream<Integer> echo(AgentStream<Integer> input);
    }

    static class ClerkAgent implements Clerk {
        @Override
        public int file(boolean failing) {
            if (failing) {
                throw new IllegalStateException("on purpose");
            }
            return 1;
        }

        @Override
        public AgentStream<Integer> echo(AgentStream<Integer> input) {
            return input;
        }
    }

    private static final class Unseen implements Tracer.Span {
        @Override
        public String traceparent() {
            return "";
        }

        @Override
        public void adoptThread() {}

        @Override
        public void end(String problem) {}
    }

    private final World world = new World(1);
    private final Client agent = world.agent("a");
    private final List<Long> callsTraced = new ArrayList<>();

    @BeforeEach
    void start() {
        world.observer = new Observer() {
            @Override
            public void paused(String why) {}

            @Override
            public Tracer tracer() {
                return (work, _) -> {
                    callsTraced.add(work.call());
                    return new Unseen();
                };
            }
        };
        world.deploy(Clerk.class, ClerkAgent.class);
    }

    @AfterEach
    void stop() {
        world.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCallWhoseEndingIsTheJournalsLastEntryGetsNoSecondSpan(boolean failing) {
        agent.call("file", failing);
        world.settle();
        cutJournalAfterEnding();
        world.restart();

        assertThat(agent.call("file", false)).isEqualTo("1");
        assertThat(callsTraced).containsExactly(1L, 2L);
    }

    @Test
    void aCallThatEndsAfterARestartGetsAnother() {
        Session session = agent.open("echo");
        world.settle();
        world.restart();
        world.settle();
        assertThat(callsTraced).containsExactly(1L);

        session.close("input");
        world.settle();
        assertThat(callsTraced).containsExactly(1L, 1L);
    }

    /** A commit can fall between an ending and the close of its turn, but no agent code runs there to be preempted. */
    private void cutJournalAfterEnding() {
        Owner owner = agent.id().owner();
        JournalPage last = JournalPage.read(world.disk, owner, 0, 100).getLast();
        PageWriter cut = new PageWriter(last::atMillis);
        Entry ending = last.entries().stream()
                .filter(Entry.Ended.class::isInstance)
                .findFirst()
                .orElseThrow();
        last.entries().subList(0, last.entries().indexOf(ending) + 1).forEach(cut::add);
        world.disk.commit(new Batch()
                .put(JournalPage.key(owner, last.number()).bytes(), cut.finish().bytes()));
    }
}
