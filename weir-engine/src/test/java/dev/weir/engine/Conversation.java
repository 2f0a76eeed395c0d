package dev.weir.engine;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Durable;
import dev.weir.api.Effect;
import dev.weir.api.Retry;
import java.util.ArrayList;
import java.util.List;

/** An agent whose versions differ in their arithmetic and their output. */
@AgentDefinition
interface Conversation {
    record Id(String name) {}

    /** Each says the version, the agent's token, the total, and how many items the session has had. */
    AgentStream<String> talk(AgentStream<Integer> input);

    String add(int amount);

    List<Class<?>> VERSIONS = List.of(V1.class, V2.class, V3.class, V4.class);

    /** Dense crashes would use up the ten attempts that an effect has by default. */
    static Effect persistent(String name) {
        return Durable.effect(name).retry(Retry.attempts(1000));
    }

    class V1 implements Conversation {
        private final String token = Durable.randomUuid().toString().substring(0, 8);
        private final List<Integer> amounts = new ArrayList<>();
        private int sessions;
        private int total;

        int version() {
            return 1;
        }

        @Override
        public AgentStream<String> talk(AgentStream<Integer> input) {
            int session = ++sessions;
            return AgentStream.produce(out -> {
                out.emit(persistent("greet").run(String.class, _ -> "hello" + session));
                var _ = input.fold(0, (count, amount) -> {
                    out.emit(add(persistent("check").run(Integer.class, _ -> amount)) + ":" + session + ":"
                            + (count + 1));
                    return count + 1;
                });
            });
        }

        @Override
        public String add(int amount) {
            amounts.add(amount);
            total += amount * version();
            SimulatedPlatform.maybePreempt();
            return version() + ":" + token + ":" + amounts.size() + ":" + total;
        }
    }

    final class V2 extends V1 {
        @Override
        int version() {
            return 2;
        }
    }

    final class V3 extends V1 {
        @Override
        int version() {
            return 3;
        }
    }

    final class V4 extends V1 {
        @Override
        int version() {
            return 4;
        }
    }
}
