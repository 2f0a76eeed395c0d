package dev.weir.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;

/** Calls and sessions against an agent that has a snapshot record, while two revisions are deployed. */
final class UpgradeScenario {

    private final World world;
    private final Client till;
    private final Workload clients;
    private final Random script;
    private final NavigableMap<Integer, Integer> amountByTotal = new TreeMap<>();

    UpgradeScenario(World world, long seed) {
        this.world = world;
        this.script = new Random(seed);
        world.limits.agentIdleTimeout(Duration.ofMillis(400));
        world.revise(Tills.Till.class, Tills.Saved.class);
        this.till = world.agent("north");
        this.clients = new Workload(world);
    }

    void run() {
        Session session = till.session("follow", "s");
        add("a", 4);
        add("b", 4);
        clients.request(session::ensure, _ -> clients.produce(session, List.of("[1000]", "[2000]"), _ -> {}));
        clients.runToEnd();
        world.calm();
        // After many crashes in one effect, its next attempt comes long after the input was acknowledged.
        clients.follow(session, "$result", 0, _ -> {});
        clients.runToEnd();
        world.pass(Duration.ofSeconds(2));

        String[] items = session.read("$result").items().split(",", -1);
        note(items[0], 1000);
        note(items[1], 2000);
        assertThat(amountByTotal).hasSize(10);
        int total = 0;
        for (Map.Entry<Integer, Integer> change : amountByTotal.entrySet()) {
            total += change.getValue();
            assertThat(change.getKey())
                    .as("the totals that clients saw form one history")
                    .isEqualTo(total);
        }
        world.restart();
        assertThat(till.call("add", new Tills.Till.Sale(0))).isEqualTo("\"timed" + total + "\"");
    }

    private void note(String answer, int amount) {
        assertThat(amountByTotal.put(Integer.valueOf(answer.replaceAll("\\D", "")), amount))
                .isNull();
    }

    private void add(String caller, int callsLeft) {
        int amount = 1 + script.nextInt(100);
        clients.request(() -> till.startCall("add", caller + callsLeft, new Tills.Till.Sale(amount)), outcome -> {
            note(new String(outcome.value(), UTF_8), amount);
            if (callsLeft == 3) {
                world.revise(
                        Tills.Till.class,
                        world.revisions.size() == 1 ? Tills.SavedOtherwise.class : Tills.SavedTimed.class);
            }
            if (callsLeft > 1) {
                add(caller, callsLeft - 1);
            }
        });
    }
}
