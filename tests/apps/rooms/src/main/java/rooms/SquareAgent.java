package rooms;

import dev.weir.api.AgentStream;

public final class SquareAgent implements Square {
    private int rings;

    @Override
    public AgentStream<String> echo(AgentStream<String> input) {
        return input;
    }

    @Override
    public int ring() {
        return ++rings;
    }
}
