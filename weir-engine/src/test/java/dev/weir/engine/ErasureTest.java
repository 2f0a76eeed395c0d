package dev.weir.engine;

import static dev.weir.engine.Desk.opened;
import static dev.weir.engine.Diary.assertRefused;
import static dev.weir.engine.core.Refusal.Reason.GONE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.AgentDefinition;
import dev.weir.api.ByteStream;
import dev.weir.engine.access.Opening;
import dev.weir.engine.core.Futures;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Limits;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.core.Table;
import dev.weir.protocol.streams.Expiry;
import dev.weir.protocol.streams.ForkPoint;
import dev.weir.store.Batch;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of the items of deleted slots and expired sessions, with no retention. */
class ErasureTest {
    private static final Duration MOMENT = Duration.ofSeconds(3);

    private final World world = new World(1);

    @AfterEach
    void stop() {
        world.close();
    }

    private Client desk() {
        return desk(Desk.Clerk.class);
    }

    private Client desk(Class<?> implementation) {
        world.limits.agentIdleTimeout(Duration.ofSeconds(2));
        return world.deploy(Desk.class, implementation).agent("a");
    }

    private String storedSoon() {
        world.pass(MOMENT);
        return world.stored();
    }

    private Session expiring(Client desk, String method, String lines) {
        Session session = desk.session(method, "brief");
        world.await(session.ensureUntil(new Expiry.Idle(10)));
        session.append("input", lines);
        world.settle();
        return session;
    }

    @Test
    void eachSlotGoesByItselfAndWakesNobody() {
        Client desk = desk();
        Session session = opened(desk, "map", "s", "['secret']");
        session.close("input");
        world.pass(Duration.ofSeconds(10));

        session.delete("input");
        world.pass(Duration.ofSeconds(1));
        assertThat(world.stored()).doesNotContain("secret");
        assertThat(world.engine.agentsInMemory()).isZero();
        assertThat(session.read("$result").items()).isEqualTo("'SECRET1'");

        session.delete("$result");
        assertThat(storedSoon()).doesNotContainIgnoringCase("secret");
        assertThat(world.tables()).doesNotContain("t", "Z");
        world.restart();
        assertThat(desk.call("count")).isEqualTo("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"map", "effect", "stream", "relay"})
    void anExpiredSessionLeavesNoCopyAndItsNeighbourStaysForkable(String method) {
        Client desk = desk();
        Session neighbour = opened(desk, method, "lasting", "['a','b']");
        expiring(desk, method, "['secret','secret']");
        assertThat(world.stored()).contains("secret", "SECRET");
        neighbour.append("input", "'c'");
        world.pass(Duration.ofSeconds(12));
        assertThat(storedSoon()).doesNotContainIgnoringCase("secret");

        world.restart();
        assertThat(desk.call("count")).isEqualTo("5");
        assertThat(neighbour.read("$result").items()).isEqualTo("'A1','B2','C5'");
        assertThat(neighbour.fork("early", "input", 1).read("$result").items()).isEqualTo("'A1'");
        assertThat(neighbour.fork("late", "input", 3).read("$result").items()).isEqualTo("'A1','B2','C5'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"effect", "stream"})
    void whatFedADeletedOutputGoesWithIt(String method) {
        Client desk = desk();
        desk.open("sleep", 1);
        Session session = opened(desk, method, "lasting", "['secret','other']");
        session.delete("$result");
        assertThat(storedSoon()).doesNotContain("SECRET");
        assertThat(session.read("input").items()).isEqualTo("'secret','other'");
        assertRefused(GONE, () -> session.fork("f", "input", 1));
    }

    @AgentDefinition(ephemeral = true)
    interface Pipe {
        record Id(String name) {}

        ByteStream copy(ByteStream input);

        class Plain implements Pipe {
            @Override
            public ByteStream copy(ByteStream input) {
                return input;
            }
        }
    }

    @Test
    void theBytesOfAnEphemeralAgentGoButForThoseOfAFork() {
        Client pipe = world.deploy(Pipe.class, Pipe.Plain.class).agent("a");
        Session fork = expiring(pipe, "copy", "shared-secret").fork("f", "input", 6);
        for (int second = 0; second < 20; second += 4) {
            world.pass(Duration.ofSeconds(4));
            assertThat(fork.read("input").items()).isEqualTo("shared");
        }
        assertThat(world.stored()).doesNotContain("secret");
        world.pass(Duration.ofSeconds(20));
        assertThat(world.stored()).doesNotContain("shared");
    }

    @Test
    void aSessionWhoseIdIsUsedAgainIsErasedAndItsSuccessorIsNot() {
        Client desk = desk();
        expiring(desk, "map", "'secret'");
        world.skip(Duration.ofSeconds(20));
        Session next = opened(desk, "map", "brief", "'kept'");
        assertThat(storedSoon()).doesNotContainIgnoringCase("secret");
        assertThat(next.read("$result").items()).isEqualTo("'KEPT2'");
    }

    @Test
    void anInputStaysUntilACheckpointHasPassedIt() {
        Client desk = desk();
        Session session = opened(desk, "map", "s", "'early'");
        desk.open("sleep", 600);
        session.append("input", "'late'");
        world.settle();
        session.delete("input");
        session.delete("$result");
        assertThat(storedSoon()).contains("late").doesNotContain("early", "EARLY", "LATE");

        world.restart();
        assertThat(desk.call("count")).isEqualTo("2");
        world.pass(Duration.ofMinutes(10));
        assertThat(storedSoon()).doesNotContain("late");
        assertThat(world.tables()).doesNotContain("Z");
    }

    @Test
    void aForkKeepsExactlyWhatItSharesUntilItGoes() {
        Session origin = opened(desk(), "map", "s", "['common','shared','private']");
        Session deleted = origin.fork("deleted", "input", 1);
        Session expiring = origin.inFork("expiring");
        world.await(origin.startFork(
                "expiring", "input", new ForkPoint(2L, 0), new Opening(null, false, new Expiry.Idle(30))));
        origin.delete("input");
        origin.delete("$result");
        assertThat(storedSoon()).doesNotContainIgnoringCase("private");

        world.restart();
        assertThat(expiring.read("input").items()).isEqualTo("'common','shared'");
        assertThat(expiring.read("$result").items()).isEqualTo("'COMMON1','SHARED2'");
        Session grandchild = expiring.fork("again", "input", 1);
        assertThat(grandchild.read("$result").items()).isEqualTo("'COMMON1'");
        grandchild.delete("input");
        grandchild.delete("$result");

        world.pass(Duration.ofSeconds(40));
        assertThat(world.stored()).doesNotContainIgnoringCase("shared");
        assertThat(deleted.read("input").items()).isEqualTo("'common'");
        world.await(world.engine.eraser().delete(deleted.name().owner()));
        assertThat(storedSoon()).doesNotContainIgnoringCase("common");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aForkOfAnotherSessionKeepsNothing(boolean replaysIt) {
        Client desk = desk();
        Session lasting = opened(desk, "stream", "lasting");
        if (replaysIt) {
            desk.open("sleep", 5);
        }
        Session other = opened(desk, "stream", "other", "'secret'");
        lasting.append("input", "'a'");
        world.settle();
        Session fork = lasting.fork("f", "input", 1);
        other.delete("input");
        other.delete("$result");
        world.pass(Duration.ofSeconds(10));
        assertThat(world.stored()).doesNotContainIgnoringCase("secret");
        world.restart();
        fork.append("input", "'b'");
        assertThat(fork.read("$result").items()).isEqualTo("'A2','B3'");
    }

    @Test
    void aForkThatWouldReplayErasedItemsIsRefusedAndLaterOnesWork() {
        Client desk = desk(Desk.Hoarder.class);
        Session lasting = opened(desk, "map", "lasting", "'a'");
        Session other = opened(desk, "map", "other", "'secret'");
        lasting.append("input", "'b'");
        other.delete("input");
        world.pass(Duration.ofSeconds(10));
        assertThat(world.stored()).doesNotContain("secret");
        for (String line : List.of("'c'", "'d'", "'e'")) {
            lasting.append("input", line);
            world.pass(Duration.ofSeconds(5));
        }
        assertRefused(GONE, () -> lasting.fork("early", "input", 1));
        assertThat(lasting.fork("late", "input", 3).read("$result").items()).isEqualTo("'A1','B3','C4'");
    }

    @Test
    void aForkIsRefusedThatWouldReadErasedItemsOnlyAfterItsCut() {
        Session session = opened(desk(), "map", "s", "['secret','secret']");
        session.delete("input");
        world.pass(MOMENT);
        assertRefused(GONE, () -> session.fork("f", "$result", 0));
        assertThat(session.fork("g", "$result", 2).read("$result").items()).isEqualTo("'SECRET1','SECRET2'");
    }

    @Test
    void whatFormat1HasLeftGoes() {
        Client desk =
                world.withoutCheckpoints().deploy(Desk.class, Desk.Clerk.class).agent("a");
        Session lasting = opened(desk, "stream", "lasting", "['a','b']");
        expiring(desk, "stream", "'replaced'");
        // No time passes until the rewrite, so no alarm rings.
        world.skip(Duration.ofSeconds(20));
        world.await(world.engine
                .sessions()
                .cancel(expiring(desk, "effect", "'expired'").name()));
        opened(desk, "stream", "brief", "'kept'");
        Session deleted = opened(desk, "stream", "deleted", "'removed'");
        deleted.delete("input");
        deleted.delete("$result");
        world.settle();
        world.limits.checkpointing(Limits.Checkpointing.AS_NEEDED);
        world.skip(Duration.ofSeconds(20));
        world.restartOn(disk -> {
            Format1.rewrite(disk);
            Key alarms = Table.ALARMS.key(desk.owner().partition()).toKey();
            disk.commit(
                    new Batch().deleteRange(alarms.bytes(), alarms.prefixEnd().bytes()));
            assertThat(world.stored()).contains("replaced", "expired", "EXPIRED", "removed", "REMOVED");
        });
        world.pass(Duration.ofSeconds(10));
        assertThat(world.stored().toLowerCase(Locale.ROOT))
                .doesNotContain("replaced", "removed", "expired")
                .contains("kept");
        assertThat(lasting.fork("f", "input", 1).read("$result").items()).isEqualTo("'A1'");
    }

    @Test
    void anErasureIsFinishedWhateverHappensToAnyOneCommit() {
        int commits = eraseThrough(Map.of());
        assertThat(commits).isGreaterThan(10);
        for (int commit = 1; commit <= commits; commit++) {
            for (SimulatedStore.Mishap mishap : SimulatedStore.Mishap.values()) {
                eraseThrough(Map.of(commit, mishap));
            }
        }
    }

    /** The mishaps count from the first deletion. Returns the number of commits from there. */
    private static int eraseThrough(Map<Integer, SimulatedStore.Mishap> mishaps) {
        try (World world = new World(1)) {
            Client desk = world.deploy(Desk.class, Desk.Clerk.class).agent("a");
            Session session = opened(desk, "relay", "s", "'a'", "'secret'");
            Session fork = session.fork("f", "input", 1);
            world.pass(MOMENT);
            int before = world.commits;
            mishaps.forEach((commit, mishap) -> world.mishaps.put(before + commit, mishap));
            Workload clients = new Workload(world);
            for (String slot : List.of("input", "$result")) {
                clients.request(
                        () -> world.engine
                                .streams()
                                .delete(session.address(slot))
                                .exceptionallyCompose(failure ->
                                        Futures.unwrap(failure) instanceof Refusal refusal && refusal.reason() == GONE
                                                ? CompletableFuture.completedFuture(true)
                                                : CompletableFuture.failedFuture(failure)),
                        _ -> {});
            }
            clients.runToEnd();
            world.pass(Duration.ofSeconds(12));
            int commits = world.commits - before;
            world.calm();
            assertThat(world.stored()).as("with %s", mishaps).doesNotContainIgnoringCase("secret");
            world.restart();
            assertThat(desk.call("count")).isEqualTo("2");
            assertThat(fork.read("$result").items()).isEqualTo("'A1'");
            return commits;
        }
    }
}
