package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.Durable;
import dev.weir.engine.inspect.AgentView;
import dev.weir.engine.inspect.CallSummary;
import dev.weir.engine.inspect.Timeline;
import dev.weir.engine.journal.JournalPage;
import dev.weir.engine.retention.Interventions;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.stream.StreamId;
import dev.weir.protocol.streams.Ending;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class InterventionTest {
    private final World world = new World(1);

    @AfterEach
    void stop() {
        world.close();
    }

    private Client sleeper() {
        return Scripted.Actor.answering(world, _ -> {
            Durable.sleep(Duration.ofMinutes(2));
            return "slept";
        });
    }

    @Test
    void aQueuedCallThatIsCancelledNeverRuns() {
        Client agent = sleeper();
        var running = agent.startCall("answer", null);
        world.settle();
        var queued = agent.startCall("note", "k", "never");
        assertThat(agent.calls()).containsExactly("2 note QUEUED", "1 answer RUNNING");

        assertThat(agent.cancel(2)).isEqualTo(Interventions.Stage.QUEUED);
        assertThat(world.await(queued).ending()).isEqualTo(Ending.CANCELLED);
        assertThat(world.await(running).ending()).isEqualTo(Ending.COMPLETED);
        world.restart();
        assertThat(world.await(agent.startCall("note", "k", "never")).ending()).isEqualTo(Ending.CANCELLED);
        assertThat(agent.call("notes")).isEqualTo("[\"slept\"]");
        assertThat(agent.calls()).containsExactly("3 notes OVER", "1 answer OVER");
    }

    @Test
    void aRunningBodyIsCancelledAndTheNextCallRuns() {
        Client agent = sleeper();
        var running = agent.startCall("answer", null);
        world.settle();
        var next = agent.startCall("note", null, "next");
        long began = world.platform.nowMillis();

        assertThat(agent.cancel(1)).isEqualTo(Interventions.Stage.RUNNING);
        assertThat(world.await(running).ending()).isEqualTo(Ending.CANCELLED);
        world.await(next);
        assertThat(world.platform.nowMillis() - began).isLessThan(1000);
        assertThat(agent.cancel(1)).isEqualTo(Interventions.Stage.OVER);
        world.restart();
        assertThat(agent.call("notes")).isEqualTo("[\"next\"]");
    }

    @Test
    void aPausedAgentIsListedEvenOutOfMemoryAndResumesOnceItsCodeFits() {
        world.withoutCheckpoints();
        world.limits.agentIdleTimeout(Duration.ofSeconds(1));
        Client agent = Scripted.Actor.answering(world, _ -> "plain");
        agent.call("answer");
        Scripted.Actor.answering(world, _ -> Durable.now());
        assertThatThrownBy(() -> agent.call("notes")).hasMessageContaining("is paused");
        world.pass(Duration.ofSeconds(10));
        assertThat(world.engine.agentIndex().pausedCount()).isEqualTo(1);
        assertThatThrownBy(() -> world.await(world.engine.interventions().resume(agent.owner(), false)))
                .hasMessageContaining("read the clock");

        Scripted.Actor.body = _ -> "plain";
        world.await(world.engine.interventions().resume(agent.owner(), false));
        assertThat(world.engine.agentIndex().pausedCount()).isZero();
        assertThat(agent.call("notes")).isEqualTo("[\"plain\"]");
    }

    @Test
    void theTimelineTellsWhatACallDid() {
        Client agent = Scripted.Actor.answering(world, _ -> {
            Durable.sleep(Duration.ofSeconds(1));
            Durable.run("price", Integer.class, _ -> 42);
            return Durable.run("pay", String.class, _ -> {
                throw new IllegalStateException("declined");
            });
        });
        agent.call("answer");
        world.settle();
        List<String> lines = new ArrayList<>();
        JournalPage.forEach(
                world.disk,
                agent.owner(),
                0,
                page -> Timeline.of(page, ref -> StreamHead.load(world.disk, new StreamId(agent.owner(), ref)))
                        .forEach(
                                line -> lines.add(line.text() + (line.detail() == null ? "" : " = " + line.detail()))));
        assertThat(lines)
                .containsSubsequence(
                        "Call 1 started: answer",
                        "Operation 1 began: a timer",
                        "Operation 1 finished",
                        "Operation 2 began: the effect price",
                        "Operation 2 finished = 42",
                        "Operation 3 began: the effect pay",
                        "Operation 3 failed = java.lang.IllegalStateException",
                        "The result of call 1 failed = java.lang.IllegalStateException: declined",
                        "Call 1 is over");
    }

    @Test
    void callsThatAreOverArePagedAndOpenOnesAlwaysShown() {
        Client diary = world.deploy(Diary.class, Diary.Plain.class).agent("a");
        diary.open("write");
        for (int call = 0; call < 5; call++) {
            diary.call("count");
        }
        world.settle();
        AgentView view = new AgentView(world.disk, diary.owner());
        AgentView.Listing first = view.calls(Long.MAX_VALUE, 3);
        assertThat(first.calls()).map(CallSummary::number).containsExactly(6L, 5L, 4L, 1L);
        AgentView.Listing second = view.calls(first.earlier(), 3);
        assertThat(second.calls()).map(CallSummary::number).containsExactly(3L, 2L, 1L);
        assertThat(second.earlier()).isZero();
    }
}
