package console;

import dev.weir.api.AgentStream;
import dev.weir.api.ReplaySafe;

public final class FickleAgent implements Fickle {
    @Override
    @ReplaySafe(reason = "It is meant to differ on replay")
    public AgentStream<Integer> echo(AgentStream<Integer> input) {
        return AgentStream.produce(out -> {
            // The variable prevents a checkpoint, so every start replays the call.
            int sum = 0;
            for (int number : input) {
                sum += number;
                out.emit(sum);
                if (Boolean.getBoolean("fickle.twice")) {
                    out.emit(sum);
                }
            }
        });
    }

    @Override
    public int ping() {
        return 1;
    }
}
