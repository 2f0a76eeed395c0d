package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.AgentStream;
import dev.weir.api.Durable;
import dev.weir.engine.retention.Interventions;
import dev.weir.engine.session.Calls;
import dev.weir.protocol.streams.Ending;
import java.lang.reflect.InvocationTargetException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Code that takes the machine, in classes that are not instrumented, as those of an embedding program are. */
class RunawayTest {
    private final World world = new World(1);
    private final List<String> seen = new ArrayList<>();

    @AfterEach
    void stop() {
        world.close();
    }

    private void resume(Client agent) {
        world.await(world.engine.interventions().resume(agent.owner(), false));
    }

    @Test
    void lackOfMemoryThatPassesLeavesNoTrace() {
        Scripted.Actor.replying = item -> {
            if (item.equals("b") && !seen.contains("b")) {
                seen.add(item);
                throw new IllegalStateException(new OutOfMemoryError());
            }
            if (item.equals("c") && !seen.contains("c")) {
                seen.add(item);
                throw new OutOfMemoryError();
            }
            return AgentStream.of(item);
        };
        Session session =
                world.deploy(Scripted.class, Scripted.Actor.class).agent("a").open("reply");
        for (String item : List.of("'a'", "'b'", "'c'", "'d'")) {
            session.append("input", item);
            world.pass(Duration.ofMinutes(11));
        }
        world.restart();
        assertThat(seen).containsExactly("b", "c");
        assertThat(session.read("$result")).isEqualTo(new Session.Content("'a','b','c','d'", null));
        assertThat(session.head("input").ending()).isNull();
    }

    @Test
    void norDoesOneThatTheCodeCatches() {
        Client agent = Scripted.Actor.answering(world, _ -> {
            try {
                if (world.steps.heapShortages == 0) {
                    world.steps.heapShortages++;
                    throw new OutOfMemoryError();
                }
                return "done";
            } catch (OutOfMemoryError e) {
                return "failed";
            }
        });
        assertThat(agent.call("answer")).isEqualTo("\"done\"");
        assertThat(agent.call("notes")).isEqualTo("[\"done\"]");
    }

    @Test
    void anEffectThatLacksMemoryOnceRunsAgain() {
        Client agent = Scripted.Actor.answering(
                world,
                _ -> Durable.run("load", Integer.class, context -> {
                    if (context.attempt() == 1) {
                        throw new CompletionException(new OutOfMemoryError());
                    }
                    return context.attempt();
                }));
        assertThat(agent.call("answer")).isEqualTo("\"2\"");
        assertThat(world.stored()).doesNotContain("Memory");
    }

    private Object fillHeap(Scripted.Actor agent) {
        seen.add("began");
        agent.note("before its last step");
        Durable.now();
        agent.note("after it");
        throw new OutOfMemoryError();
    }

    private Client hog() {
        return Scripted.Actor.answering(world, this::fillHeap);
    }

    @Test
    void aCallThatAlwaysLacksMemoryIsQuarantinedUntilItIsCancelled() {
        Client agent = hog();
        agent.call("note", "kept");
        assertThatThrownBy(() -> agent.call("answer"))
                .hasMessageContainingAll("Scripted(\"a\") is paused", "call 2 runs out of memory");
        assertThat(world.agent("b").call("notes")).isEqualTo("[]");
        world.settle();
        seen.clear();
        world.restart();
        assertThatThrownBy(() -> agent.call("notes")).hasMessageContaining("call 2 runs out of memory");
        assertThatThrownBy(() -> agent.cancel(1)).hasMessageContaining("cancel call 2");
        assertThat(seen).as("runs since the restart").isEmpty();
        assertThatThrownBy(() -> resume(agent)).hasMessageContaining("call 2 runs out of memory");

        assertThat(agent.cancel(2)).isEqualTo(Interventions.Stage.RUNNING);
        assertThat(agent.call("notes")).isEqualTo("[\"kept\",\"before its last step\"]");
        assertThat(world.tables()).doesNotContain("Q");
    }

    @Test
    void aReplayEndsAnAbortedCallAtTheSamePlace() {
        world.withoutCheckpoints();
        Client agent = hog();
        assertThatThrownBy(() -> agent.call("answer")).hasMessageContaining("is paused");
        agent.cancel(1);
        world.restart();
        assertThat(agent.call("notes")).isEqualTo("[\"before its last step\"]");
        assertThat(world.await(world.engine.calls().outcome(new Calls.Accepted(agent.owner(), 1)))
                        .ending())
                .isEqualTo(Ending.CANCELLED);
    }

    @Test
    void aCallWhoseEffectAlwaysLacksMemoryCanBeCancelled() {
        Client agent = Scripted.Actor.answering(
                world,
                _ -> Durable.run("load", Integer.class, _ -> {
                    SimulatedPlatform.pause(Duration.ofMillis(100));
                    throw new OutOfMemoryError();
                }));
        assertThatThrownBy(() -> agent.call("answer")).hasMessageContaining("call 1 runs out of memory");
        agent.cancel(1);
        world.pass(Duration.ofSeconds(10));
        assertThat(agent.call("notes")).isEqualTo("[]");
    }

    static class Mended extends Scripted.Actor {
        @Override
        public String answer() {
            Durable.now();
            return "mended";
        }
    }

    @Test
    void aDeployedFixEndsTheQuarantineWithoutRunningTheOldCode() {
        Scripted.Actor.body = this::fillHeap;
        world.revise(Scripted.class, Scripted.Actor.class);
        Client agent = world.agent("a");
        assertThatThrownBy(() -> world.await(agent.startCall("answer", "key"))).hasMessageContaining("is paused");
        seen.clear();
        world.revise(Scripted.class, Mended.class);
        world.pass(Duration.ofSeconds(3));
        assertThat(world.await(agent.startCall("answer", "key")).value())
                .asString()
                .contains("mended");
        assertThat(seen).isEmpty();
    }

    @Test
    void anAgentThatKeepsTooMuchIsPausedAndErasable() {
        world.limits.agentSizeMax(1 << 20);
        Client agent = world.deploy(Scripted.class, Scripted.Actor.class).agent("a");
        assertThatThrownBy(() -> {
                    for (int note = 0; note < 20; note++) {
                        agent.call("note", "x".repeat(100_000));
                    }
                })
                .hasMessageContaining("keeps over 1 MiB");
        assertThatThrownBy(() -> resume(agent)).hasMessageContaining("keeps over 1 MiB");
        agent.delete();
        assertThat(agent.call("notes")).isEqualTo("[]");
    }

    /** Stands for code that is still running when the process ends. */
    private Client busyFor(Duration time) {
        world.limits.suspectDelay(Duration.ofSeconds(1));
        return Scripted.Actor.answering(world, _ -> {
            seen.add("began");
            SimulatedPlatform.block(time);
            return "done";
        });
    }

    private void crashAfter(Duration time) {
        world.pass(time);
        world.restart();
    }

    @Test
    void suspectsGoOnAfterTheOthersAndOneAtATime() {
        var first = busyFor(Duration.ofMillis(500));
        var _ = first.startCall("answer", "key");
        var _ = world.agent("b").startCall("answer", "key");
        crashAfter(Duration.ofMillis(100));
        seen.clear();
        assertThat(world.agent("c").call("notes")).isEqualTo("[]");
        world.pass(Duration.ofMillis(900));
        assertThat(seen).isEmpty();
        world.pass(Duration.ofMillis(300));
        assertThat(seen).hasSize(1);
        world.pass(Duration.ofSeconds(1));
        assertThat(seen).hasSize(2);
        world.restart();
        assertThat(List.of(first.call("notes"), world.agent("b").call("notes"))).containsOnly("[\"done\"]");
    }

    @Test
    void onlyTheSuspectThatWasOnTrialWhenTheProcessEndedAgainIsPaused() {
        var _ = busyFor(Duration.ofMillis(500)).startCall("answer", null);
        var _ = world.agent("b").startCall("answer", null);
        crashAfter(Duration.ofMillis(100));
        crashAfter(Duration.ofMillis(1200));
        world.pass(Duration.ofSeconds(5));
        assertThat(world.engine.agentIndex().paused())
                .singleElement()
                .satisfies(found -> assertThat(found.status().pause()).contains("ended twice"));
        world.await(world.engine
                .interventions()
                .resume(world.engine.agentIndex().paused().getFirst().owner(), false));
        assertThat(List.of(world.agent("a").call("notes"), world.agent("b").call("notes")))
                .containsOnly("[\"done\"]");
    }

    @Test
    void aNewForkIsNoSuspect() {
        world.limits.suspectDelay(Duration.ofHours(1));
        Scripted.Actor.replying = AgentStream::of;
        Session origin =
                world.deploy(Scripted.class, Scripted.Actor.class).agent("a").open("reply");
        origin.append("input", "['a','b']");
        world.settle();
        Session fork = origin.fork("f", "input", 1);
        fork.append("input", "'c'");
        assertThat(fork.read("$result").items()).isEqualTo("'a','c'");
    }

    @Test
    void anOrderlyStopDuringATrialCountsForNothing() {
        Client agent = busyFor(Duration.ofSeconds(10));
        var _ = agent.startCall("answer", null);
        crashAfter(Duration.ofMillis(100));
        world.pass(Duration.ofSeconds(2));
        world.await(world.engine.suspend());
        world.restart();
        assertThat(agent.call("notes")).isEqualTo("[\"done\"]");
    }

    @Test
    void codeThatBlocksForGoodIsPausedTheSecondTime() {
        Client agent = busyFor(Duration.ofSeconds(40));
        assertThatThrownBy(() -> agent.call("answer")).hasMessageContaining("call 1 has blocked for 30 s");
        assertThat(seen).hasSize(2);
        world.pass(Duration.ofSeconds(40));
    }

    private void unloadAndWake(Scripted.Actor.Producing script) {
        Session session = Scripted.Actor.emitting(world, script).open("emit");
        world.pass(Duration.ofMinutes(3));
        assertThat(world.engine.agentsInMemory()).isZero();
        assertThat(world.platform.agentThreadsAlive).isZero();
        world.pass(Duration.ofMinutes(8));
        assertThat(session.read("$result").items()).isEqualTo("'woke'");
    }

    static String nap() {
        Durable.sleep(Duration.ofMinutes(10));
        return "woke";
    }

    @Test
    void aCatchOfEveryThrowableNeverSeesAnUnloading() {
        unloadAndWake((_, out) -> {
            try {
                out.emit(nap());
            } catch (Throwable e) {
                seen.add(e.toString());
            }
        });
        assertThat(seen).isEmpty();
    }

    @Test
    void norDoesTheHandlerOfALibraryThatUsesReflectionOrFutures() {
        unloadAndWake((_, out) -> {
            try {
                out.emit((String) RunawayTest.class.getDeclaredMethod("nap").invoke(null));
            } catch (InvocationTargetException e) {
                seen.add(e.toString());
            }
        });
        world.agent("a").delete();
        unloadAndWake((_, out) -> out.emit(CompletableFuture.completedFuture(1)
                .thenApply(_ -> nap())
                .whenComplete((_, failure) -> seen.addAll(failure == null ? List.of() : List.of(failure.toString())))
                .join()));
        assertThat(seen).isEmpty();
    }

    @Test
    void withoutSuchAHandlerResourcesAreClosedAsTheAgentLeaves() {
        unloadAndWake((_, out) -> {
            try (AutoCloseable _ = () -> seen.add("closed")) {
                out.emit(nap());
            }
        });
        assertThat(seen).containsExactly("closed", "closed");
        assertThat(world.platform.agentThreadsAbandoned).isZero();
    }

    @Test
    void aLockThatOthersNeedIsReleasedEvenSo() {
        ReentrantLock shared = new ReentrantLock();
        Scripted.Actor.emitting(world, (_, out) -> {
                    shared.lock();
                    try {
                        out.emit(nap());
                    } catch (Error e) {
                        seen.add("caught");
                    } finally {
                        shared.unlock();
                    }
                })
                .open("emit");
        world.pass(Duration.ofMinutes(3));
        assertThat(shared.isLocked()).isFalse();
    }

    @Test
    void codeThatSwallowsTheUnloadingUnderALockStillEnds() {
        unloadAndWake((agent, out) -> {
            synchronized (agent) {
                while (true) {
                    try {
                        out.emit(nap());
                        return;
                    } catch (Throwable e) {
                        seen.add("caught");
                    }
                }
            }
        });
        assertThat(world.platform.agentThreadsAbandoned).isOne();
    }
}
