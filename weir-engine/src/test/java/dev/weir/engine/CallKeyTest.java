package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.AgentStream;
import dev.weir.api.Agents;
import dev.weir.api.Durable;
import dev.weir.engine.agent.AgentId;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Table;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.Catalog;
import dev.weir.engine.operation.SentCall;
import dev.weir.engine.session.Call;
import dev.weir.engine.session.Calls;
import dev.weir.store.Batch;
import dev.weir.store.Store;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** When the keys of calls between agents go. {@link CallKeyScenario} adds crashes and a cluster. */
class CallKeyTest {
    private static final Duration LONG = Duration.ofSeconds(30);

    /** What format 1 lacks at the end of a key's record and of a scheduled call: a flag, a key and an owner. */
    private static final int SENDER_BYTES = 33;

    private final World world = new World(1);
    private final AgentType workers = Worker.type();
    private final AgentId worker = new AgentId(workers, new Object[] {"w"});

    CallKeyTest() {
        world.limits.retention(Duration.ofSeconds(5)).agentIdleTimeout(Duration.ofSeconds(1));
        world.otherTypes.add(workers);
        world.otherTypes.add(Courier.type());
    }

    @AfterEach
    void close() {
        world.close();
    }

    static List<Store.Entry> records(World world, char table) {
        return world.disk.scan(new byte[0], new byte[] {-1, -1}, Integer.MAX_VALUE, Long.MAX_VALUE).stream()
                .filter(entry -> entry.key()[1] == table)
                .toList();
    }

    private void assertKeysGo() {
        world.pass(LONG);
        assertThat(world.tables()).doesNotContain("k").doesNotContain("D");
    }

    /** Returns a sender whose call stays unfinished for ten minutes, although the worker is done with it. */
    private Client slowReader() {
        Client sender = Scripted.Actor.emitting(
                world,
                (_, _) -> Worker.named("w").call().upper(AgentStream.of("a")).forEach(_ -> {
                    Durable.sleep(Duration.ofMinutes(10));
                }));
        sender.open("emit");
        world.pass(Duration.ofSeconds(1));
        return sender;
    }

    private Call add(SentCall sent) {
        return new Call(
                worker, workers.schema().method("add").orElseThrow(), Client.json("{'amount':1}"), new Call.Once(sent));
    }

    private static byte[] markOf(SentCall sent) {
        return Table.SENT_CALLS
                .key(sent.sender())
                .fixed(sent.key().getMostSignificantBits())
                .toArray();
    }

    private String total(Client agent) {
        Scripted.Actor.body = _ -> Worker.named("w").call().add(0);
        return agent.call("answer");
    }

    @Test
    void finishedCallsOfEveryKindLeaveNoKey() {
        Client sender = Scripted.Actor.answering(world, _ -> {
            Worker.named("w").schedule(Durable.now().plusSeconds(20), w -> w.add(1));
            Worker.named("w").call().ticks().limit(1).toList();
            Agents.get(Courier.class).call().pass(10);
            return Worker.named("w").call().add(Agents.fork().isCopy() ? 100 : 1000);
        });
        sender.call("answer");
        assertThat(world.tables()).contains("k");
        assertKeysGo();
        assertThat(total(world.agent("b"))).isEqualTo("\"1111\"");
    }

    @Test
    void aKeyStaysUntilItsSenderHasFinished() {
        slowReader();
        world.pass(Duration.ofMinutes(5));
        world.restart();
        world.pass(LONG);
        assertThat(records(world, 'k')).hasSize(1);
        assertThat(records(world, 'D')).hasSize(1);
        world.pass(Duration.ofMinutes(5));
        assertKeysGo();
    }

    @Test
    void triggersShareMarksAndLeaveNone() {
        Client sender = Scripted.Actor.answering(world, _ -> {
            for (int n = 0; n < 200; n++) {
                Worker.named("w").trigger(w -> w.add(1));
            }
            return "";
        });
        var _ = sender.startCall("answer", null);
        world.runUntil(() -> records(world, 'k').size() >= 100);
        assertThat(records(world, 'D')).hasSizeBetween(1, 4);
        world.restart();
        assertKeysGo();
        assertThat(total(world.agent("b"))).isEqualTo("\"200\"");
    }

    @Test
    void aDeletedSenderReleasesItsKeysAndItsSuccessorsCallsRun() {
        Client sender = slowReader();
        sender.delete();
        assertKeysGo();
        Scripted.Actor.body = _ -> Worker.named("w").call().add(1);
        assertThat(sender.call("answer")).isEqualTo("\"1\"");
    }

    @Test
    void aDeletedReceiverKeepsOnlyTheKeysThatAreNeededAndThenOnlyItsTrimPoint() {
        slowReader();
        Client other = world.agent("b");
        total(other);
        world.settle();
        assertThat(records(world, 'k')).hasSize(2);
        world.await(world.engine.eraser().delete(worker.owner()));
        world.restart();
        world.pass(LONG);
        assertThat(records(world, 'k')).hasSize(1);
        assertThat(world.stored()).doesNotContain("app/test/Worker");

        world.pass(Duration.ofMinutes(10));
        assertKeysGo();
        assertThat(world.disk.get(Table.AGEING_AGENTS.key(worker.owner()).toArray()))
                .isNull();
        assertThat(world.disk.get(Table.TRIM_POINTS.key(worker.owner()).toArray()))
                .as("what keeps its call numbers from recurring")
                .isNotNull();
    }

    @Test
    void aCallThatFormat1LeftInFlightRunsOnceAndLosesItsKey() {
        slowReader();
        Batch batch = new Batch();
        records(world, 'D').forEach(mark -> batch.delete(mark.key()));
        Store.Entry key = records(world, 'k').getFirst();
        world.disk.commit(batch.put(key.key(), withoutSender(key.value())));
        world.engine.close();
        world.restart();

        world.pass(LONG);
        assertThat(records(world, 'k')).singleElement().matches(now -> Arrays.equals(now.value(), key.value()));
        world.pass(Duration.ofMinutes(10));
        assertKeysGo();
    }

    @Test
    void aCallThatFormat1ScheduledRunsAndKeepsItsKey() {
        Client sender = Scripted.Actor.answering(world, _ -> {
            Worker.named("w").schedule(Durable.now().plusSeconds(10), w -> w.add(1));
            return "";
        });
        sender.call("answer");
        world.settle();
        Store.Entry content = records(world, 'l').getLast();
        world.disk.commit(new Batch().put(content.key(), withoutSender(content.value())));
        world.pass(LONG);
        assertThat(records(world, 'k')).hasSize(1);
        assertThat(total(world.agent("b"))).isEqualTo("\"1\"");
    }

    private static byte[] withoutSender(byte[] stored) {
        return Arrays.copyOf(stored, stored.length - SENDER_BYTES);
    }

    @Test
    void aMessageThatIsHeldUpAfterItsSenderWasLookedAtDoesNotRunAgain() {
        Client agent = Scripted.Actor.answering(world, _ -> "");
        SentCall sent = new SentCall(Owner.named("sender"), new UUID(1, 2));
        world.disk.commit(new Batch().put(markOf(sent), new byte[0]));
        world.await(world.engine.calls().acceptSent(add(sent)));

        world.afterNextRead.put(new Key(markOf(sent)), () -> {
            world.disk.commit(new Batch().delete(markOf(sent)));
            assertKeysGo();
        });
        CompletableFuture<Calls.Accepted> late = world.engine.calls().acceptSent(add(sent));
        assertThatThrownBy(() -> world.await(late)).hasMessageContaining("has finished it");
        assertThatThrownBy(() -> world.await(world.engine.schedule().add(add(sent), 1)))
                .hasMessageContaining("has finished it");
        assertThat(total(agent)).isEqualTo("\"1\"");
    }

    @Test
    void aCallIsNotTakenInIfItsSenderStopsWhileItsKeyIsLookedUp() {
        Client agent = Scripted.Actor.answering(world, _ -> "");
        AtomicBoolean stopped = new AtomicBoolean();
        CompletableFuture<Calls.Accepted> late = world.engine
                .calls()
                .acceptSent(add(new SentCall(Owner.named("sender"), new UUID(1, 2))), false, stopped::get, () -> {});
        stopped.set(true);
        assertThatThrownBy(() -> world.await(late)).hasMessageContaining("has finished it");
        assertThat(total(agent)).isEqualTo("\"0\"");
    }

    @Test
    void aLateQuestionDoesNotLoadAnEphemeralAgentOfWhichNothingIsLeft() {
        Client sender = Scripted.Actor.answering(
                world, _ -> Agents.get(Courier.class).call().pass(1));
        sender.call("answer");
        Owner courier = records(world, 'k').stream()
                .map(key -> new Key(key.key()).owner())
                .filter(owner -> !owner.equals(worker.owner()))
                .findAny()
                .orElseThrow();
        assertKeysGo();
        assertThatThrownBy(() -> world.await(world.engine.calls().outcome(new Calls.Accepted(courier, 1))))
                .hasMessageContaining("has been removed");
        assertThat(world.stored()).doesNotContain(courier.toString());
        assertThat(world.engine.agentsInMemory()).isZero();
    }

    @Property(seed = "91", tries = 50)
    void aCallReadsBackWithItsSender(@ForAll long high, @ForAll long low, @ForAll long key) {
        Call call = add(new SentCall(new Owner(high, low), new UUID(key, ~key)));
        Out out = new Out();
        call.write(out);
        assertThat(Call.read(Catalog.of(List.of(workers)), worker.owner(), new In(out.toArray()))
                        .get()
                        .key())
                .isEqualTo(call.key());
    }
}
