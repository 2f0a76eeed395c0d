package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfigurationTest {
    private static final String KEY = "sk-9f27c1d04be6";

    @TempDir
    Path folder;

    @Test
    void oldReadsReplayAndNewOnesSeeTheChange() {
        try (Weir weir = vault("FEE=5", "BANK_KEY=sesame").start()) {
            assertThat(call(weir, "charge")).isEqualTo("[5]");
            assertThat(call(weir, "key-length")).isEqualTo("6");
            assertThat(call(weir, "own-loader")).isEqualTo("true");
            assertThat(weir.log()).contains("Vault can have no checkpoint");
        }
        try (Weir weir = vault("FEE=7", "BANK_KEY=" + KEY).start()) {
            assertThat(call(weir, "charge")).isEqualTo("[5,7]");
            assertThat(call(weir, "key-length")).isEqualTo(Integer.toString(KEY.length()));
        }
    }

    @Test
    void aSecretReachesNoFileLogOrAnswer() throws IOException {
        try (Weir weir =
                vault("FEE=5", "BANK_KEY=" + KEY).options("--log-level=trace").start()) {
            assertThat(call(weir, "describe")).contains("Secret[bank.key]").doesNotContain(KEY);
            assertThat(weir.request("POST", "/vault/echo").send().expect(500).text())
                    .doesNotContain(KEY);
            Await.until(() -> weir.log().contains("result holds the value of a configured secret"));
            assertThat(weir.request("POST", "/vault/fail").send().expect(500).text())
                    .doesNotContain(KEY);
            weir.kill();

            // The store's log is not compressed, which the text around the secret shows.
            String stored = StoredBytes.in(folder.resolve("data"));
            assertThat(stored).contains("refused ", "fee.cents");
            assertThat(stored.contains(KEY)).as("the data folder holds the key").isFalse();

            weir.start();
            assertThat(call(weir, "charge")).isEqualTo("[5]");
            assertThat(weir.log()).doesNotContain(KEY);
        }
    }

    @Test
    void anUnsetVariableStopsTheStart() {
        try (Weir weir = vault("-u", "BANK_KEY", "FEE=5")) {
            assertThat(weir.failToStart())
                    .contains("weir.yaml:10: 'secretDefaults.local.bank.key' needs the environment variable BANK_KEY")
                    .doesNotContain("\tat ");
        }
    }

    private Weir vault(String... environment) {
        return new Weir(folder, Weir.app("vault")).launchedBy("env").launchedBy(environment);
    }

    private static String call(Weir weir, String method) {
        return weir.request("POST", "/vault/" + method).send().expect(200).text();
    }
}
