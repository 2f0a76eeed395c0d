package dev.weir.engine;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;

/** An agent with one method for each usual shape of a streaming method. */
@AgentDefinition(name = "Room")
interface Room {
    record Id(String name) {}

    record Two(AgentStream<String> first, AgentStream<String> second) {}

    int add(int amount);

    int remember(String text);

    AgentStream<String> plain(AgentStream<Integer> input);

    AgentStream<String> slow(AgentStream<Integer> input);

    AgentStream<String> greeting(AgentStream<Integer> input);

    AgentStream<String> folding(AgentStream<Integer> input);

    AgentStream<String> sharing(AgentStream<Integer> input);

    AgentStream<String> layered(AgentStream<Integer> input);

    AgentStream<String> tokens(AgentStream<Integer> input);

    AgentStream<String> racing(AgentStream<Integer> input);

    AgentStream<String> pairwise(AgentStream<Integer> input);

    AgentStream<String> aliasing(AgentStream<Integer> input);

    AgentStream<String> widening(AgentStream<Integer> input);

    AgentStream<String> broadcast(AgentStream<Integer> input);

    Two split(AgentStream<Integer> input);

    Two tickets(AgentStream<Integer> input, AgentStream<Integer> other);

    record Three(AgentStream<String> first, AgentStream<String> second, AgentStream<String> third) {}

    Three triage(AgentStream<Integer> input);

    Two staggered(AgentStream<Integer> input);

    Two prepared(AgentStream<Integer> input);
}
