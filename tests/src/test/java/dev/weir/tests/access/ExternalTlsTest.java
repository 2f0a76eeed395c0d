package dev.weir.tests.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.weir.tests.Await;
import dev.weir.tests.Reply;
import dev.weir.tests.Weir;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An agent reads an external stream over TLS, with a configured token. */
class ExternalTlsTest {
    private static final String TOKEN = "tap-4f1c9e27b0";
    private static final String ITEM = "kept-in-the-journal";
    private static final String PASSWORD = "password";

    private final List<String> authorizations = new CopyOnWriteArrayList<>();

    @TempDir
    Path folder;

    @Test
    void theTokenGoesOnlyToATrustedServerAndIsStoredNowhere() throws Exception {
        HttpsServer trusted = serve("trusted");
        HttpsServer stranger = serve("stranger");
        try (Weir weir = new Weir(folder, Weir.app("external"))
                .javaOptions(
                        "-Djavax.net.ssl.trustStore=" + folder.resolve("trusted.p12"),
                        "-Djavax.net.ssl.trustStorePassword=" + PASSWORD)
                .start()) {
            read(weir, stranger).expect(500);
            Await.until(() -> weir.log().contains("TLS handshake failed"));
            assertThat(read(weir, trusted).expect(200).array()).containsExactly(ITEM);
            assertThat(authorizations).containsExactly("Bearer " + TOKEN);

            weir.kill();
            StringBuilder stored = new StringBuilder(weir.log());
            try (Stream<Path> files = Files.walk(folder.resolve("data"))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    stored.append(Files.readString(file, ISO_8859_1));
                }
            }
            assertThat(stored.indexOf(ITEM)).as("where the item is stored").isNotNegative();
            assertThat(stored.indexOf(TOKEN)).as("where the token is stored").isNegative();
        } finally {
            trusted.stop(0);
            stranger.stop(0);
        }
    }

    private static Reply read(Weir weir, HttpsServer server) {
        return weir.request("POST", "/taps/t/authorized")
                .json("{'url':'https://127.0.0.1:" + server.getAddress().getPort() + "/s'}")
                .send();
    }

    /** Starts a server with one closed stream, and a certificate of its own. */
    private HttpsServer serve(String name) throws Exception {
        SelfSigned.create(folder, name, "EC");
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(
                KeyStore.getInstance(folder.resolve(name + ".p12").toFile(), PASSWORD.toCharArray()),
                PASSWORD.toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.createContext("/s", exchange -> {
            authorizations.add(exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.getResponseHeaders().add("Content-Type", "application/json");
            exchange.getResponseHeaders().add("Stream-Next-Offset", "end");
            exchange.getResponseHeaders().add("Stream-Up-To-Date", "true");
            exchange.getResponseHeaders().add("Stream-Closed", "true");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(("[\"" + ITEM + "\"]").getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        return server;
    }
}
