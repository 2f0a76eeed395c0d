package dev.weir.tests.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.weir.server.access.TlsFiles;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientConnection;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpConnectOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.PemTrustOptions;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class Http2Test {
    private static final String SLOT = "/rooms/a/chat/invocations/s/streams/input";
    private static final int READERS = 600;
    private static final Buffer MEBIBYTE = Buffer.buffer(" ".repeat(1 << 20));

    private static TlsFiles ec;
    private static TlsFiles otherEc;
    private static TlsFiles rsa;

    private final Vertx vertx = Vertx.vertx();

    @TempDir
    Path folder;

    /** Vert.x closes a client that nothing refers to. */
    private HttpClientAgent client;

    private HttpClientConnection connection;

    private record Reader(HttpClientRequest request, Future<Buffer> events) {}

    @BeforeAll
    static void makeCertificates(@TempDir Path keys) throws Exception {
        ec = SelfSigned.create(keys, "ec", "EC");
        otherEc = SelfSigned.create(keys, "other", "EC");
        rsa = SelfSigned.create(keys, "rsa", "RSA");
    }

    @AfterEach
    void stop() {
        vertx.close().await();
    }

    @Test
    void oneTlsConnectionCarriesHundredsOfReadersThroughRefusals() throws Exception {
        try (RoomServer server = secured(ec)) {
            assertThat(server.weir().origin()).hasScheme("https");
            followThroughRefusals(server, trusting(ec).setUseAlpn(true));

            Buffer item = Buffer.buffer("[\"a\"]");
            assertThat(post(server.paddedJwt("bob", 64_000), item, false).statusCode())
                    .as("the token is read, and is not the owner's")
                    .isEqualTo(403);
            HttpClientResponse refused = post(server.paddedJwt("ada", 66_000), item, false);
            assertThat(refused.statusCode()).isEqualTo(431);
            assertThat(refused.getHeader("Content-Type")).isEqualTo("application/json");
        }
    }

    @Test
    void withoutTlsAClientThatOffersAnUpgradeIsServedInHttp1() throws Exception {
        try (RoomServer server = new RoomServer(folder);
                HttpClient upgrading = HttpClient.newHttpClient()) {
            String items = "[\"" + "x".repeat(100_000) + "\"]";
            HttpResponse<String> response = upgrading.send(
                    HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + SLOT))
                            .headers("Authorization", "Bearer " + server.jwt("ada"), "Content-Type", "application/json")
                            .POST(HttpRequest.BodyPublishers.ofString(items))
                            .build(),
                    HttpResponse.BodyHandlers.ofString());
            assertThat(response.version()).isEqualTo(HttpClient.Version.HTTP_1_1);
            assertThat(response.statusCode()).isEqualTo(204);
            assertThat(server.send("GET", SLOT, server.jwt("ada"), "").body()).isEqualTo(items);
        }
    }

    @Test
    void tlsAlsoServesHttp1WithAnRsaKey() throws Exception {
        try (RoomServer server = secured(rsa)) {
            connect(server, trusting(rsa));
            HttpClientResponse response = post(server.jwt("ada"), Buffer.buffer("[\"a\"]"), false);
            assertThat(response.version()).isEqualTo(HttpVersion.HTTP_1_1);
            assertThat(response.statusCode()).isEqualTo(204);
        }
    }

    @Test
    void badTlsFilesAreNamed() {
        assertUnusable(folder.resolve("gone.crt"), ec.key(), "gone.crt cannot be read");
        assertUnusable(ec.certificate(), folder.resolve("gone.key"), "gone.key cannot be read");
        assertUnusable(ec.key(), ec.certificate(), "ec.key is not one");
        assertUnusable(ec.certificate(), ec.certificate(), "ec.crt cannot be used");
        assertUnusable(ec.certificate(), rsa.key(), "rsa.key cannot be used");
        assertUnusable(ec.certificate(), otherEc.key(), "other.key does not belong");
    }

    private void assertUnusable(Path certificate, Path key, String says) {
        assertThatIOException()
                .isThrownBy(() -> new TlsFiles(certificate, key).load(vertx))
                .withMessageContaining(says);
    }

    private void followThroughRefusals(RoomServer server, HttpClientOptions options) throws Exception {
        connect(server, options.setProtocolVersion(HttpVersion.HTTP_2));
        String jwt = server.jwt("ada");
        HttpClientResponse first = post(jwt, Buffer.buffer("[\"first\"]"), false);
        assertThat(first.version()).isEqualTo(HttpVersion.HTTP_2);
        assertThat(first.statusCode()).isEqualTo(204);
        for (String path : List.of("/openapi.yaml", "/missing")) {
            Future<Buffer> content = connection
                    .request(new RequestOptions().setMethod(HttpMethod.HEAD).setURI(path))
                    .compose(request -> request.send().compose(HttpClientResponse::body));
            assertThat(content.await().length())
                    .as("the content of an answer to HEAD")
                    .isZero();
        }
        List<Reader> readers = new ArrayList<>();
        for (int i = 0; i < READERS; i++) {
            readers.add(follow(jwt));
        }

        Buffer large = MEBIBYTE.copy().appendBuffer(MEBIBYTE);
        assertThat(post(server.jwt("ada"), large, false).statusCode()).isEqualTo(413);
        assertThat(post("nonsense", large, false).statusCode()).isEqualTo(401);
        assertThat(postWithoutEnd(jwt)).isEqualTo(413);
        readers.subList(0, READERS / 2)
                .forEach(reader -> reader.request().cancel().await());

        assertThat(post(server.jwt("ada"), Buffer.buffer("[\"last\"]"), true).statusCode())
                .isEqualTo(204);
        for (Reader reader : readers.subList(READERS / 2, READERS)) {
            assertThat(reader.events().await().toString()).containsSubsequence("first", "last", "streamClosed");
        }
    }

    private RoomServer secured(TlsFiles files) throws Exception {
        return new RoomServer(
                folder,
                "--max-body-size",
                "1MiB",
                "--tls-cert",
                files.certificate().toString(),
                "--tls-key",
                files.key().toString());
    }

    private static HttpClientOptions trusting(TlsFiles files) {
        return new HttpClientOptions()
                .setSsl(true)
                .setTrustOptions(
                        new PemTrustOptions().addCertPath(files.certificate().toString()));
    }

    private void connect(RoomServer server, HttpClientOptions options) {
        client = vertx.createHttpClient(options);
        connection = client.connect(
                        new HttpConnectOptions().setHost("127.0.0.1").setPort(server.port()))
                .await();
    }

    private HttpClientRequest request(HttpMethod method, String target, String token) {
        return connection
                .request(new RequestOptions().setMethod(method).setURI(target))
                .await()
                .putHeader("Authorization", "Bearer " + token)
                .putHeader("Content-Type", "application/json");
    }

    private HttpClientResponse post(String token, Buffer body, boolean close) {
        return request(HttpMethod.POST, SLOT, token)
                .putHeader("Stream-Closed", "" + close)
                .send(body)
                .await();
    }

    /** Returns once the server has answered, so the reader is surely there. */
    private Reader follow(String token) {
        HttpClientRequest request = request(HttpMethod.GET, SLOT + "?offset=-1&live=sse", token);
        Future<Buffer> events = request.response().compose(HttpClientResponse::body);
        assertThat(request.send().await().statusCode()).isEqualTo(200);
        return new Reader(request, events);
    }

    /** Ignores the answer and goes on sending until the server cuts the stream off. */
    private int postWithoutEnd(String token) {
        HttpClientRequest request = request(HttpMethod.POST, SLOT, token).setChunked(true);
        Promise<Void> cutOff = Promise.promise();
        keepSending(request, cutOff);
        cutOff.future().await();
        return request.response().await().statusCode();
    }

    private static void keepSending(HttpClientRequest request, Promise<Void> cutOff) {
        request.write(MEBIBYTE).onComplete(_ -> keepSending(request, cutOff), _ -> cutOff.complete());
    }
}
