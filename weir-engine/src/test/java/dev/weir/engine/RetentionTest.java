package dev.weir.engine;

import static dev.weir.engine.Diary.assertRefused;
import static dev.weir.engine.Diary.written;
import static dev.weir.engine.core.Refusal.Reason.GONE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.stream.StreamReader;
import dev.weir.protocol.streams.Expiry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RetentionTest {
    private static final Duration AGE = Duration.ofSeconds(20);
    private static final Duration LONGER = Duration.ofSeconds(50);

    private final World world = new World(1);

    @AfterEach
    void stop() {
        world.close();
    }

    private Client diary(Class<?> implementation) {
        world.limits.retention(AGE).agentIdleTimeout(Duration.ofSeconds(1));
        return world.deploy(Diary.class, implementation).agent("a");
    }

    @Test
    void aFinishedSessionGoesAtItsAgeAndNeverStartsAfresh() {
        Client diary = diary(Diary.Saved.class);
        Session session = written(diary, "s", "['secret']");
        world.pass(AGE.minusSeconds(1));
        assertThat(session.read("$result").items()).isEqualTo("'SECRET1'");

        world.pass(LONGER);
        for (int life = 0; life < 2; life++) {
            assertRefused(GONE, () -> session.read("$result"));
            assertRefused(GONE, () -> session.read("input"));
            assertRefused(GONE, () -> session.append("input", "'more'"));
            assertRefused(GONE, () -> world.await(session.ensure()));
            assertRefused(GONE, () -> session.fork("f", "input", 1));
            assertThat(world.stored()).doesNotContainIgnoringCase("secret");
            world.restart();
        }
        assertThat(written(diary, "t", "['next']").read("$result").items()).isEqualTo("'NEXT2'");
        assertThat(diary.calls()).containsExactly("2 write OVER", "1 write REMOVED");
    }

    @Test
    void withoutACheckpointTheInputsStayForReplaysAlone() {
        world.withoutCheckpoints();
        Client diary = diary(Diary.Plain.class);
        Session session = written(diary, "s", "['secret']");
        world.pass(LONGER);
        assertRefused(GONE, () -> session.read("input"));
        assertThat(world.stored()).contains("secret").doesNotContain("SECRET");
        world.restart();
        assertThat(diary.call("count")).isEqualTo("1");

        Session later = written(diary, "t", "['b','c']");
        assertThat(later.fork("f", "input", 1).read("$result").items()).isEqualTo("'B2'");
    }

    @Test
    void anOpenSessionLosesOnlyItsOldItems() {
        Client diary = diary(Diary.Saved.class);
        Session open = diary.open("write");
        open.append("input", "'secret'");
        Session later = written(diary, "t", "['b']");
        world.pass(LONGER);
        world.restart();

        assertRefused(GONE, () -> later.read("$result"));
        assertRefused(GONE, () -> open.read("$result"));
        assertRefused(GONE, () -> open.read("input"));
        assertRefused(GONE, () -> open.fork("f", "input", 0));
        assertThat(world.stored()).doesNotContainIgnoringCase("secret");
        assertThat(open.append("input", "'c'").tail()).isEqualTo(2);
        assertThat(open.read("$result", 1).items()).isEqualTo("'C3'");
        Session fork = open.fork("f", "input", 2);
        assertRefused(GONE, () -> fork.read("$result"));
        assertThat(fork.read("$result", 1).items()).isEqualTo("'C3'");
    }

    @Test
    void whatIsStoredOfAnEndlessConversationLevelsOff() {
        Session session = diary(Diary.Plain.class).open("write");
        List<Integer> sizes = new ArrayList<>();
        for (int second = 1; second <= 400; second++) {
            session.append("input", "'" + "x".repeat(1000) + "'");
            world.pass(Duration.ofMillis(second % 50 == 0 ? 3000 : 500));
            sizes.add(world.stored().length());
        }

        assertThat(Collections.max(sizes.subList(200, 400)))
                .isLessThan(Collections.max(sizes.subList(0, 200)) * 11 / 10);
        assertThat(session.read("$result", 399).items()).endsWith("X400'");
    }

    @Test
    void aForkKeepsItsShareOfAnOpenSessionThatIsTrimmed() {
        Session origin = diary(Diary.Plain.class).open("write");
        origin.append("input", "'shared'");
        world.pass(Duration.ofSeconds(2));
        origin.append("input", "'secret'");
        world.pass(AGE.minusSeconds(5));
        Session fork = origin.fork("f", "input", 1);

        world.pass(Duration.ofSeconds(12));

        assertRefused(GONE, () -> origin.read("$result", 1));
        assertThat(world.stored()).doesNotContainIgnoringCase("secret");
        assertThat(fork.read("$result").items()).isEqualTo("'SHARED1'");
    }

    @Test
    void aForkKeepsWhatItSharesUntilItGoesItself() {
        Client diary = diary(Diary.Saved.class);
        Session origin = written(diary, "s", "['shared','own']");
        world.pass(AGE.minusSeconds(5));
        Session fork = origin.fork("f", "input", 1);
        world.pass(Duration.ofSeconds(12));
        world.restart();
        assertRefused(GONE, () -> origin.read("$result"));
        fork.append("input", "'other'");
        assertThat(fork.read("input").items()).isEqualTo("'shared','other'");
        assertThat(fork.read("$result").items()).isEqualTo("'SHARED1','OTHER2'");
        assertThat(fork.fork("g", "input", 1).read("$result").items()).isEqualTo("'SHARED1'");

        fork.close("input");
        fork.inFork("g").close("input");
        world.pass(LONGER.multipliedBy(2));
        assertRefused(GONE, () -> fork.read("$result"));
        assertThat(world.stored()).doesNotContainIgnoringCase("shared").doesNotContainIgnoringCase("other");
    }

    @Test
    void anExpiredSessionIsFreed() {
        Client diary = diary(Diary.Saved.class);
        Session session = diary.session("write", "s");
        world.await(session.ensureUntil(new Expiry.Idle(5)));
        session.append("input", "'secret'");
        world.pass(LONGER);
        assertThat(world.stored()).doesNotContainIgnoringCase("secret");
        assertThat(diary.call("count")).isEqualTo("1");
    }

    @Test
    void aReaderThatIsBehindTheHorizonIsTurnedAway() {
        Session session = written(diary(Diary.Saved.class), "s", "['a']");
        try (StreamReader reader = world.await(world.engine.streams().open(session.address("$result")))) {
            world.pass(LONGER);
            assertRefused(GONE, () -> world.await(reader.read(0, 100)));
        }
    }

    @Test
    void whatIsStoredOfAnAgentWithSnapshotsDoesNotGrowWithItsCalls() {
        Client diary = diary(Diary.Saved.class);
        List<Long> records = new ArrayList<>();
        for (int round = 0; round < 3; round++) {
            for (int call = 0; call < 50; call++) {
                world.await(diary.startCall("count", round + "/" + call));
            }
            world.pass(LONGER);
            records.add((long) world.disk
                    .scan(new byte[0], new byte[] {-1, -1}, Integer.MAX_VALUE, Long.MAX_VALUE)
                    .size());
        }
        assertThat(records).containsOnly(records.getFirst()).allMatch(count -> count < 10);
    }

    @Test
    void nothingGoesWithoutARetention() {
        Session session = written(world.deploy(Diary.class, Diary.Saved.class).agent("a"), "s", "['a']");
        world.skip(Duration.ofDays(4000));
        world.pass(Duration.ofMinutes(2));
        assertThat(session.read("$result").items()).isEqualTo("'A1'");
    }

    @Test
    void aQuietAgentTakesAWholeCheckpointSoThatItsInputsGo() {
        world.limits.retention(AGE).agentIdleTimeout(Duration.ofSeconds(10));
        Client diary = world.deploy(Diary.class, Diary.Saved.class).agent("a");
        written(diary, "s", "['secret']");
        world.pass(LONGER);
        assertThat(world.stored()).doesNotContain("secret");
        assertThat(world.engine.agentsInMemory()).isZero();
        assertThat(diary.call("count")).isEqualTo("1");
    }

    @Test
    void aFinishedForkGoesThoughADeployFollowsIt() {
        world.limits.retention(AGE).agentIdleTimeout(Duration.ofSeconds(10));
        world.revise(Diary.class, Diary.Plain.class);
        Session fork = written(world.agent("a"), "s", "['a','b']").fork("f", "input", 1);
        fork.append("input", "'secret'");
        fork.close("input");
        world.pass(Duration.ofSeconds(5));
        world.revise(Diary.class, Diary.Plain.class);
        world.pass(LONGER);
        assertThat(world.stored()).doesNotContain("secret");
    }
}
