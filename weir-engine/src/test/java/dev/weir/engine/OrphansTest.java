package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.AgentDefinition;
import dev.weir.engine.agent.AgentId;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.node.Orphans;
import dev.weir.engine.session.Call;
import dev.weir.schema.agent.AgentSchema;
import dev.weir.store.Batch;
import dev.weir.store.MemoryStore;
import dev.weir.store.Store;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class OrphansTest {
    enum Plan {
        FREE,
        PAID
    }

    enum MorePlans {
        TRIAL,
        PAID,
        FREE
    }

    enum OtherPlans {
        FREE,
        PRO
    }

    @AgentDefinition(name = "Seat")
    interface Seat {
        record Id(String team, String user, Plan plan) {}

        void work();
    }

    @AgentDefinition(name = "Seat")
    interface Widened {
        record Id(String team, String user, MorePlans plan) {}

        void work();
    }

    @AgentDefinition(name = "Seat")
    interface Renamed {
        record Id(String team, String user, OtherPlans plan) {}

        void work();
    }

    @AgentDefinition(name = "Seat")
    interface Swapped {
        record Id(String user, String team, Plan plan) {}

        void work();
    }

    @AgentDefinition(name = "Seat")
    interface Longer {
        record Id(String team, String user, Plan plan, Optional<String> region) {}

        void work();
    }

    @AgentDefinition(name = "Seat", ephemeral = true)
    interface Ephemeral {
        record Id(String team, String user, Plan plan) {}

        void work();
    }

    @AgentDefinition
    interface Chair {
        record Id(String team, String user, Plan plan) {}

        void work();
    }

    static final class Code implements Seat, Widened, Renamed, Swapped, Longer, Ephemeral, Chair {
        @Override
        public void work() {}
    }

    private final Store store = new MemoryStore();

    private static AgentType type(String environment, Class<?> definition) {
        return new AgentType("app", environment, AgentSchema.of(definition), Code.class);
    }

    private void create(String environment, Plan plan) {
        AgentId agent = new AgentId(type(environment, Seat.class), new Object[] {"team", "ann", plan});
        store.commit(
                new Batch().put(AgentRecord.key(agent.owner()).bytes(), AgentRecord.CODEC.encode(agent.toRecord(""))));
    }

    private long count(Class<?> before, Class<?> after) {
        return Orphans.find(store, "app/live", List.of(type("live", before)), List.of(type("live", after)))
                .count();
    }

    @Test
    void anAgentWithScheduledCallsCountsOnceWhetherItExistsOrNot() {
        try (World world = new World(1)) {
            Client existing = Scripted.Actor.answering(world, _ -> "");
            existing.call("answer");
            for (Client agent : List.of(existing, world.agent("later"))) {
                for (String key : List.of("one", "two")) {
                    Call call = new Call(
                            agent.id(), agent.method("answer"), Client.json("{}"), new Call.Once(key, null, true));
                    world.await(world.engine.schedule().add(call, world.platform.nowMillis() + 60_000));
                }
            }
            AgentType type = existing.id().type();
            String place = type.qualifiedName().replace("/Scripted", "");
            assertThat(Orphans.find(world.engine.store(), place, List.of(type), List.of())
                            .count())
                    .isEqualTo(2);
        }
    }

    @Test
    void onlyTheAgentsThatAChangeCutsOffCount() {
        create("live", Plan.FREE);
        create("live", Plan.PAID);
        create("live2", Plan.PAID);
        assertThat(count(Seat.class, Widened.class)).isZero();
        assertThat(count(Seat.class, Renamed.class)).isOne();
        for (Class<?> other : List.of(Swapped.class, Longer.class, Ephemeral.class, Chair.class)) {
            assertThat(count(Seat.class, other)).as(other.getName()).isEqualTo(2);
        }
        assertThat(count(Renamed.class, Chair.class)).isOne();
        assertThat(Orphans.find(store, "app/live", null, List.of()).count()).isEqualTo(2);
    }
}
