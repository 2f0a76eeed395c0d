package dev.weir.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.AgentCallException;
import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentRef;
import dev.weir.api.AgentStream;
import dev.weir.api.Agents;
import dev.weir.api.Durable;
import dev.weir.api.Pending;
import dev.weir.api.RefusedException;
import dev.weir.engine.agent.AgentId;
import dev.weir.engine.execution.AgentType;
import dev.weir.schema.agent.AgentSchema;
import dev.weir.schema.agent.MethodSchema;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AgentCallTest {
    private final World world = new World(1);

    @AgentDefinition(ephemeral = true)
    interface Fresh {
        int next();

        List<AgentStream<String>> none();

        class Once implements Fresh {
            private int count;

            @Override
            public List<AgentStream<String>> none() {
                return List.of();
            }

            @Override
            public int next() {
                Durable.sleep(Duration.ofSeconds(10));
                return ++count;
            }
        }
    }

    @AgentDefinition
    interface Missing {
        void ping();
    }

    @BeforeEach
    void deployOthers() {
        world.otherTypes.add(Worker.type());
        world.otherTypes.add(new AgentType("app", "test", AgentSchema.of(Fresh.class), Fresh.Once.class));
    }

    @AfterEach
    void close() {
        world.close();
    }

    /** Returns the answer or the failure, having checked that the journal replays. */
    private String answer(Scripted.Actor.Body script) {
        Client agent = Scripted.Actor.answering(world, script);
        String answer = agent.call("answer").replace("\"", "");
        world.settle();
        String notes = agent.call("notes");
        world.restart();
        assertThat(agent.call("notes")).isEqualTo(notes);
        return answer;
    }

    private String linesOfWorker() {
        world.settle();
        AgentType type = world.otherTypes.getFirst();
        MethodSchema lines = type.schema().method("lines").orElseThrow();
        return new String(
                        world.await(world.engine
                                        .calls()
                                        .call(
                                                new AgentId(type, new Object[] {"w"}),
                                                lines,
                                                Client.json("{}"),
                                                null,
                                                null,
                                                null))
                                .value(),
                        UTF_8)
                .replace("\"", "");
    }

    @Test
    void whenMemoryIsShortOnlyOutsidersAreRefused() {
        // The first agent fills it.
        world.limits.agentBytesMax(1);
        Client agent = Scripted.Actor.answering(world, _ -> {
            int sum = Worker.named("w").call().add(2);
            for (int second = 0; second < 60; second++) {
                Durable.sleep(Duration.ofSeconds(1));
            }
            return sum;
        });
        var answer = agent.startCall("answer", null);
        world.settle();
        assertThatThrownBy(() -> world.agent("other").call("notes")).hasMessageContaining("as it has memory for");
        assertThat(world.await(answer).value()).asString().contains("2");
        // Once it is idle it leaves for a caller that waits.
        world.pass(Duration.ofSeconds(3));
        assertThat(world.agent("other").call("notes")).isEqualTo("[]");
    }

    @Test
    void phantomsAreAgentsOfTheirOwn() {
        assertThat(answer(_ -> {
                    AgentRef<Worker> phantom = Agents.newPhantom(Worker.class, new Worker.Id("w"));
                    Worker again = Agents.getPhantom(
                                    Worker.class, phantom.phantomId().orElseThrow(), new Worker.Id("w"))
                            .call();
                    return List.of(
                            Worker.named("w").call().add(1),
                            phantom.call().add(10),
                            again.add(10),
                            Worker.named("w").start(w -> w.add(1)).await());
                }))
                .isEqualTo("[1, 10, 20, 2]");
    }

    @Test
    void triggeredCallsStartInOrderAlsoPastTheSendersBound() {
        assertThat(answer(_ -> {
                    for (int n = 0; n < 2500; n++) {
                        String line = Integer.toString(n);
                        Worker.named("w").trigger(w -> w.log(line));
                    }
                    return Worker.named("w")
                            .call()
                            .lines()
                            .equals(IntStream.range(0, 2500)
                                    .mapToObj(Integer::toString)
                                    .toList());
                }))
                .isEqualTo("true");
    }

    @Test
    void aScheduledCallWaitsThroughARestartAndRunsOnce() {
        answer(_ -> {
            Worker.named("w").schedule(Durable.now().plusSeconds(60), w -> w.log("due"));
            return "";
        });
        world.pass(Duration.ofSeconds(59));
        assertThat(linesOfWorker()).isEqualTo("[]");
        world.pass(Duration.ofSeconds(2));
        world.restart();
        world.pass(Duration.ofSeconds(2));
        assertThat(linesOfWorker()).isEqualTo("[due]");
    }

    @Test
    void aFailureNamesTheCallAndTheCause() {
        assertThat(answer(_ -> {
                    Worker.named("w").call().fail();
                    return "";
                }))
                .contains("AgentCallException", "Worker(w).fail", "IllegalStateException: on purpose");
    }

    @Test
    void aTypeThatIsNotDeployedIsRefused() {
        assertThat(answer(_ -> {
                    Agents.get(Missing.class).call().ping();
                    return "";
                }))
                .contains("no agent type Missing");
    }

    @Test
    void aLambdaCannotWorkOnTheResultOrTriggerAStream() {
        assertThat(answer(_ -> {
                    assertThatThrownBy(() -> Worker.named("w").start(w -> w.add(1) + 1))
                            .hasMessageContaining("as it is");
                    assertThatThrownBy(() -> Worker.named("w").trigger(Worker::ticks))
                            .hasMessageContaining("has streams");
                    assertThatThrownBy(() -> Worker.named("w").trigger(_ -> {}))
                            .hasMessageContaining("exactly one method");
                    assertThatThrownBy(() -> Agents.get(Worker.class)).hasMessageContaining("new Worker.Id");
                    return "checked";
                }))
                .isEqualTo("checked");
    }

    @Test
    void awaitingItselfIsAnErrorButTriggeringIsNot() {
        long before = world.platform.nowMillis();
        assertThat(answer(_ -> {
                    Agents.self(Scripted.class).trigger(self -> self.note("triggered"));
                    return Agents.get(Scripted.class, new Scripted.Id("a"))
                            .call()
                            .notes();
                }))
                .contains("cannot await itself");
        assertThat(world.platform.nowMillis()).isEqualTo(before);
        assertThat(world.agent("a").call("notes")).isEqualTo("[\"triggered\"]");
    }

    @Test
    void aCycleOfCallsTimesOutAndBothAgentsLiveOn() {
        world.limits.inputWaitTimeout(Duration.ofSeconds(5));
        assertThat(answer(_ -> Worker.named("w").call().callBack())).contains("waited too long for the call to");
        assertThat(linesOfWorker()).isEqualTo("[]");
    }

    @Test
    void streamsGoBothWaysNestedOnesToo() {
        assertThat(answer(_ ->
                        Worker.named("w").call().upper(AgentStream.of("x", "y")).toList() + ""
                                + Worker.masterTwoAlbums(Worker.named("w").call())))
                .isEqualTo("[X, Y][a!AA, b!BB, c!CC]");
    }

    @Test
    void aFailedArgumentFailsTheResult() {
        assertThat(answer(_ -> Worker.named("w")
                        .call()
                        .upper(AgentStream.produce(_ -> {
                            throw new IOException("broken");
                        }))
                        .toList()))
                .contains("StreamFailedException", "IOException: broken");
    }

    @Test
    void closingAResultStopsItsProducerAndThoseOfUnreadNestedStreams() {
        assertThat(answer(_ -> Worker.named("w").call().ticks().limit(2).toList() + ""
                        + Worker.named("w")
                                .call()
                                .manyTicks()
                                .limit(1)
                                .flatMap(ticks -> ticks.limit(2))
                                .toList()))
                .isEqualTo("[0, 1][0, 1]");
        assertThat(linesOfWorker()).isEqualTo("[stopped,stopped,stopped,stopped]");
        world.pass(Duration.ofMinutes(3));
        assertThat(world.engine.agentsInMemory()).isZero();
    }

    @Test
    void aCallWithStreamsEndsWithTheCallThatMadeIt() {
        answer(_ -> Worker.named("w").start(Worker::manyTicks) != null);
        world.pass(Duration.ofMinutes(3));
        assertThat(world.engine.agentsInMemory()).isZero();
    }

    @Test
    void aForkResendsNothingAndItsPendingCallFails() {
        Scripted.Actor.replying = _ -> Worker.named("w").call().ticks().map(Object::toString);
        Session origin =
                world.deploy(Scripted.class, Scripted.Actor.class).agent("a").open("reply");
        origin.append("input", "'go'");
        world.settle();
        Session.Content copy = origin.fork("f", "input", 1).read("$result");
        assertThat(copy.items()).isEqualTo("'0'");
        assertThat(copy.ending().message()).contains("forked");
        world.pass(Duration.ofSeconds(1));
        assertThat(origin.read("$result")).isEqualTo(new Session.Content("'0','1'", null));
    }

    @Test
    void anAgentForksItselfIntoAPhantomWithItsState() {
        assertThat(answer(agent -> {
                    agent.note("before");
                    Agents.Forked fork = Agents.fork();
                    if (fork.isCopy()) {
                        return "copy " + Agents.self(Scripted.class).phantomId().equals(Optional.of(fork.phantomId()));
                    }
                    return Agents.getPhantom(Scripted.class, fork.phantomId(), new Scripted.Id("a"))
                            .call()
                            .notes();
                }))
                .isEqualTo("[before, copy true]");
    }

    @Test
    void ephemeralCallsRunSideBySideOnFreshInstancesAndLeaveNoJournal() {
        long before = world.platform.nowMillis();
        assertThat(answer(_ -> Durable.all(List.of(
                        Agents.get(Fresh.class).start(Fresh::next),
                        Agents.get(Fresh.class).start(Fresh::next)))))
                .isEqualTo("[1, 1]");
        assertThat(world.platform.nowMillis() - before).isEqualTo(10_000);
        assertThat(world.stored()).contains("app/test/Fresh");
        world.pass(Duration.ofSeconds(3));
        assertThat(world.stored()).doesNotContain("app/test/Fresh");
        assertThat(world.engine.agentsInMemory()).isEqualTo(1);
    }

    @Test
    void aCallCanBeLeftAfterItsEphemeralAgentIsGone() {
        assertThat(answer(_ -> {
                    Pending<List<AgentStream<String>>> none =
                            Agents.get(Fresh.class).start(Fresh::none);
                    Durable.sleep(Duration.ofSeconds(5));
                    return none.await();
                }))
                .isEqualTo("[]");
        world.pass(Duration.ofMinutes(3));
        assertThat(world.engine.agentsInMemory()).isZero();
    }

    @Test
    void scheduledCallsThatAreOverdueStartInTheOrderOfTheirTimes() {
        answer(_ -> {
            for (int minute : List.of(5, 1, 4, 2, 6, 3)) {
                Worker.named("w").schedule(Durable.now().plusSeconds(60L * minute), w -> w.log("m" + minute));
            }
            return "";
        });
        world.skip(Duration.ofHours(1));
        world.restart();
        world.pass(Duration.ofSeconds(1));
        assertThat(linesOfWorker()).isEqualTo("[m1,m2,m3,m4,m5,m6]");
    }

    @Test
    void anArgumentsProducerCleansUpOnceWhenTheCallIsDoneWithIt() {
        List<String> outside = new ArrayList<>();
        answer(_ -> Worker.named("w").call().firstOf(AgentStream.produce(out -> {
            try {
                out.emit("x");
                Durable.sleep(Duration.ofDays(1));
            } finally {
                Durable.run("release", _ -> {
                    SimulatedPlatform.pause(Duration.ofSeconds(5));
                    outside.add("released");
                });
            }
        })));
        world.pass(Duration.ofSeconds(10));
        assertThat(outside).containsExactly("released");
    }

    @Test
    void aCallerFindsARefusalAsTheCause() {

        Client agent = Scripted.Actor.emitting(world, (_, out) -> {
            try {
                Agents.get(Scripted.class, new Scripted.Id("other")).call().answer();
            } catch (AgentCallException e) {
                RefusedException refusal = (RefusedException) e.getCause();
                out.emit(refusal.status() + " " + refusal.code() + " " + refusal.getMessage());
            }
        });
        Scripted.Actor.body = _ -> {
            throw new RefusedException(402, "NO_CREDIT", "Top up.");
        };
        assertThat(agent.open("emit").read("$result").items()).isEqualTo("'402 NO_CREDIT Top up.'");
    }
}
