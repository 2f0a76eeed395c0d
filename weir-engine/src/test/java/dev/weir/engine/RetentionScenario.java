package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.access.Opening;
import dev.weir.engine.core.Refusal;
import dev.weir.protocol.streams.ForkPoint;
import java.time.Duration;
import java.util.List;

/** Retention and a deletion at work among clients, with what must be left whatever befalls the engine. */
final class RetentionScenario {
    private final World world;
    private final Workload clients;
    private final Client kept;
    private final Client erased;

    RetentionScenario(World world) {
        this.world = world;
        world.limits.retention(Duration.ofSeconds(15)).agentIdleTimeout(Duration.ofMillis(400));
        world.deploy(Diary.class, Diary.Saved.class);
        this.clients = new Workload(world);
        this.kept = world.agent("kept");
        this.erased = world.agent("erased");
    }

    void run() {
        Session origin = kept.session("write", "s");
        writeAndFork(origin, "['shared','tail']", () -> {});
        writeAndFork(
                erased.session("write", "s"),
                "['secret','secret']",
                () -> clients.request(() -> world.engine.eraser().delete(erased.owner()), _ -> {}));
        clients.runToEnd();
        world.pass(Duration.ofSeconds(25));

        world.calm();
        world.pass(Duration.ofSeconds(25));
        world.restart();
        Diary.assertRefused(Refusal.Reason.GONE, () -> origin.read("$result"));
        Session fork = origin.inFork("f");
        fork.append("input", "'own'");
        Diary.assertRefused(Refusal.Reason.GONE, () -> fork.read("$result"));
        assertThat(fork.read("$result", 1).items()).isEqualTo("'OWN2'");
        assertThat(kept.call("count")).isEqualTo("2");
        assertThat(world.stored()).doesNotContainIgnoringCase("secret").doesNotContain("erased");

        fork.close("input");
        world.pass(Duration.ofSeconds(40));
        assertThat(world.stored()).doesNotContainIgnoringCase("shared").doesNotContainIgnoringCase("tail");
    }

    private void writeAndFork(Session session, String lines, Runnable next) {
        clients.request(
                session::ensure,
                _ -> clients.produce(
                        session,
                        List.of(lines),
                        _ -> clients.request(
                                () -> session.startFork(
                                        "f", "input", new ForkPoint(1L, 0), new Opening(null, false, null)),
                                _ -> next.run())));
    }
}
