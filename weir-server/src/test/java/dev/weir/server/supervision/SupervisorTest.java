package dev.weir.server.supervision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.core.Vital;
import java.util.List;
import java.util.concurrent.TimeUnit;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;

class SupervisorTest {
    private boolean heapHasRoom = true;
    private boolean works = true;

    private Supervisor supervisor() {
        return new Supervisor(
                new Vital("heap", () -> heapHasRoom),
                List.of(new Vital("other", () -> true), new Vital("thread", () -> works)),
                60_000,
                _ -> {});
    }

    private static void pass(Supervisor supervisor, int seconds) {
        for (int i = 0; i < 2 * seconds; i++) {
            supervisor.check(500);
        }
    }

    @Property(tries = 20)
    void neitherSlownessNorSuspensionIsAFailure(
            @ForAll @Size(max = 5) List<@IntRange(max = 55) Integer> stalledSeconds,
            @ForAll @LongRange(max = 100) long suspendedHours) {
        Supervisor supervisor = supervisor();
        for (int seconds : stalledSeconds) {
            works = false;
            pass(supervisor, seconds);
            assertThat(supervisor.problem()).isEqualTo(seconds < 15 ? null : "thread");
            supervisor.check(TimeUnit.HOURS.toMillis(suspendedHours));
            assertThat(supervisor.hasFailed()).isFalse();
            works = true;
            supervisor.check(500);
            assertThat(supervisor.problem()).isNull();
        }
    }

    @Example
    void aStallFailsTheNodeAfterTheLimit() {
        Supervisor supervisor = supervisor();
        works = false;
        pass(supervisor, 59);
        assertThat(supervisor.hasFailed()).isFalse();
        pass(supervisor, 1);
        assertThat(supervisor.hasFailed()).isTrue();
    }

    @Example
    void aNodeThatIsStoppingDoesNotWaitAProblemOut() {
        Supervisor supervisor = supervisor();
        works = false;
        supervisor.hurry();
        pass(supervisor, 14);
        assertThat(supervisor.hasFailed()).isFalse();
        pass(supervisor, 1);
        assertThat(supervisor.hasFailed()).isTrue();
    }

    @Example
    void aFullHeapIsNamedRatherThanTheThreadsThatItStalls() {
        Supervisor supervisor = supervisor();
        works = false;
        heapHasRoom = false;
        pass(supervisor, 30);
        assertThat(supervisor.hasFailed()).isTrue();
        assertThat(supervisor.problem()).isEqualTo("heap");
    }
}
