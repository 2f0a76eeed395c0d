package agents;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Durable;
import dev.weir.api.Endpoint;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;

/** Stands in for a language model. */
@AgentDefinition(mount = "/models/{name}")
public interface Model {
    record Id(String name) {}

    /** Emits the writer's {@link Tokens}, the first at {@code startMicros} since the epoch and then one in each period. */
    @Endpoint(method = "POST", path = "/answer/{writer}/{tokens}/{startMicros}/{periodMicros}")
    AgentStream<String> answer(int writer, int tokens, long startMicros, int periodMicros);

    final class Impl implements Model {
        @Override
        public AgentStream<String> answer(int writer, int tokens, long startMicros, int periodMicros) {
            return Durable.effect("answer").stream(String.class, out -> {
                long wait = startMicros - ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
                long due = System.nanoTime() + wait * 1000;
                for (int index = 0; index < tokens; index++, due += periodMicros * 1000L) {
                    TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
                    out.emit(Tokens.word(Tokens.pick(writer, index)));
                }
            });
        }
    }
}
