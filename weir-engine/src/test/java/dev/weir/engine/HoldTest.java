package dev.weir.engine;

import static dev.weir.engine.Diary.assertRefused;
import static dev.weir.engine.core.Refusal.Reason.EXPIRED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.AgentStream;
import dev.weir.api.Agents;
import dev.weir.api.Durable;
import dev.weir.api.Retry;
import dev.weir.engine.core.Hold;
import dev.weir.engine.inspect.PendingWork;
import dev.weir.protocol.streams.Expiry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A store that is held, as after a restore. */
class HoldTest {
    private static final Duration PAST_EVERY_TIMEOUT = Duration.ofMinutes(20);

    private final World world = new World(1);
    private final List<String> outside = Collections.synchronizedList(new ArrayList<>());

    @AfterEach
    void stop() {
        world.close();
    }

    private static void hold(World world) {
        world.restartOn(disk -> disk.putIfAbsent(Hold.MARK.key(), Hold.MARK.value()));
    }

    private static void release(World world) {
        assertThat(world.await(world.engine.storeRelease().release())).isTrue();
        world.pass(Duration.ofSeconds(5));
    }

    private String refund() {
        return Durable.effect("refund").retry(Retry.attempts(1)).run(String.class, context -> {
            outside.add("attempt " + context.attempt());
            return "paid";
        });
    }

    private static Scripted other() {
        return Agents.get(Scripted.class, new Scripted.Id("other")).call();
    }

    @Test
    void timersAndEffectsWaitThroughRestartsAndThenRunOnce() {
        world.limits.agentIdleTimeout(Duration.ofSeconds(2));
        Client agent = Scripted.Actor.emitting(world, (_, out) -> {
            out.emit("queued");
            Durable.sleep(Duration.ofSeconds(30));
            out.emit(refund());
        });
        Session session = agent.open("emit");
        world.settle();
        hold(world);
        for (int life = 0; life < 2; life++) {
            world.pass(Duration.ofMinutes(1));
            assertThat(agent.call("notes")).isEqualTo("[]");
            assertThat(session.read("$result").items()).isEqualTo("'queued'");
            assertThatThrownBy(() -> world.await(agent.session("emit", "new").ensure()))
                    .hasMessageContaining("nothing was stored");
            world.restart();
        }
        world.pass(Duration.ofSeconds(10));
        assertThat(world.engine.agentsInMemory()).isZero();
        assertThat(outside).isEmpty();
        assertThat(new PendingWork(world.engine.store(), null).list(10).soonest())
                .extracting(PendingWork.Item::kind)
                .containsExactly(PendingWork.Kind.UNFINISHED);

        release(world);
        assertThat(session.read("$result").items()).isEqualTo("'queued','paid'");
        world.restart();
        assertThat(world.engine.storeRelease().isHeld()).isFalse();
        assertThat(world.await(world.engine.storeRelease().release())).isFalse();
        assertThat(outside).containsExactly("attempt 1");
    }

    @Test
    void aCallerIsToldAndItsWaitUsesNoAttemptAndNoTimeout() {
        Client agent = Scripted.Actor.answering(world, _ -> {
            other().note("asked");
            return refund();
        });
        hold(world);
        assertThatThrownBy(() -> world.await(agent.startCall("answer", "key"))).hasMessageContaining("is stored");
        assertThatThrownBy(() -> agent.call("answer")).hasMessageContaining("nothing was stored");
        world.pass(PAST_EVERY_TIMEOUT);
        assertThat(world.agent("other").call("notes")).isEqualTo("[]");

        release(world);
        assertThat(world.await(agent.startCall("answer", "key")).value())
                .asString()
                .contains("paid");
        assertThat(world.agent("other").call("notes")).contains("asked");
        assertThat(outside).containsExactly("attempt 1");
    }

    @Test
    void whatIsCancelledMeanwhileNeverRuns() {
        Client agent = Scripted.Actor.answering(world, _ -> refund());
        hold(world);
        assertThatThrownBy(() -> agent.call("answer")).hasMessageContaining("weir release");
        assertThat(agent.calls()).containsExactly("1 answer RUNNING");
        agent.cancel(1);
        assertThat(agent.call("notes")).isEqualTo("[]");
        release(world);
        assertThat(outside).isEmpty();
    }

    @Test
    void scheduledCallsWait() {
        Client agent = Scripted.Actor.answering(world, _ -> {
            Agents.get(Scripted.class, new Scripted.Id("other"))
                    .schedule(Durable.now().plusSeconds(10), other -> other.note("due"));
            return "";
        });
        agent.call("answer");
        world.settle();
        hold(world);
        world.pass(Duration.ofMinutes(1));
        assertThat(world.agent("other").call("notes")).isEqualTo("[]");
        release(world);
        assertThat(world.agent("other").call("notes")).isEqualTo("[\"due\"]");
    }

    @Test
    void neitherExpiryNorRetentionRemovesAnything() {
        world.limits.retention(Duration.ofSeconds(20));
        Client diary = world.deploy(Diary.class, Diary.Plain.class).agent("a");
        Session old = Diary.written(diary, "old", "'aged'");
        Session brief = diary.session("write", "brief");
        world.await(brief.ensureUntil(new Expiry.Idle(5)));
        brief.append("input", "'timed'");
        hold(world);
        world.pass(Duration.ofMinutes(1));
        assertThat(old.read("$result").items()).isEqualTo("'AGED1'");
        assertRefused(EXPIRED, () -> brief.read("input"));
        assertThat(world.stored()).contains("timed");
        release(world);
        world.pass(Duration.ofMinutes(1));
        assertThat(world.stored()).doesNotContain("aged", "timed");
    }

    @Test
    void aWriterThatIsTurnedAwayKeepsItsSession() {
        Scripted.Actor.replying = _ -> AgentStream.of(refund());
        Session chat =
                world.deploy(Scripted.class, Scripted.Actor.class).agent("a").session("reply", "s");
        world.await(chat.ensureUntil(new Expiry.Idle(10)));
        chat.append("input", "'first'");
        world.settle();
        hold(world);
        for (int tries = 0; tries < 10; tries++) {
            assertThatThrownBy(() -> chat.append("input", "'second'")).hasMessageContaining("nothing was stored");
            world.pass(Duration.ofSeconds(3));
        }
        release(world);
        chat.append("input", "'second'");
        assertThat(chat.read("input").items()).isEqualTo("'first','second'");
    }

    @Property(seed = "16", tries = 20)
    void triggersKeepTheirOrderAcrossTheRelease(@ForAll long seed) {
        try (World own = new World(seed)) {
            Client agent = Scripted.Actor.answering(own, actor -> {
                String number = Integer.toString(actor.notes.size());
                Agents.get(Scripted.class, new Scripted.Id("other")).trigger(other -> other.note(number));
                return "";
            });
            hold(own);
            Random random = new Random(seed);
            int held = random.nextInt(6);
            for (int call = 0; call < 8; call++) {
                if (call == held) {
                    assertThat(own.agent("other").call("notes")).isEqualTo("[]");
                    own.await(own.engine.storeRelease().release());
                }
                agent.call("answer");
                own.pass(Duration.ofMillis(random.nextInt(300)));
                if (random.nextInt(8) == 0) {
                    own.restart();
                }
            }
            own.pass(Duration.ofSeconds(2));
            assertThat(own.agent("other").call("notes").replaceAll("\\D", "")).isEqualTo("01234567");
        }
    }
}
