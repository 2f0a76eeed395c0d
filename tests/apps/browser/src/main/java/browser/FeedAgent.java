package browser;

import dev.weir.api.AgentStream;

public final class FeedAgent implements Feed {
    private int count;

    @Override
    public AgentStream<String> numbered(AgentStream<String> input) {
        return input.map(item -> ++count + " " + item);
    }
}
