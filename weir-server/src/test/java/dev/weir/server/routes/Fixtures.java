package dev.weir.server.routes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.schema.agent.AgentSchema;
import java.net.URLDecoder;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the tests of routes share. */
final class Fixtures {
    private Fixtures() {}

    static RouteTable table(Class<?>... agents) {
        return RouteTable.of(Stream.of(agents).map(AgentSchema::of).toList());
    }

    static Route route(RouteTable table, String method) {
        return table.routes().stream()
                .filter(route -> route.method().name().equals(method))
                .findFirst()
                .orElseThrow();
    }

    static void assertRefused(ThrowingCallable request, int status, String code, String... says) {
        assertThatThrownBy(request).hasMessageContainingAll(says).isInstanceOfSatisfying(RequestException.class, e -> {
            assertThat(e.status()).isEqualTo(status);
            assertThat(e.code()).isEqualTo(code);
            assertThat(e.getStackTrace()).isEmpty();
        });
    }

    /** A request made of its raw query, its {@code Name: value} header lines and its body. */
    record Request(String rawQuery, List<String> headers, String text) implements RequestValues {
        @Override
        public List<String> query(String name) {
            return Stream.of(rawQuery.split("&"))
                    .map(pair -> pair.split("=", 2))
                    .filter(sides -> URLDecoder.decode(sides[0], UTF_8).equals(name))
                    .map(sides -> URLDecoder.decode(sides[1], UTF_8))
                    .toList();
        }

        @Override
        public List<String> header(String name) {
            return headers.stream()
                    .map(line -> line.split(": ", 2))
                    .filter(sides -> sides[0].equalsIgnoreCase(name))
                    .map(sides -> sides[1])
                    .toList();
        }

        @Override
        public byte[] body() {
            return text.getBytes(UTF_8);
        }
    }
}
