package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.AgentRef;
import dev.weir.api.Agents;
import dev.weir.api.Durable;
import dev.weir.api.Pending;
import java.time.Duration;

/**
 * Calls between agents under a retention so short that keys go while late messages are still on their way. Each call adds a
 * digit of its own to one total, so a call that is lost or runs twice shows.
 */
final class CallKeyScenario {
    private final World world;

    CallKeyScenario(World world) {
        this.world = world;
        world.limits.retention(Duration.ofMillis(100)).agentIdleTimeout(Duration.ofMillis(400));
        world.otherTypes.add(Worker.type());
        world.otherTypes.add(Courier.type());
    }

    /** It awaits no result, since retention could remove one before a restarted sender has read it. */
    private static void script() {
        AgentRef<Worker> worker = Worker.named("w");
        worker.trigger(w -> w.add(1));
        worker.schedule(Durable.now().plusMillis(500), w -> w.add(10));
        Agents.get(Courier.class).trigger(courier -> courier.pass(100));
        Agents.get(Courier.class).schedule(Durable.now().plusMillis(500), courier -> courier.pass(1000));
        worker.start(Worker::lines).cancel();
        Pending<Boolean> slow = Agents.get(Courier.class).start(Courier::linger);
        Durable.sleep(Duration.ofMillis(300));
        // After a crash here, the call is given up by a run that has not sent it.
        SimulatedPlatform.maybePreempt();
        slow.cancel();
        worker.trigger(w -> w.add(10_000));
    }

    void run() {
        Client agent = Scripted.Actor.emitting(world, (_, _) -> {
            script();
            // The session stays, so that the client's retry finds it.
            Durable.sleep(Duration.ofDays(1));
        });
        Workload clients = new Workload(world);
        clients.request(agent.session("emit", "s")::ensure, _ -> {});
        clients.runToEnd();
        world.pass(Duration.ofSeconds(4));
        world.calm();
        world.pass(Duration.ofSeconds(6));

        assertThat(world.tables()).as("keys and marks").doesNotContain("k").doesNotContain("D");
        assertThat(CallKeyTest.records(world, 'z'))
                .as("trim points, of which ephemeral agents leave none")
                .hasSize(2);
        Scripted.Actor.body = _ -> Worker.named("w").call().add(0);
        assertThat(agent.call("answer")).as("every call ran once").isEqualTo("\"11111\"");
    }
}
