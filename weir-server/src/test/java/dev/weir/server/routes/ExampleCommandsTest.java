package dev.weir.server.routes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.ByteStream;
import dev.weir.api.DurableStreamPolicy;
import dev.weir.api.Endpoint;
import dev.weir.api.Header;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class ExampleCommandsTest {
    private static final String ORIGIN = "http://localhost:9006";

    public enum Size {
        SMALL,
        LARGE
    }

    public sealed interface Tree {
        record Leaf(double weight) implements Tree {}

        record Pair(Tree left, Tree right) implements Tree {}
    }

    public record Order(Instant at, Duration delay, char grade, Map<String, Long> counts, Tree tree) {}

    public record Large(int value) {
        public Large {
            if (value < 100) {
                throw new IllegalArgumentException("too small");
            }
        }
    }

    @AgentDefinition(mount = "/pipes/{name}")
    public interface Pipe {
        record Id(String name) {}

        @Endpoint(method = "GET", path = "/total")
        int total();

        @Endpoint(method = "POST", path = "/repeat?times={times}&gap={gap}")
        AgentStream<String> repeat(AgentStream<String> input, int times, Optional<String> gap);

        @Endpoint(method = "POST", path = "/count")
        long count(ByteStream input, String label);

        @Endpoint(method = "POST", path = "/ticks?n={n}")
        AgentStream<Integer> ticks(long n);

        @Endpoint(method = "POST", path = "/sealed")
        @DurableStreamPolicy(allowExternalWrites = false)
        void sealed(AgentStream<String> input);

        @Endpoint(method = "PUT", path = "/it's$HOME/{key}?size={size}&rush={rush}")
        void order(UUID key, Size size, boolean rush, @Header("X-`it's`-$HOME") String clerk, Order order, long count);

        @Endpoint(method = "POST", path = "/picky")
        void picky(Large number);
    }

    @AgentDefinition(mount = "/rooms/{number}")
    public interface Room {
        record Id(int number) {
            public Id {
                if (number < 100) {
                    throw new IllegalArgumentException("rooms start at 100");
                }
            }
        }

        @Endpoint(method = "POST", path = "/ring")
        void ring();
    }

    private final RouteTable table = Fixtures.table(Pipe.class, Room.class);

    private List<String> commands(String method) {
        return Fixtures.route(table, method).exampleCommands(ORIGIN);
    }

    @Test
    void aCallIsOneCommand() {
        assertThat(commands("total")).containsExactly("curl http://localhost:9006/pipes/demo/total");
    }

    @Test
    void anAppendCreatesTheSessionWhenTheUrlHoldsEveryArgument() {
        String streams = ORIGIN + "/pipes/demo/repeat/invocations/s1/streams/";

        assertThat(commands("repeat"))
                .containsExactly(
                        "curl -X POST '" + streams
                                + "input?times=2' -H 'Content-Type: application/json' -d '[\"hello\"]'",
                        "curl '" + streams + "%24result?offset=-1&live=long-poll'");
    }

    @Test
    void otherwiseTheSessionIsCreatedFirst() {
        String session = ORIGIN + "/pipes/demo/count/invocations/s1";

        assertThat(commands("count"))
                .containsExactly(
                        "curl -X PUT " + session + " -H 'Content-Type: application/json' -d '{\"label\":\"hello\"}'",
                        "curl -X POST " + session + "/streams/input -H 'Stream-Closed: true'"
                                + " -H 'Content-Type: application/octet-stream' -d hello",
                        "curl '" + session + "/streams/%24result?offset=-1&live=long-poll'");
        assertThat(commands("ticks"))
                .hasSize(2)
                .startsWith("curl -X PUT '" + ORIGIN + "/pipes/demo/ticks/invocations/s1?n=2'");
        assertThat(commands("sealed")).hasSize(2).noneMatch(command -> command.contains("POST"));
    }

    @Test
    void thereIsNoExampleWhenTheMadeUpValueIsRefused() {
        assertThat(commands("picky")).isEmpty();
        assertThat(commands("ring")).isEmpty();
    }

    @Test
    void whatAShellPassesToCurlIsARequestThatTheRouteAccepts() throws IOException, InterruptedException {
        String printWords = "curl() { printf '%s\\n' \"$@\"; }; ";
        Process shell =
                new ProcessBuilder("sh", "-c", printWords + commands("order").getFirst()).start();
        List<String> words =
                new String(shell.getInputStream().readAllBytes(), UTF_8).lines().toList();
        assertThat(shell.waitFor()).isZero();

        URI url = URI.create(words.get(2));
        Match match = (Match) table.resolve(words.get(1), url.getRawPath());
        Object[] arguments = match.route()
                .arguments(
                        match, new Fixtures.Request(url.getRawQuery(), List.of(words.get(4)), words.getLast()), null);
        assertThat(arguments)
                .containsExactly(
                        new UUID(0x4000, 0x8000000000000001L),
                        Size.SMALL,
                        true,
                        "demo",
                        new Order(
                                Instant.parse("2030-01-01T00:00:00Z"),
                                Duration.ofSeconds(1),
                                'a',
                                Map.of(),
                                new Tree.Leaf(2)),
                        2L);
    }
}
