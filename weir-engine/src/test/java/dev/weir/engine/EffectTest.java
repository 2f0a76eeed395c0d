package dev.weir.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.Agents;
import dev.weir.api.Durable;
import dev.weir.api.EffectTimeoutException;
import dev.weir.api.Pending;
import dev.weir.api.Retry;
import dev.weir.api.Secret;
import dev.weir.api.TypeOf;
import dev.weir.protocol.streams.Ending;
import dev.weir.schema.agent.AgentConfig;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class EffectTest {
    private final World world = new World(1);
    private final List<String> outside = new ArrayList<>();

    @AfterEach
    void close() {
        world.close();
    }

    private String answer(Scripted.Actor.Body script) {
        return Scripted.Actor.answering(world, script).call("answer");
    }

    /** Returns the answer, having checked that a replay arrives at the same. */
    private String replayedAnswer(Scripted.Actor.Body script) {
        String first = answer(script);
        world.restart();
        assertThat(world.agent("a").call("notes")).isEqualTo("[" + first + "]");
        return first.substring(1, first.length() - 1);
    }

    private String slowly(String value, int seconds) throws InterruptedException {
        SimulatedPlatform.pause(Duration.ofSeconds(seconds));
        outside.add(value);
        return value;
    }

    private Pending<String> startSlowly(String value, int seconds) {
        return Durable.effect(value).start(String.class, _ -> slowly(value, seconds));
    }

    @Test
    void aReplayGetsTheResultWithoutRunningTheAction() {
        assertThat(replayedAnswer(_ -> Durable.run("fetch", String.class, _ -> slowly("once", 1))
                        + Durable.effect("list")
                                .run(new TypeOf<List<Long>>() {}, _ -> List.of(7L))
                                .getFirst()
                                .getClass()
                                .getSimpleName()))
                .isEqualTo("onceLong");
        assertThat(outside).containsExactly("once");
    }

    @Test
    void anActionStartsOnlyWhenItsAttemptIsDurableAndLeavesTheTurnFree() {
        Client agent = Scripted.Actor.emitting(
                world,
                (_, out) -> out.emit(Durable.run("fetch", String.class, _ -> {
                    outside.add("started");
                    return slowly("done", 60);
                })));
        agent.call("notes");
        world.platform.commitsHeld = true;
        var opened = agent.session("emit", "s").ensure();
        world.settle();
        assertThat(outside).isEmpty();
        world.platform.commitsHeld = false;
        world.await(opened);
        world.settle();
        assertThat(agent.call("notes")).isEqualTo("[]");
        assertThat(outside).containsExactly("started");
    }

    @Test
    void retriesAndRestartsShareOneKeyOneCapAndDurableWaits() {
        List<Long> times = new CopyOnWriteArrayList<>();
        Client agent = Scripted.Actor.answering(
                world,
                _ -> Durable.effect("charge")
                        .retry(Retry.attempts(3).backoff(Duration.ofSeconds(20), Duration.ofSeconds(30)))
                        .run(String.class, context -> {
                            outside.add(context.idempotencyKey());
                            times.add(world.platform.nowMillis());
                            throw new IllegalStateException("attempt " + context.attempt());
                        }));
        var _ = agent.startCall("answer", "k");
        world.pass(Duration.ofSeconds(10));
        world.restart();
        assertThat(world.await(agent.startCall("answer", "k")).ending().message())
                .isEqualTo("java.lang.IllegalStateException: attempt 3");
        assertThat(outside).hasSize(3).containsOnly(outside.getFirst());
        assertThat(times).containsExactly(times.getFirst(), times.getFirst() + 20_000, times.getFirst() + 50_000);
        agent.call("answer");
        assertThat(outside.getLast()).isNotEqualTo(outside.getFirst());
    }

    @Test
    void byDefaultACrashIsRetriedAndAnExceptionIsNot() {
        Client agent = Scripted.Actor.answering(
                world,
                _ -> Durable.run("fetch", String.class, context -> {
                    outside.add("attempt " + context.attempt());
                    SimulatedPlatform.pause(Duration.ofSeconds(5));
                    throw new ArithmeticException("no");
                }));
        var _ = agent.startCall("answer", "k");
        world.pass(Duration.ofSeconds(1));
        world.restart();
        assertThat(world.await(agent.startCall("answer", "k")).ending().message())
                .endsWith("ArithmeticException: no");
        assertThat(outside).containsExactly("attempt 1", "attempt 2");
    }

    @Test
    void anEffectThatMayNotRunTwiceReportsTheCrash() {
        Client agent = Scripted.Actor.answering(
                world, _ -> Durable.effect("fire").retry(Retry.attempts(1)).run(String.class, _ -> slowly("fired", 5)));
        var _ = agent.startCall("answer", "k");
        world.pass(Duration.ofSeconds(1));
        world.restart();
        assertThat(world.await(agent.startCall("answer", "k")).ending().message())
                .contains("EffectInterruptedException", "attempt 1 of 1 of the effect fire");
    }

    static final class Unserializable extends IOException {
        final Object lock = new Object();

        Unserializable(int status) {
            super("status " + status);
        }
    }

    @Test
    void anExceptionComesBackWithItsTypeMessageFieldsAndCause() {
        assertThat(replayedAnswer(_ -> {
                    List<Object> seen = new ArrayList<>();
                    try {
                        Durable.run("query", _ -> {
                            throw new SQLException("deadlock", "40001", new IOException("reset"));
                        });
                    } catch (SQLException e) {
                        seen.addAll(List.of(e.getMessage(), e.getSQLState(), e.getCause()));
                    }
                    try {
                        Durable.run("fetch", _ -> {
                            throw new Unserializable(503);
                        });
                    } catch (Unserializable e) {
                        seen.add(e.getMessage());
                    }
                    try {
                        Durable.effect("link")
                                .start(_ -> {
                                    throw new NoClassDefFoundError("Gone");
                                })
                                .await();
                    } catch (CompletionException e) {
                        seen.add(e.getCause());
                    }
                    return seen;
                }))
                .isEqualTo(
                        "[deadlock, 40001, java.io.IOException: reset, status 503, java.lang.NoClassDefFoundError: Gone]");
    }

    @Test
    void aResultThatCannotBeRecordedFailsWithoutAnotherAttempt() {
        assertThat(answer(_ -> Durable.effect("fetch").retry(Retry.attempts(5)).run(String.class, _ -> {
                    outside.add("ran");
                    return null;
                })))
                .contains("use Optional");
        assertThat(outside).hasSize(1);
    }

    @Test
    void severalRunAtOnceAndFirstIsTheSameInAReplay() {
        long before = world.platform.nowMillis();
        assertThat(replayedAnswer(_ -> {
                    List<Pending<String>> all =
                            List.of(startSlowly("c", 30), startSlowly("a", 10), startSlowly("b", 20));
                    return Durable.all(all) + Durable.first(all).await();
                }))
                .isEqualTo("[c, a, b]a");
        assertThat(world.platform.nowMillis() - before).isEqualTo(30_000);
    }

    @Test
    void firstGivesEachInTheOrderInWhichTheyWereDoneAlsoIfListedTwice() {
        assertThat(replayedAnswer(_ -> {
                    Pending<String> a = startSlowly("a", 10);
                    List<Pending<String>> left = new ArrayList<>(
                            List.of(startSlowly("d", 60), startSlowly("c", 30), a, startSlowly("b", 20), a));
                    StringBuilder order = new StringBuilder();
                    while (!left.isEmpty()) {
                        Pending<String> first = Durable.first(left);
                        order.append(first.await());
                        left.remove(first);
                        Durable.sleep(Duration.ofSeconds(11));
                    }
                    return order.toString();
                }))
                .isEqualTo("aabcd");
    }

    @Test
    void aTimerCanWinARaceAndTheLoserIsInterrupted() {
        assertThat(replayedAnswer(_ -> {
                    Pending<String> work = Durable.effect("work").start(String.class, context -> {
                        context.onCancel(() -> outside.add("closed"));
                        return slowly("late", 60);
                    });
                    Durable.first(List.of(work, Durable.timer(Duration.ofSeconds(1))));
                    boolean done = work.isDone();
                    work.cancel();
                    return done;
                }))
                .isEqualTo("false");
        world.pass(Duration.ofSeconds(61));
        assertThat(outside).containsExactly("closed");
    }

    @Test
    void aTaskThatPollsLetsTheOutcomeIn() {
        assertThat(replayedAnswer(_ -> {
                    Pending<String> work = Durable.effect("work").start(String.class, _ -> "done");
                    while (!work.isDone()) {
                        SimulatedPlatform.maybePreempt();
                    }
                    return work.await();
                }))
                .isEqualTo("done");
    }

    @Test
    void aHangingAttemptTimesOutButASlowOneOutlastsTheInputTimeout() {
        world.limits.inputWaitTimeout(Duration.ofSeconds(1));
        assertThat(answer(_ -> Durable.effect("fetch")
                        .timeout(Duration.ofSeconds(8))
                        .retry(Retry.attempts(2).when(EffectTimeoutException.class::isInstance))
                        .run(
                                String.class,
                                context -> slowly("attempt " + context.attempt(), context.attempt() == 1 ? 9 : 7))))
                .isEqualTo("\"attempt 2\"");
        assertThat(outside).containsExactly("attempt 2");
    }

    @Test
    void cancellingAStreamReachesItsEffectAndAFinallyBlockCanRunAnother() {
        Session session = Scripted.Actor.emitting(world, (_, out) -> {
                    try {
                        out.emit(Durable.run("fetch", String.class, _ -> slowly("late", 60)));
                    } finally {
                        Durable.run("release", _ -> outside.add("released"));
                    }
                })
                .open("emit");
        world.settle();
        session.delete("$result");
        world.pass(Duration.ofSeconds(61));
        assertThat(outside).containsExactly("released");
    }

    @Test
    void timeAndChanceAreJournaled() {
        String values = replayedAnswer(_ -> List.of(
                Durable.now(),
                Durable.randomUuid().version(),
                Durable.randomUuid(),
                Durable.random().nextLong()));
        assertThat(values).startsWith("[2027-01-15T08:00:00Z, 4, ");
        world.pass(Duration.ofSeconds(1));
        assertThat(world.agent("a").call("answer").split(", ", -1)).doesNotContain(values.split(", ", -1)[2]);
    }

    @Test
    void aLongSleepLeavesMemoryAndEndsOnTimeAfterARestart() {
        world.limits.agentIdleTimeout(Duration.ofSeconds(2));
        Session session = Scripted.Actor.emitting(world, (_, out) -> {
                    Instant start = Durable.now();
                    Durable.sleep(Duration.ofDays(30));
                    out.emit(Duration.between(start, Durable.now()).toString());
                })
                .open("emit");
        world.pass(Duration.ofSeconds(5));
        assertThat(world.engine.agentsInMemory()).isZero();
        world.restart();
        world.settle();
        assertThat(world.engine.agentsInMemory()).isZero();
        world.skip(Duration.ofDays(30).minusSeconds(10));
        world.pass(Duration.ofSeconds(10));
        assertThat(session.read("$result")).isEqualTo(new Session.Content("'PT720H'", Ending.COMPLETED));
    }

    @Test
    void anotherEffectInAReplayPausesTheAgentAndIsNamed() {
        world.withoutCheckpoints();
        answer(_ -> Durable.run("charge", String.class, _ -> "paid"));
        Client agent =
                Scripted.Actor.answering(world, _ -> Durable.run("refund", String.class, _ -> slowly("refunded", 0)));
        assertThatThrownBy(() -> agent.call("notes"))
                .hasMessageContaining("recorded to run the effect charge, but attempted to run the effect refund");
        assertThat(outside).isEmpty();
    }

    @Test
    void aForkDoesNotRepeatAnEffectThatMayRunOnce() {
        answer(_ -> {
            Pending<String> charge =
                    Durable.effect("charge").retry(Retry.attempts(1)).start(String.class, _ -> slowly("charged", 1));
            Agents.fork();
            return charge.await();
        });
        world.pass(Duration.ofSeconds(5));
        assertThat(outside).containsExactly("charged");
    }

    static final class Unspeakable extends RuntimeException {
        @Override
        public String getMessage() {
            throw new NoClassDefFoundError("Optional");
        }
    }

    @Test
    void anExceptionThatCannotEvenBeAskedForItsTextStillEndsTheEffect() {
        assertThat(answer(_ -> Durable.run("odd", String.class, _ -> {
                    throw new Unspeakable();
                })))
                .isEqualTo("java.lang.RuntimeException");
    }

    static final class Detailed extends RuntimeException {
        final StringBuilder detail;

        Detailed(String detail) {
            this.detail = new StringBuilder(detail);
        }
    }

    @Test
    void anActionCannotUseItsAgent() {
        assertThat(answer(_ ->
                        Durable.run("nested", String.class, _ -> Durable.now().toString())))
                .contains("not inside an effect");
    }

    record Settings(String mode, Secret<String> key) {}

    private record Configured(String mode, String key) implements AgentConfig {
        @Override
        public byte[] recorded() {
            return mode.getBytes(UTF_8);
        }

        @Override
        public Object instantiate(byte[] recorded) {
            return new Settings(new String(recorded, UTF_8), Secret.of("key", key));
        }

        @Override
        public AgentConfig overriddenBy(Map<List<String>, byte[]> values) {
            throw new UnsupportedOperationException();
        }

        @Override
        public List<String> secretValues() {
            return List.of(key);
        }

        @Override
        public Map<String, String> secrets() {
            return Map.of("key", key);
        }
    }

    @Test
    void aReplayReadsTheConfigurationOfItsTimeAndANewCallTodays() {
        world.config = new Configured("old-mode", "hunter2-secret");
        Client agent = Scripted.Actor.answering(
                world, _ -> Durable.config(Settings.class).mode());
        agent.call("answer");
        agent.call("answer");
        world.config = new Configured("new-mode", "hunter2-secret");
        world.deploy(Scripted.class, Scripted.Actor.class);
        agent.call("answer");
        assertThat(agent.call("notes")).isEqualTo("[\"old-mode\",\"old-mode\",\"new-mode\"]");
    }

    @Test
    void aSecretIsReadableOnlyInAnEffectAndNeverStored() {
        world.config = new Configured("mode", "hunter2-secret");
        assertThat(answer(_ -> {
                    Secret<String> key = Durable.config(Settings.class).key();
                    assertThatThrownBy(key::get).hasMessageContaining("only inside an effect");
                    assertThatThrownBy(() -> Durable.run("leak", String.class, _ -> "Bearer " + key.get()))
                            .hasMessageContaining("holds the value of a configured secret");
                    assertThatThrownBy(() -> Durable.run("login", _ -> {
                                throw new IOException("bad key " + key.get(), new Exception(key.get()));
                            }))
                            .hasMessage("bad key [secret]");
                    assertThatThrownBy(() -> Durable.effect("chat").stream(String.class, out -> out.emit(key.get()))
                                    .toList())
                            .hasMessageContaining("configured secret");
                    assertThatThrownBy(() -> Durable.run("detail", _ -> {
                                throw new Detailed(key.get());
                            }))
                            .isInstanceOf(Detailed.class);
                    return key + " "
                            + Durable.run("use", int.class, _ -> key.get().length());
                }))
                .isEqualTo("\"Secret[key] 14\"");
        assertThat(world.stored().replace("\0", "")).doesNotContain("hunter2");
    }

    @Test
    void orderlyStopsUseUpNoAttemptAndNeverRepeatWhatMayRunOnce() {
        Client agent = Scripted.Actor.answering(
                world,
                _ -> Durable.effect("slow")
                        .retry(Retry.attempts(2))
                        .run(String.class, context -> slowly("attempt " + context.attempt(), 10)));
        var _ = agent.startCall("answer", "k");
        for (int stop = 0; stop < 4; stop++) {
            world.pass(Duration.ofSeconds(1));
            world.stopInGoodOrder();
            world.restart();
        }
        assertThat(world.await(agent.startCall("answer", "k")).value())
                .asString()
                .isEqualTo("\"attempt 5\"");

        Scripted.Actor.body =
                _ -> Durable.effect("once").retry(Retry.attempts(1)).run(String.class, _ -> slowly("paid", 10));
        var _ = agent.startCall("answer", "once");
        world.pass(Duration.ofSeconds(1));
        world.stopInGoodOrder();
        world.restart();
        assertThat(world.await(agent.startCall("answer", "once")).ending().message())
                .contains("interrupted attempt 1 of 1");
    }
}
