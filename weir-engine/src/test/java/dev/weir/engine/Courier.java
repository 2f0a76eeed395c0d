package dev.weir.engine;

import dev.weir.api.AgentDefinition;
import dev.weir.api.Agents;
import dev.weir.api.Durable;
import dev.weir.engine.execution.AgentType;
import dev.weir.schema.agent.AgentSchema;
import java.time.Duration;

/** An ephemeral agent that is called by one agent and calls another. */
@AgentDefinition(ephemeral = true)
interface Courier {
    int pass(int amount);

    boolean linger();

    static AgentType type() {
        return new AgentType("app", "test", AgentSchema.of(Courier.class), Runner.class);
    }

    class Runner implements Courier {
        @Override
        public int pass(int amount) {
            Agents.get(Worker.class, new Worker.Id("w")).trigger(worker -> worker.add(amount));
            return amount;
        }

        @Override
        public boolean linger() {
            Durable.sleep(Duration.ofSeconds(1));
            return true;
        }
    }
}
