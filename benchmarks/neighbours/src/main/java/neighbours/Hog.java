package neighbours;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Agents;
import dev.weir.api.Endpoint;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The bad neighbours. */
@AgentDefinition(mount = "/hogs/{name}")
public interface Hog {
    record Id(String name) {}

    @Endpoint(method = "POST", path = "/spin")
    long spin();

    @Endpoint(method = "POST", path = "/leak")
    long leak();

    @Endpoint(method = "POST", path = "/flood")
    AgentStream<Integer> flood();

    /** Has the counter of the same name incremented so many times, all at one moment. */
    @Endpoint(method = "POST", path = "/storm/{calls}/{atMillis}")
    void storm(int calls, long atMillis);

    final class Impl implements Hog {
        private final Id id;
        private final List<byte[]> kept = new ArrayList<>();

        public Impl(Id id) {
            this.id = id;
        }

        @Override
        public long spin() {
            long odd = 1;
            while (odd != 0) {
                odd += 2;
            }
            return odd;
        }

        @Override
        public long leak() {
            while (true) {
                kept.add(new byte[16_384]);
            }
        }

        @Override
        public AgentStream<Integer> flood() {
            Iterable<Integer> endless = () -> Stream.generate(() -> 1).iterator();
            return AgentStream.from(endless);
        }

        @Override
        public void storm(int calls, long atMillis) {
            for (int i = 0; i < calls; i++) {
                Agents.get(Counter.class, new Counter.Id(id.name()))
                        .schedule(Instant.ofEpochMilli(atMillis), Counter::increment);
            }
        }
    }
}
