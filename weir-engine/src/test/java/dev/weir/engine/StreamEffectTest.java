package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.Durable;
import dev.weir.api.Effect;
import dev.weir.api.Recovery;
import dev.weir.api.Retry;
import dev.weir.protocol.streams.Ending;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class StreamEffectTest {
    private final World world = new World(1);
    private final List<String> outside = new ArrayList<>();

    @AfterEach
    void close() {
        world.close();
    }

    /** Says "Red fox" and falls silent, and in any later attempt "Blue owl". */
    private void model(Effect.StreamContext<String> out) throws InterruptedException {
        outside.add("attempt " + out.attempt() + " after " + out.recordedCount() + out.recorded());
        out.onCancel(() -> outside.add("closed"));
        (out.attempt() == 1 ? List.of("Red", "fox") : List.of("Blue", "owl")).forEach(out::emit);
        SimulatedPlatform.pause(Duration.ofSeconds(out.attempt() == 1 ? 300 : 0));
    }

    private Session streaming(Effect effect, Recovery<String> recovery, Effect.StreamAction<String> source) {
        Session session = Scripted.Actor.emitting(world, (_, out) -> {
                    for (String token : effect.stream(String.class, recovery, source)) {
                        out.emit(token);
                    }
                })
                .open("emit");
        world.settle();
        return session;
    }

    private Session.Content afterACrash(Recovery<String> recovery) {
        Session session = streaming(Durable.effect("answer"), recovery, this::model);
        assertThat(session.read("$result")).isEqualTo(new Session.Content("'Red','fox'", null));
        world.restart();
        world.pass(Duration.ofSeconds(1));
        Session.Content content = session.read("$result");
        world.restart();
        assertThat(session.client().call("notes")).as("a replay").isEqualTo("[]");
        outside.remove("closed");
        return content;
    }

    @Test
    void onABusyNodeItemsComeInGroupsAndNoneIsLeftBehind() {
        world.limits.effectDeliveriesPerSecond(10);
        Session session = streaming(Durable.effect("answer"), Recovery.fail(), out -> {
            for (int n = 0; n < 200; n++) {
                out.emit("t" + n);
                SimulatedPlatform.pause(Duration.ofMillis(10));
            }
            SimulatedPlatform.pause(Duration.ofMinutes(1));
        });
        assertThat(session.read("$result").items()).isEqualTo("'t0'");
        int before = world.commits;
        world.pass(Duration.ofMillis(2200));
        assertThat(session.read("$result").items())
                .isEqualTo(IntStream.range(0, 200).mapToObj(n -> "'t" + n + "'").collect(Collectors.joining(",")));
        assertThat(world.commits - before).isBetween(20, 50);
    }

    @Test
    void byDefaultACrashFailsTheStreamAfterTheRecordedItems() {
        Session.Content content = afterACrash(Recovery.fail());
        assertThat(content.items()).isEqualTo("'Red','fox'");
        assertThat(content.ending().message()).contains("The effect answer failed", "interrupted attempt 1 of 1");
        assertThat(outside).hasSize(1);
    }

    @Test
    void aResumedSourceIsToldHowFarItGot() {
        assertThat(afterACrash(Recovery.resume()))
                .isEqualTo(new Session.Content("'Red','fox','Blue','owl'", Ending.COMPLETED));
        assertThat(outside).containsExactly("attempt 1 after 0[]", "attempt 2 after 2[Red, fox]");
    }

    /** Its second and last attempt finds the store away. */
    private Session resumingWithoutAStore() {
        Session session = streaming(Durable.effect("answer").retry(Retry.attempts(2)), Recovery.resume(), out -> {
            if (out.attempt() == 1) {
                out.emit("Red");
                throw new IOException("reset");
            }
            world.scansFail = true;
            out.emit("after " + out.recorded());
        });
        world.pass(Duration.ofSeconds(20));
        assertThat(world.scansFail).isTrue();
        return session;
    }

    @Test
    void readingWhatWasRecordedRidesOutAStoreThatIsAway() {
        Session session = resumingWithoutAStore();
        world.scansFail = false;
        world.pass(Duration.ofSeconds(3));
        assertThat(session.read("$result")).isEqualTo(new Session.Content("'Red','after [Red]'", Ending.COMPLETED));
    }

    @Test
    void theWaitForTheStoreEndsWithTheAttempt() {
        resumingWithoutAStore();
        world.engine.close();
        world.runUntil(() -> world.platform.agentThreadsAlive == 0);
    }

    @Test
    void aRestartComesBehindAMarker() {
        assertThat(afterACrash(Recovery.restart("!")))
                .isEqualTo(new Session.Content("'Red','fox','!','Blue','owl'", Ending.COMPLETED));
        assertThat(outside).containsExactly("attempt 1 after 0[]", "attempt 2 after 0[]");
    }

    @Test
    void progressNeverResetsTheCapAndOnlyAnAttemptWithItemsIsMarked() {
        Session session = streaming(Durable.effect("answer").retry(Retry.attempts(4)), Recovery.restart("!"), out -> {
            if (out.attempt() % 2 == 0) {
                out.emit("t" + out.attempt());
            }
            throw new IOException("reset " + out.attempt());
        });
        world.pass(Duration.ofSeconds(5));
        assertThat(session.read("$result").items()).isEqualTo("'t2','!','t4'");
        assertThat(session.read("$result").ending().message()).endsWith("java.io.IOException: reset 4");
    }

    @Test
    void cancellingClosesASilentSourceWithoutTimePassing() {
        Session session = streaming(Durable.effect("answer"), Recovery.restart("!"), this::model);
        session.delete("$result");
        world.settle();
        assertThat(outside).containsExactly("attempt 1 after 0[]", "closed");
        world.restart();
        world.pass(Duration.ofSeconds(5));
        assertThat(outside).hasSize(2);
    }

    @Test
    void cancellingOneOutputClosesItsSourceWhileTheCallGoesOn() {
        Session session = Scripted.Actor.emitting(world, (_, out) -> {
                    for (String token : Durable.effect("answer").stream(String.class, this::model)) {
                        out.emit(token);
                    }
                })
                .open("emitBeside");
        world.settle();
        session.delete("first");
        assertThat(session.read("second").ending()).isNull();
        assertThat(outside).containsExactly("attempt 1 after 0[]", "closed");
    }

    @Test
    void theTimeoutCountsSilence() {
        Session session = streaming(Durable.effect("answer").timeout(Duration.ofSeconds(5)), Recovery.fail(), out -> {
            for (int seconds : List.of(4, 4, 4, 6)) {
                SimulatedPlatform.pause(Duration.ofSeconds(seconds));
                out.emit("t");
            }
        });
        world.pass(Duration.ofSeconds(20));
        assertThat(session.read("$result").items()).isEqualTo("'t','t','t'");
        assertThat(session.read("$result").ending().message()).contains("EffectTimeoutException");
    }

    @Test
    void anItemThatIsRefusedFailsTheStreamEvenIfTheSourceSwallowsThat() {
        Session session = streaming(Durable.effect("answer"), Recovery.resume(), out -> {
            for (String token : Arrays.asList("a", null, "c")) {
                try {
                    out.emit(token);
                } catch (RuntimeException e) {
                    outside.add(e.getClass().getSimpleName());
                }
            }
        });
        assertThat(session.read("$result").items()).isEqualTo("'a'");
        assertThat(session.read("$result").ending().message()).contains("cannot give null");
        assertThat(outside).containsExactly("IllegalArgumentException", "CancellationException");
    }

    @Test
    void theSourceIsReadOnWhileTheDiskIsBusyUpToABound() {
        int[] emitted = {0};
        Session session = streaming(Durable.effect("answer"), Recovery.fail(), out -> {
            world.platform.commitsHeld = true;
            for (; emitted[0] < 5000; emitted[0]++) {
                out.emit("x".repeat(1000));
            }
        });
        assertThat(emitted[0]).isBetween(500, 2500);
        world.platform.commitsHeld = false;
        assertThat(session.read("$result").ending()).isEqualTo(Ending.COMPLETED);
        assertThat(session.head("$result").tail()).isEqualTo(5000);
    }

    @Test
    void twoThousandTokensShareFewSyncsAndTheSourceNeverWaits() {
        world.platform.syncMillis = 20;
        List<Long> times = new ArrayList<>();
        Session session = streaming(Durable.effect("answer"), Recovery.fail(), out -> {
            for (int n = 0; n < 2000; n++) {
                times.add(world.platform.nowMillis());
                out.emit("token");
                SimulatedPlatform.pause(Duration.ofMillis(1));
            }
        });
        world.pass(Duration.ofMillis(2500));
        assertThat(session.head("$result").tail()).isEqualTo(2000);
        assertThat(times.getLast() - times.getFirst()).isEqualTo(1999);
        assertThat(world.commits).isBetween(95, 105);
    }

    @Test
    void aForkKeepsFinishedEffectsRecoversOpenOnesAndGivesNewOnesNewKeys() {
        List<String> keys = new CopyOnWriteArrayList<>();
        Scripted.Actor.replying =
                question -> Durable.effect("answer").stream(String.class, Recovery.restart("!"), out -> {
                    keys.add(out.idempotencyKey());
                    out.emit(question + keys.size());
                    SimulatedPlatform.pause(
                            Duration.ofSeconds(question.equals("slow") && out.attempt() == 1 ? 300 : 0));
                });
        Session origin =
                world.deploy(Scripted.class, Scripted.Actor.class).agent("a").open("reply");
        origin.append("input", "['quick','slow']");
        world.pass(Duration.ofSeconds(1));

        Session midAnswer = origin.fork("mid", "input", 2);
        world.pass(Duration.ofSeconds(1));
        assertThat(midAnswer.read("$result").items()).isEqualTo("'quick1','slow2','!','slow3'");
        assertThat(keys.get(2)).isEqualTo(keys.get(1));

        Session regenerated = origin.fork("again", "input", 1);
        regenerated.append("input", "'other'");
        world.pass(Duration.ofSeconds(1));
        assertThat(regenerated.read("$result").items()).isEqualTo("'quick1','other4'");
        assertThat(keys.get(3)).isNotIn(keys.subList(0, 3));
        assertThat(origin.read("$result").items()).isEqualTo("'quick1','slow2'");
    }
}
