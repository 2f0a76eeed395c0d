package dev.weir.engine;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Agents;
import dev.weir.api.Durable;
import java.time.Duration;
import java.util.Locale;

/** An agent that answers lines in capitals, in each of the ways that leave a copy. It keeps none of them in its fields. */
@AgentDefinition
interface Desk {
    record Id(String name) {}

    AgentStream<String> map(AgentStream<String> input);

    AgentStream<String> effect(AgentStream<String> input);

    AgentStream<String> stream(AgentStream<String> input);

    /** Has the desk {@code back} answer. */
    AgentStream<String> relay(AgentStream<String> input);

    /** Keeps the agent from a checkpoint. */
    AgentStream<String> sleep(int seconds);

    int count();

    class Clerk implements Desk {
        private int count;

        @Override
        public AgentStream<String> map(AgentStream<String> input) {
            return input.map(line -> line.toUpperCase(Locale.ROOT) + ++count);
        }

        @Override
        public AgentStream<String> effect(AgentStream<String> input) {
            return input.map(line ->
                    Durable.effect("ask").run(String.class, _ -> line.toUpperCase(Locale.ROOT)) + ++count);
        }

        @Override
        public AgentStream<String> stream(AgentStream<String> input) {
            return input.flatMap(line -> Durable.effect("ask").stream(
                            String.class, out -> out.emit(line.toUpperCase(Locale.ROOT)))
                    .map(answer -> answer + ++count));
        }

        @Override
        public AgentStream<String> relay(AgentStream<String> input) {
            return input.flatMap(line -> {
                count++;
                return Agents.get(Desk.class, new Id("back")).call().stream(AgentStream.of(line));
            });
        }

        @Override
        public AgentStream<String> sleep(int seconds) {
            return AgentStream.produce(_ -> Durable.sleep(Duration.ofSeconds(seconds)));
        }

        @Override
        public int count() {
            return count;
        }
    }

    /** Its state is large, so most of its checkpoints are provisional. */
    final class Hoarder extends Clerk {
        private String ballast = "";

        @Override
        public AgentStream<String> map(AgentStream<String> input) {
            ballast = ballast.isEmpty() ? "#".repeat(50_000) : ballast;
            return super.map(input);
        }
    }

    static Session opened(Client desk, String method, String id, String... batches) {
        Session session = desk.session(method, id);
        desk.world().await(session.ensure());
        for (String batch : batches) {
            session.append("input", batch);
            desk.world().settle();
        }
        return session;
    }
}
