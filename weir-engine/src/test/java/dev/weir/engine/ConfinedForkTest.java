package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.AgentRef;
import dev.weir.api.AgentStream;
import dev.weir.api.Agents;
import dev.weir.api.Durable;
import dev.weir.api.Effect;
import dev.weir.api.Recovery;
import dev.weir.api.RefusedException;
import dev.weir.engine.session.ForkRequest;
import dev.weir.protocol.streams.Ending;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfinedForkTest {
    private final World world = new World(1);
    private final List<String> outside = new CopyOnWriteArrayList<>();

    @AfterEach
    void close() {
        world.close();
    }

    private String act(String what) {
        AgentRef<Scripted> other = Agents.get(Scripted.class, new Scripted.Id("other"));
        switch (what) {
            case "effect" -> Durable.run("pay", _ -> outside.add(what));
            case "started effect" -> {
                var _ = Durable.effect("pay").start(Boolean.class, _ -> outside.add(what));
            }
            case "streaming effect" ->
                Durable.effect("pay").stream(String.class, _ -> outside.add(what))
                        .forEach(_ -> {});
            case "call" -> other.call().note(what);
            case "call with streams" ->
                other.call().reply(AgentStream.of("effect")).forEach(_ -> {});
            case "trigger" -> other.trigger(agent -> agent.note(what));
            case "schedule" -> other.schedule(Durable.now().plusSeconds(1), agent -> agent.note(what));
            case "call to its origin" ->
                Agents.get(Scripted.class, new Scripted.Id("a")).trigger(agent -> agent.note(what));
            case "fork" -> Agents.fork();
            case "timer" -> Durable.sleep(Duration.ofMillis(1));
            case "call to itself" -> Agents.self(Scripted.class).trigger(agent -> agent.note(what));
            case "answer by itself" -> Agents.self(Scripted.class).trigger(Scripted::answer);
            default -> throw new AssertionError(what);
        }
        return "done";
    }

    private Session open() {
        Scripted.Actor.replying = what -> {
            try {
                return AgentStream.of(act(what));
            } catch (RefusedException e) {
                return AgentStream.of(e.code());
            }
        };
        return world.deploy(Scripted.class, Scripted.Actor.class).agent("a").open("reply");
    }

    private String answers(Session session, String what) {
        session.append("input", "'" + what + "'");
        world.pass(Duration.ofSeconds(5));
        return session.read("$result").items();
    }

    private List<Object> theWorld() {
        return List.of(
                List.copyOf(outside),
                world.agent("other").call("notes"),
                world.agent("a").call("notes"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "effect",
                "started effect",
                "streaming effect",
                "call",
                "call with streams",
                "trigger",
                "schedule",
                "call to its origin",
                "fork"
            })
    void itKeepsItsPastAndIsRefusedInEveryReplay(String what) {
        Session origin = open();
        assertThat(answers(origin, what)).isEqualTo("'done'");
        List<Object> before = theWorld();

        Session fork = origin.confinedFork("confined", "input", 1);
        assertThat(answers(fork, what)).isEqualTo("'done','FORK_CONFINED'");
        world.restart();
        assertThat(answers(fork, what)).isEqualTo("'done','FORK_CONFINED','FORK_CONFINED'");
        assertThat(theWorld()).isEqualTo(before);

        // A free copy has its source's refusals in its past.
        assertThat(answers(fork.fork("free", "input", 2), what)).isEqualTo("'done','FORK_CONFINED','done'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"timer", "call to itself"})
    void itMayDoWhatStaysInside(String what) {
        assertThat(answers(open().confinedFork("confined", "input", 0), what)).isEqualTo("'done'");
        assertThat(world.agent("a").call("notes")).isEqualTo("[]");
    }

    @ParameterizedTest
    @CsvSource({
        "effect, timer",
        "call, timer",
        "trigger, timer",
        "schedule, timer",
        "answer by itself, timer",
        "effect, fork"
    })
    void anotherCallThatWasRunningAtTheCutDoesNotActAgainWhereEffectsAreAllowed(String what, String inFork) {
        Session chat = open();
        Scripted.Actor.body = actor -> {
            if (!actor.notes.isEmpty()) {
                return act("effect");
            }
            actor.notes.add("began");
            Durable.sleep(Duration.ofSeconds(60));
            return act(what);
        };
        answers(chat, "answer by itself");
        answers(chat, "timer");

        Session fork = chat.fork("f", "input", 2, ForkRequest.Reach.SESSION);
        answers(fork, inFork);
        world.restart();
        world.pass(Duration.ofSeconds(100));
        String noted = world.agent("other").call("notes");
        assertThat(outside + noted).isEqualTo(outside.isEmpty() ? "[][\"" + what + "\"]" : "[effect][]");

        outside.clear();
        answers(fork, "effect");
        answers(fork, "answer by itself");
        assertThat(outside).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void itDoesNotRetryAnEffectThatWasUnderWayAtTheCut(boolean streaming) {
        Effect.VoidAction<InterruptedException> pay = _ -> {
            outside.add("paid");
            SimulatedPlatform.pause(Duration.ofSeconds(100));
        };
        Scripted.Actor.replying = _ -> streaming
                ? Durable.effect("pay").stream(String.class, Recovery.resume(), pay::run)
                : AgentStream.produce(_ -> Durable.run("pay", pay));
        Session origin =
                world.deploy(Scripted.class, Scripted.Actor.class).agent("a").open("reply");
        answers(origin, "pay");

        Session fork = origin.confinedFork("confined", "input", 1);
        world.pass(Duration.ofSeconds(200));
        assertThat(fork.read("$result").ending())
                .extracting(Ending::status, Ending::code)
                .containsExactly(403, "FORK_CONFINED");
        assertThat(outside).containsExactly("paid");
    }
}
