package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.engine.access.Opening;
import dev.weir.engine.access.StreamStatus;
import dev.weir.engine.session.ForkRequest;
import dev.weir.engine.session.SessionName;
import dev.weir.engine.session.SlotAddress;
import dev.weir.protocol.streams.Expiry;
import dev.weir.protocol.streams.ForkPoint;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.schema.agent.Slot;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ExpiryTest {
    private static final Expiry TEN_SECONDS = new Expiry.Idle(10);

    private final World world = new World(1).deploy(Bank.class, Bank.Teller.class);
    private final Client bank = world.agent("north");
    private final Session session = bank.session("runningTotal", "s");

    @AfterEach
    void stop() {
        world.close();
    }

    private void assertExpired(Session expired) {
        assertThatThrownBy(() -> expired.head("input")).hasMessageContaining("expired");
    }

    @Test
    void expiryReachesTheAgentsTasksWithNoRequestAndAcrossARestart() {
        world.await(session.ensureUntil(TEN_SECONDS));
        world.pass(Duration.ofSeconds(5));
        world.restart();
        session.append("input", "1");
        world.pass(Duration.ofSeconds(9));
        assertThat(world.platform.agentThreadsAlive).isEqualTo(1);
        world.pass(Duration.ofSeconds(3));
        assertThat(world.platform.agentThreadsAlive).isZero();
        assertExpired(session);
    }

    @Test
    void readsAndWritesPutItOffButLookingDoesNot() {
        world.await(session.ensureUntil(TEN_SECONDS));
        for (int i = 0; i < 3; i++) {
            world.pass(Duration.ofSeconds(9));
            session.read("$result");
            world.restart();
            world.pass(Duration.ofSeconds(9));
            session.append("input", "1");
        }
        world.pass(Duration.ofSeconds(9));
        session.head("input");
        world.await(session.ensureUntil(TEN_SECONDS));
        world.pass(Duration.ofSeconds(3));
        assertExpired(session);
    }

    @Test
    void aFixedTimeIsNotPutOff() {
        world.await(session.ensureUntil(new Expiry.At(Instant.ofEpochMilli(world.platform.nowMillis() + 10_000))));
        world.pass(Duration.ofMillis(9_999));
        session.append("input", "1");
        world.pass(Duration.ofMillis(1));
        assertExpired(session);
    }

    @Test
    void theIdIsFreeAgainForANewInvocation() {
        world.await(session.ensureUntil(new Expiry.Idle(1)));
        session.append("input", "1");
        assertThatThrownBy(() -> world.await(session.ensure())).hasMessageContaining("another expiry");
        world.pass(Duration.ofMillis(1150));

        assertThat(world.await(session.ensure())).isTrue();
        world.pass(Duration.ofSeconds(5));
        session.append("input", "2");
        assertThat(session.read("$result")).isEqualTo(new Session.Content("3", null));
        assertThat(world.platform.agentThreadsAlive)
                .as("only the new session has a task")
                .isEqualTo(1);
    }

    @Test
    void aForkInheritsThePolicyLivesItsOwnLifeAndStaysExpired() {
        world.await(session.ensureUntil(TEN_SECONDS));
        session.append("input", "1");
        world.pass(Duration.ofSeconds(8));
        Session fork = session.fork("f", "input", null);
        world.pass(Duration.ofSeconds(8));
        assertExpired(session);
        assertThat(fork.read("$result").items()).isEqualTo("1");
        world.pass(Duration.ofSeconds(12));
        assertExpired(fork);
        world.await(session.ensure());
        assertThatThrownBy(() -> session.fork("f", "input", null)).hasMessageContaining("expired");
    }

    @Test
    void aCrowdExpiresTogether() {
        world.scanEntriesMax = 100;
        List<CompletableFuture<Boolean>> created = IntStream.range(0, 600)
                .mapToObj(i -> bank.session("runningTotal", "s" + i).ensureUntil(TEN_SECONDS))
                .toList();
        created.forEach(world::await);
        world.pass(Duration.ofSeconds(11));
        assertThat(world.platform.agentThreadsAlive).isZero();
    }

    @Test
    void aSessionAndItsForksBelongToTheirCreator() {
        Function<String, SessionName> as =
                who -> new SessionName(bank.id(), bank.method("runningTotal"), "s", null, who);
        Slot input = bank.method("runningTotal").slots().getFirst();
        byte[] arguments = bank.method("runningTotal").parameters().encode(new Object[1]);
        BiFunction<String, String, StreamStatus> fork = (who, name) -> world.await(world.engine
                .forks()
                .ensure(new ForkRequest(
                        new SlotAddress(as.apply(who).inFork(name), input, MediaTypes.JSON),
                        null,
                        "/",
                        new ForkPoint(null, 0),
                        new Opening(null, false, null),
                        ForkRequest.Reach.ALL_CALLS)));
        world.await(world.engine.sessions().ensure(as.apply("owner"), arguments, null, null));
        assertThat(fork.apply("owner", "f").created()).isTrue();

        world.await(bank.session("runningTotal", "anonymous").ensure());
        SessionName planted = new SessionName(bank.id(), bank.method("runningTotal"), "anonymous", null, "owner");
        assertThatThrownBy(() -> world.await(world.engine.sessions().ensure(planted, arguments, null, null)))
                .hasMessageContaining("someone else");

        for (String other : Arrays.asList("other", null)) {
            assertThatThrownBy(
                            () -> world.await(world.engine.sessions().ensure(as.apply(other), arguments, null, null)))
                    .hasMessageContaining("someone else");
            assertThatThrownBy(() -> world.await(
                            world.engine.sessions().cancel(as.apply(other).inFork("f"))))
                    .hasMessageContaining("someone else");
            assertThatThrownBy(() -> fork.apply(other, "f")).hasMessageContaining("someone else");
            assertThatThrownBy(() -> fork.apply(other, "g")).hasMessageContaining("someone else");
        }
    }
}
