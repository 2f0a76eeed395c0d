package agents;

import dev.weir.api.AgentDefinition;
import dev.weir.api.Durable;
import dev.weir.api.Endpoint;
import java.util.List;
import java.util.stream.IntStream;

@AgentDefinition(mount = "/workers/{name}")
public interface Worker {
    record Id(String name) {}

    /** Runs so many effects at once, and returns how many results came back in their place. */
    @Endpoint(method = "POST", path = "/all/{effects}")
    int all(int effects);

    final class Impl implements Worker {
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
