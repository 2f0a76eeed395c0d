package runaways;

import dev.weir.api.AgentStream;
import dev.weir.api.Agents;
import dev.weir.api.Durable;
import java.time.Duration;
import java.time.Instant;

public final class TameAgent implements Tame {
    private final String name;
    private int count;
    private String kept = "";

    public TameAgent(Id id) {
        name = id.name();
    }

    @Override
    public int count() {
        return ++count;
    }

    @Override
    public int keep(String text) {
        kept = text;
        return kept.length();
    }

    @Override
    public AgentStream<String> echo(AgentStream<String> input) {
        return AgentStream.produce(out -> {
            for (String item : input) {
                out.emit(item);
            }
        });
    }

    @Override
    public void plan(int count) {
        Instant due = Durable.now().plusSeconds(3);
        String planner = name;
        for (int job = 0; job < count; job++) {
            Agents.get(Tame.class, new Id(name + job)).schedule(due, other -> other.work(planner));
        }
    }

    @Override
    public void sleep(String text) {
        Durable.sleep(Duration.ofHours(1));
    }

    @Override
    public void work(String planner) {
        kept = planner.repeat(10_000);
    }
}
