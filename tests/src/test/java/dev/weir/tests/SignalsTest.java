package dev.weir.tests;

import static dev.weir.tests.Diaries.answers;
import static dev.weir.tests.Diaries.lines;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Metrics, logs and spans of a real server. */
class SignalsTest {
    private static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";
    private static final String PARENT = "00f067aa0ba902b7";

    @TempDir
    Path folder;

    private static double metric(Weir weir, String name) {
        return weir.api("GET", "/metrics")
                .send()
                .expect(200)
                .text()
                .lines()
                .filter(line -> line.startsWith(name + " ") || line.startsWith(name + "{"))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    @Test
    void metricsCountAndALineIsLoggedOnceWithItsAgentAndSession() {
        try (Weir weir = new Weir(folder, Diaries.APP, "--log-format", "json").start()) {
            Diaries.preventCheckpoints(weir, "ann");
            weir.append(lines("ann", "s"), "['!one','two']").expect(204);
            Await.items(weir, answers("ann", "s"), 2);
            weir.append(lines("ann", "s"), "[3]").expect(400);
            try (Events _ =
                    weir.request("GET", answers("ann", "s") + "?live=sse").events()) {
                Await.until(() -> metric(weir, "weir_readers") == 1);
            }
            assertThat(metric(weir, "weir_appended_items_total")).isGreaterThanOrEqualTo(4);
            assertThat(metric(weir, "weir_commit_seconds_count")).isPositive();
            assertThat(metric(weir, "weir_commit_batch_size_count")).isPositive();
            assertThat(metric(weir, "weir_refusals_total")).isOne();
            assertThat(metric(weir, "weir_replays_total")).isZero();
            assertThat(weir.api("GET", "/metrics").send().text()).doesNotContain("ann", "diaries");
            RestCall.request(weir, null, "GET", "/metrics").send().expect(401);

            weir.killAndRestart();
            weir.append(lines("ann", "s"), "'!three'").expect(204);
            Await.items(weir, answers("ann", "s"), 3);
            assertThat(metric(weir, "weir_replays_total")).isOne();
            assertThat(weir.log()).containsOnlyOnce("printed !one").containsOnlyOnce("printed !three");
            assertThat(weir.log()
                            .lines()
                            .filter(line -> line.contains("logged"))
                            .map(JsonObject::new))
                    .extracting(line ->
                            line.getString("message") + " " + line.getString("agent") + " " + line.getString("session"))
                    .containsExactly(
                            "logged !one diary/local/Diary(\"ann\") s", "logged !three diary/local/Diary(\"ann\") s");
        }
    }

    @Test
    void spansOfCallsAndEffectsContinueTheCallersTrace() throws IOException {
        List<String> exported = new CopyOnWriteArrayList<>();
        HttpServer collector = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        collector.createContext("/v1/traces", exchange -> {
            exported.add(new String(exchange.getRequestBody().readAllBytes(), ISO_8859_1));
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        collector.start();
        try (Weir weir = new Weir(folder, Diaries.APP)
                .launchedBy(
                        "env",
                        "OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:"
                                + collector.getAddress().getPort())
                .start()) {
            Diaries.preventCheckpoints(weir, "ann");
            for (String endpoint : List.of("seal", "peek?other=bo")) {
                weir.request("POST", "/diaries/ann/" + endpoint)
                        .header("traceparent", "00-" + TRACE + "-" + PARENT + "-01")
                        .send()
                        .expect(200);
            }
            weir.stop();
            weir.start();
            assertThat(Diaries.count(weir, "ann")).isEqualTo("0");
            weir.stop();
        } finally {
            collector.stop(0);
        }

        // Protobuf keeps ids and names as they are. The replay after the restart adds no span.
        String spans = String.join("", exported);
        assertThat(spans)
                .containsOnlyOnce("Diary.seal")
                .containsOnlyOnce("melt wax")
                .containsOnlyOnce("Diary.peek");
        assertThat(occurrences(spans, PARENT)).as("the caller's children").isEqualTo(2);
        assertThat(occurrences(spans, TRACE))
                .as("with the effect and the other agent's call")
                .isEqualTo(4);
    }

    private static int occurrences(String bytes, String hex) {
        return bytes.split(Pattern.quote(new String(HexFormat.of().parseHex(hex), ISO_8859_1)), -1).length - 1;
    }
}
