package dev.weir.engine;

import static dev.weir.engine.Diary.assertRefused;
import static dev.weir.engine.Diary.written;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.AgentStream;
import dev.weir.api.Durable;
import dev.weir.engine.agent.AgentId;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.inspect.AgentView;
import dev.weir.engine.inspect.CallSummary;
import dev.weir.protocol.streams.Ending;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DeletionTest {
    private final World world = new World(1).deploy(Diary.class, Diary.Plain.class);
    private final Client diary = world.agent("alias");

    @AfterEach
    void stop() {
        world.close();
    }

    @Test
    void anAgentGoesWithItsStreamsAndTheForksOfItsForks() {
        Session open = diary.open("write");
        open.append("input", "['secret','secret']");
        Session fork = open.fork("f", "input", 1);
        fork.append("input", "'secret'");
        fork.fork("g", "$result", 1);
        world.await(diary.startCall("count", "secret-key"));

        assertThat(diary.delete()).isEqualTo(3);
        world.pass(Duration.ofSeconds(5));
        assertThat(world.platform.agentThreadsAlive).isZero();
        assertThat(world.stored()).doesNotContainIgnoringCase("secret").doesNotContain("alias");
        assertThat(world.tables()).as("only the numbers of its last calls").isEqualTo("z");
        assertRefused(Refusal.Reason.NOT_FOUND, () -> fork.read("input"));
        assertThat(diary.delete()).isZero();
    }

    @Test
    void itsNameStartsAfreshOnStreamsOfNewIdentity() {
        Session session = written(diary, "s", "['a','b']");
        String identity = world.await(world.engine.streams().status(session.address("input")))
                .identity();
        Client other = world.agent("other");
        written(other, "s", "['x']");
        diary.delete();

        assertThat(written(diary, "s", "['c']").read("$result").items()).isEqualTo("'C1'");
        assertThat(world.await(world.engine.streams().status(session.address("input")))
                        .identity())
                .isNotEqualTo(identity);
        world.restart();
        assertThat(diary.call("count")).isEqualTo("1");
        assertThat(other.session("write", "s").read("$result").items()).isEqualTo("'X1'");
    }

    @Test
    void aForkGoesAloneAndItsNameStaysTaken() {
        Session origin = written(diary, "s", "['a','b']");
        Session fork = origin.fork("f", "input", 1);
        assertThat(world.await(world.engine.eraser().delete(fork.name().owner())))
                .isEqualTo(1);
        assertThat(origin.read("$result").items()).isEqualTo("'A1','B2'");
        assertRefused(Refusal.Reason.GONE, () -> origin.fork("f", "input", 2));
        assertThat(origin.fork("g", "input", 2).read("$result").items()).isEqualTo("'A1','B2'");
    }

    @Test
    void whoeverWaitsIsAnsweredAndAnEffectIsInterrupted() {
        AtomicBoolean interrupted = new AtomicBoolean();
        Client agent = Scripted.Actor.answering(
                world,
                _ -> Durable.run("slow", String.class, _ -> {
                    try {
                        SimulatedPlatform.pause(Duration.ofHours(1));
                    } catch (InterruptedException e) {
                        interrupted.set(true);
                    }
                    return "late";
                }));
        var running = agent.startCall("answer", null);
        world.settle();
        var queued = agent.startCall("notes", null);
        world.settle();
        agent.delete();
        assertRefused(Refusal.Reason.GONE, () -> world.await(running));
        assertRefused(Refusal.Reason.GONE, () -> world.await(queued));
        world.pass(Duration.ofSeconds(2));
        assertThat(interrupted).isTrue();
        assertThat(world.tables()).isEqualTo("z");
    }

    @Test
    void aTimerOfADeletedAgentRevivesNothing() {
        Client agent = Scripted.Actor.emitting(world, (_, out) -> {
            Durable.sleep(Duration.ofMinutes(10));
            out.emit("woke");
        });
        agent.open("emit");
        world.pass(Duration.ofMinutes(5));
        agent.delete();
        world.pass(Duration.ofMinutes(6));
        assertThat(world.tables()).isEqualTo("z");
    }

    @Test
    void anAgentThatCallsOneWhichIsDeletedIsToldSo() {
        world.otherTypes.add(Worker.type());
        Client caller = Scripted.Actor.emitting(
                world, (_, out) -> Worker.named("w").call().ticks().forEach(tick -> out.emit("tick")));
        Session session = caller.open("emit");
        world.pass(Duration.ofMillis(1500));
        world.await(world.engine.eraser().delete(new AgentId(Worker.type(), new Object[] {"w"}).owner()));
        world.pass(Duration.ofSeconds(10));
        assertThat(session.read("$result").ending()).isNotNull().matches(Ending::isFailure);
        world.restart();
        assertThat(caller.call("notes")).isEqualTo("[]");
    }

    private List<CallSummary> callsOfWorker() {
        world.settle();
        return new AgentView(world.disk, worker()).calls(Long.MAX_VALUE, 10).calls();
    }

    private static Owner worker() {
        return new AgentId(Worker.type(), new Object[] {"w"}).owner();
    }

    @Test
    void aCallerThatSendsItsCallAgainDoesNotBringItBack() {
        world.otherTypes.add(Worker.type());
        Scripted.Actor.emitting(
                        world,
                        (_, _) -> Worker.named("w")
                                .call()
                                .upper(AgentStream.of("a", "b"))
                                .forEach(_ -> Durable.sleep(Duration.ofMinutes(10))))
                .open("emit");
        world.pass(Duration.ofSeconds(5));
        assertThat(world.await(world.engine.eraser().delete(worker()))).isOne();

        world.restart();
        world.pass(Duration.ofSeconds(5));
        assertThat(world.await(world.engine.eraser().delete(worker()))).isZero();
    }

    @Test
    void whatItWasReadingFromAnotherAgentIsCancelled() {
        world.otherTypes.add(Worker.type());
        Client caller = Scripted.Actor.emitting(
                world, (_, out) -> Worker.named("w").call().ticks().forEach(_ -> out.emit("tick")));
        caller.open("emit");
        world.pass(Duration.ofSeconds(2));
        assertThat(callsOfWorker()).extracting(CallSummary::state).containsExactly(CallSummary.State.RUNNING);

        caller.delete();
        world.pass(Duration.ofSeconds(5));
        assertThat(callsOfWorker())
                .extracting(CallSummary::state)
                .doesNotContain(CallSummary.State.RUNNING)
                .hasSize(1);
    }
}
