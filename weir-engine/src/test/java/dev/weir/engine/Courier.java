package dev.weir.engine;

import dev.weir.api.AgentDefinition;
import dev.weir.api.Agents;
import dev.weir.engine.execution.AgentType;
import dev.weir.schema.agent.AgentSchema;

/** An ephemeral agent that is called by one agent and calls another. */
@AgentDefinition(ephemeral = true)
interface Courier {
    int pass(int amount);

    static AgentType type() {
        return new AgentType("app", "test", AgentSchema.of(Courier.class), Runner.class);
    }

    class Runner implements Courier {
        @Override
        public int pass(int amount) {
            Agents.get(Worker.class, new Worker.Id("w")).trigger(worker -> worker.add(amount));
            return amount;
        }
    }
}
