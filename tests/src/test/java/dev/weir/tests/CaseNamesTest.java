package dev.weir.tests;

import static dev.weir.tests.RestCall.fields;
import static dev.weir.tests.RestCall.tagged;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cluster.LocalPostgres;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Agents whose ids hold an enum, while its constants move. Format 1 wrote the backup, with the order EUR, USD, YEN: USD has
 * 501 cents, one of them from the teller, and a phantom with 7. EUR has an open session with 1 and 2, forked after the 1.
 * YEN has only a scheduled call, and a quote for USD has finished.
 */
class CaseNamesTest {
    private static final Path BACKUP =
            Path.of("fixtures", "wallets-format-1.weir").toAbsolutePath();
    private static final String PHANTOM = "00000000-0000-4000-8000-000000000001";
    private static final String QUOTE = "cc8b0919-97f3-409f-8825-0a49309b5de5";
    private static final String SESSION = "/wallets/EUR/fill/invocations/open/streams/";

    @TempDir
    Path folder;

    private List<String> order;

    /** Returns a copy of the application with other constants. */
    private Path reorder(String... constants) throws IOException {
        order = List.of(constants);
        Path copy = folder.resolve(String.join("-", order));
        run(
                Weir.serving(folder),
                "cp -r '%s' '%2$s' && echo 'package wallets; public enum Currency { %3$s }' > '%2$s/src/main/java/wallets/Currency.java'"
                        .formatted(Weir.app("wallets"), copy, String.join(", ", order)));
        return copy;
    }

    private String run(Weir weir, String script) throws IOException {
        try (Shell shell = new Shell(folder, weir)) {
            return shell.run(script).expect(0).out();
        }
    }

    private String deploy(Weir weir, String... constants) throws IOException {
        return run(weir, "./weir deploy --yes '" + reorder(constants) + "' 2>&1");
    }

    private static String add(Weir weir, String currency, int cents) {
        return weir.request("POST", "/wallets/" + currency + "/add")
                .json("{'cents':" + cents + "}")
                .send()
                .expect(200)
                .text();
    }

    private static String pay(Weir weir, String currency) {
        return weir.request("POST", "/teller/pay/" + currency)
                .send()
                .expect(200)
                .text();
    }

    private RestCall rest(Weir weir, String type, String currency) {
        return RestCall.quote(weir)
                .with("appName", "wallets")
                .with("agentTypeName", type)
                .with("parameters", fields(tagged("enum", JsonObject.of("case", order.indexOf(currency)))));
    }

    private RestCall later(Weir weir, String currency, int cents) {
        return rest(weir, "Wallet", currency)
                .method("add", tagged("s32", cents))
                .key("later")
                .at(Instant.parse("2200-01-01T00:00:00Z"));
    }

    @Test
    void newAgentsKeepTheirConstants() throws IOException {
        try (Weir weir = Weir.serving(folder).start()) {
            deploy(weir, "EUR", "USD");
            add(weir, "USD", 500);
            assertThat(pay(weir, "USD")).isEqualTo("\"1 501\"");

            assertThat(deploy(weir, "EUR", "GBP", "USD", "v1")).contains("breaks only REST and WebSocket clients");
            weir.killAndRestart();
            assertThat(add(weir, "GBP", 3)).isEqualTo("3");
            assertThat(pay(weir, "USD")).isEqualTo("\"2 502\"");
            add(weir, "v1", 0);
            assertThat(run(weir, "./weir agent get 'wallets/local/Wallet(v1)'")).contains("Wallet(\"v1\")");

            JsonObject scheduled = later(weir, "USD", 1).answer();
            assertThat(scheduled.getJsonObject("agentId").getString("agentId")).isEqualTo("Wallet(v2)");
            assertThat(RestCall.cancel(weir, weir.token(), scheduled)
                            .expect(200)
                            .text())
                    .contains("true");
        }
    }

    @Test
    void agentsOfFormat1AreFoundAfterLaterDeploys() throws IOException {
        try (LocalPostgres postgres = new LocalPostgres(Ports.reserve())) {
            String url = postgres.newDatabase();
            run(Weir.serving(folder), "./weir restore '" + BACKUP + "' --store " + url);
            try (Weir weir = Weir.onStore(folder, url).start()) {
                deploy(weir, "YEN", "GBP", "USD", "EUR");
                run(weir, "./weir release");
                assertAllIsFound(weir);

                deploy(weir, "USD", "CHF", "EUR", "YEN", "GBP");
                weir.stop();
                weir.start();
                assertThat(List.of(add(weir, "USD", 0), add(weir, "GBP", 0), add(weir, "CHF", 0)))
                        .containsExactly("502", "3", "0");
                assertThat(rest(weir, "Quote", "USD").method("draw").key("once").result())
                        .isEqualTo(QUOTE);
                assertThat(rest(weir, "Quote", "CHF").method("draw").key("once").result())
                        .isNotEqualTo(QUOTE);

                run(weir, "./weir agent delete --yes 'wallets/local/Wallet(USD)'");
                assertThat(add(weir, "USD", 4)).isEqualTo("4");
            }
        }
    }

    @Test
    void agentsOfFormat1AreFoundByCodeThatHasMovedTheirConstantsAlready() throws IOException {
        run(Weir.serving(folder), "./weir restore '" + BACKUP + "' --data data && ./weir release --data data");
        try (Weir weir = new Weir(folder, reorder("YEN", "GBP", "USD", "EUR")).start()) {
            assertAllIsFound(weir);
            assertThat(rest(weir, "Quote", "GBP").method("draw").key("other").result())
                    .isNotEqualTo(QUOTE);

            weir.application(reorder("USD", "CHF", "EUR", "YEN", "GBP")).killAndRestart();
            assertThat(List.of(add(weir, "USD", 0), add(weir, "GBP", 0), add(weir, "CHF", 0)))
                    .containsExactly("502", "3", "0");
            assertThat(pay(weir, "USD")).isEqualTo("\"3 503\"");
        }
    }

    private void assertAllIsFound(Weir weir) throws IOException {
        assertThat(add(weir, "GBP", 3)).isEqualTo("3");
        assertThat(pay(weir, "USD")).isEqualTo("\"2 502\"");
        assertThat(rest(weir, "Wallet", "USD")
                        .with("phantomId", PHANTOM)
                        .method("add", tagged("s32", 0))
                        .result())
                .isEqualTo(7);

        weir.append(SESSION + "input", "10").expect(204);
        assertThat(Await.items(weir, SESSION + "$result", 3)).containsExactly(1, 3, 13);
        weir.append(Diaries.inFork(SESSION, "draft") + "input", "20").expect(204);
        assertThat(Await.items(weir, Diaries.inFork(SESSION, "draft") + "$result", 2))
                .containsExactly(1, 21);

        // Only the call that is scheduled already can make other arguments a conflict.
        later(weir, "YEN", 8).send().expect(409);
        assertThat(RestCall.cancel(weir, weir.token(), later(weir, "YEN", 7).answer())
                        .text())
                .contains("true");

        assertThat(run(weir, "./weir agent list"))
                .contains("Wallet(\"USD\") ", "Wallet(\"GBP\") ", "Wallet(\"EUR\") fork draft")
                .doesNotContain("Wallet(v");
        for (String typed : List.of("Wallet(USD)", "Wallet(\"USD\")", "Wallet(v2)")) {
            assertThat(run(weir, "./weir agent get 'wallets/local/" + typed + "'"))
                    .contains("Wallet(\"USD\")");
        }
        assertThat(run(weir, "./weir agent get 'wallets/local/Wallet(\"EUR\") fork draft of session open'"))
                .contains("fork draft");
    }
}
