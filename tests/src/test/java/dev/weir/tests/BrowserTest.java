package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Headless Chromium against a real server. The scenarios and their assertions are in {@code tests/js/browser}. */
class BrowserTest {
    private static final Path FEEDS = Weir.app("browser");

    @TempDir
    Path folder;

    private Path chromium;

    @BeforeEach
    void findChromium() {
        chromium = NodeScript.program(
                System.getenv().getOrDefault("WEIR_CHROMIUM", "chromium"),
                "Install Chromium, or set WEIR_CHROMIUM to the full path of Chromium or Chrome.");
    }

    @Test
    void anEventSourceShowsEveryItemOnceThroughKillsAndStopsAtTheEnd() throws Exception {
        try (var weir = new Weir(folder, FEEDS).start();
                var browser = browse(weir, "resume.js")) {
            browser.when("kill 1", weir::kill);
            browser.when("restart 1", weir::start);
            browser.when("kill 2", weir::kill);
            browser.when("restart 2", weir::start);
            assertThat(browser.succeed()).contains("Showed 13 items once");
        }
    }

    @Test
    void aPageOfAnotherOriginFollowsTenStreamsOverHttp2() throws Exception {
        try (var weir = new Weir(folder, FEEDS, selfSignedTlsOptions()).start();
                var browser = browse(weir, "many-streams.js")) {
            assertThat(browser.succeed()).contains("Followed 10 streams");
        }
    }

    @Test
    void storedHtmlSvgAndJavaScriptDoNotRun() throws Exception {
        try (var weir = new Weir(folder, FEEDS, "--stream-cors=*").start();
                var browser = browse(weir, "stored-content.js")) {
            assertThat(browser.succeed()).contains("Nothing ran in 7 uses");
        }
    }

    private NodeScript browse(Weir weir, String scenario) throws Exception {
        return new NodeScript(folder, weir, "browser/" + scenario, chromium.toString());
    }

    private String[] selfSignedTlsOptions() throws Exception {
        Path file = folder.resolve("tls.p12");
        String password = "password";
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-alias",
                        "weir",
                        "-keyalg",
                        "RSA",
                        "-dname",
                        "CN=localhost",
                        "-keystore",
                        file.toString(),
                        "-storepass",
                        password)
                .redirectErrorStream(true)
                .start();
        String output = keytool.inputReader().readAllAsString();
        assertThat(keytool.waitFor()).as(output).isZero();
        KeyStore store = KeyStore.getInstance(file.toFile(), password.toCharArray());
        return new String[] {
            "--tls-cert="
                    + pem(
                            "cert.pem",
                            "CERTIFICATE",
                            store.getCertificate("weir").getEncoded()),
            "--tls-key="
                    + pem(
                            "key.pem",
                            "PRIVATE KEY",
                            store.getKey("weir", password.toCharArray()).getEncoded())
        };
    }

    private Path pem(String name, String label, byte[] der) throws Exception {
        return Files.writeString(
                folder.resolve(name),
                "-----BEGIN %s-----\n%s\n-----END %s-----\n"
                        .formatted(label, Base64.getMimeEncoder().encodeToString(der), label));
    }
}
