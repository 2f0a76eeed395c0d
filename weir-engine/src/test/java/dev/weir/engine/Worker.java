package dev.weir.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentRef;
import dev.weir.api.AgentStream;
import dev.weir.api.Agents;
import dev.weir.api.ByteStream;
import dev.weir.api.Durable;
import dev.weir.engine.execution.AgentType;
import dev.weir.schema.agent.AgentSchema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** An agent that other agents call. */
@AgentDefinition
interface Worker {
    record Id(String name) {}

    record Track(String title, ByteStream audio) {}

    int add(int amount);

    void log(String line);

    List<String> lines();

    void fail();

    String callBack();

    AgentStream<String> upper(AgentStream<String> input);

    /** Gives up its input well before it returns. */
    String firstOf(AgentStream<String> input);

    AgentStream<Integer> ticks();

    AgentStream<AgentStream<Integer>> manyTicks();

    /** Streams inside a list inside the arguments, and inside the items of the result. */
    AgentStream<Track> master(List<AgentStream<Track>> albums);

    static AgentRef<Worker> named(String name) {
        return Agents.get(Worker.class, new Id(name));
    }

    static AgentType type() {
        return new AgentType("app", "test", AgentSchema.of(Worker.class), Hand.class);
    }

    class Hand implements Worker {
        private final List<String> lines = new ArrayList<>();
        private int total;

        @Override
        public int add(int amount) {
            total += amount;
            return total;
        }

        @Override
        public void log(String line) {
            lines.add(line);
        }

        @Override
        public List<String> lines() {
            return lines;
        }

        @Override
        public void fail() {
            throw new IllegalStateException("on purpose");
        }

        @Override
        public String callBack() {
            return Agents.get(Scripted.class, new Scripted.Id("a"))
                    .call()
                    .notes()
                    .toString();
        }

        @Override
        public AgentStream<String> upper(AgentStream<String> input) {
            return input.map(text -> text.toUpperCase(Locale.ROOT));
        }

        @Override
        public String firstOf(AgentStream<String> input) {
            String first = input.limit(1).toList().getFirst();
            Durable.sleep(Duration.ofSeconds(1));
            return first;
        }

        @Override
        public AgentStream<Integer> ticks() {
            return AgentStream.produce(out -> {
                try {
                    for (int n = 0; ; n++) {
                        out.emit(n);
                        Durable.sleep(Duration.ofSeconds(1));
                    }
                } finally {
                    lines.add("stopped");
                }
            });
        }

        @Override
        public AgentStream<AgentStream<Integer>> manyTicks() {
            return AgentStream.of(ticks(), ticks(), ticks());
        }

        @Override
        public AgentStream<Track> master(List<AgentStream<Track>> albums) {
            return AgentStream.from(albums)
                    .flatMap(album -> album)
                    .map(track -> new Track(track.title() + "!", track.audio().mapBytes(Character::toUpperCase)));
        }
    }

    /** Sends tracks through {@link #master} and returns what comes back. */
    static List<String> masterTwoAlbums(Worker worker) {
        Function<String, Track> track =
                title -> new Track(title, ByteStream.ofBytes(title.repeat(2).getBytes(UTF_8)));
        return worker.master(List.of(
                        AgentStream.of("a", "b").map(track), AgentStream.of("c").map(track)))
                .map(mastered -> mastered.title() + new String(mastered.audio().toByteArray(), UTF_8))
                .toList();
    }
}
