package agents;

import dev.weir.api.AgentDefinition;
import dev.weir.api.Durable;
import dev.weir.api.Endpoint;
import java.util.List;
import java.util.stream.IntStream;

@AgentDefinition(mount = "/workers/{name}")
public interface Worker {
    int STEPS = 10;

    record Id(String name) {}

    /** Runs so many effects at once, and returns how many results came back in their place. */
    @Endpoint(method = "POST", path = "/all/{effects}")
    int all(int effects);

    /** Adds one in each of ten effects, one after another. */
    @Endpoint(method = "POST", path = "/steps/{from}")
    int steps(int from);

    final class Impl implements Worker {
        @Override
        public int steps(int from) {
            int value = from;
            for (int step = 0; step < STEPS; step++) {
                int before = value;
                value = Durable.run("step", int.class, _ -> before + 1);
            }
            return value;
        }

        @Override
        public int all(int effects) {
            List<Integer> results = Durable.all(IntStream.range(0, effects)
                    .mapToObj(i -> Durable.effect("part").start(Integer.class, _ -> i))
                    .toList());
            return (int)
                    IntStream.range(0, effects).filter(i -> results.get(i) == i).count();
        }
    }
}
