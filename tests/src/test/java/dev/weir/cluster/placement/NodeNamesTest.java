package dev.weir.cluster.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.cluster.network.ClusterTls;
import dev.weir.cluster.network.Network;
import dev.weir.cluster.network.NetworkInternals;
import dev.weir.cluster.network.PeerPort;
import dev.weir.cluster.postgres.NodeAddress;
import dev.weir.server.access.TlsFiles;
import dev.weir.tests.access.SelfSigned;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A certificate that the authority vouches for counts only for the host that it names, which is 127.0.0.1. */
class NodeNamesTest {
    private static Vertx vertx;
    private static TlsFiles files;
    private static ClusterTls tls;

    @BeforeAll
    static void makeCertificate(@TempDir Path folder) throws Exception {
        vertx = Vertx.vertx();
        files = SelfSigned.create(folder, "node", "EC");
        tls = ClusterTls.load(files, files.certificate(), "127.0.0.1", vertx);
    }

    @AfterAll
    static void stop() {
        vertx.close().await();
    }

    @Test
    void aNodeDoesNotStartWithAnothersCertificate() {
        assertThatIOException()
                .isThrownBy(() -> ClusterTls.load(files, files.certificate(), "127.0.0.2", vertx))
                .withMessageContainingAll("does not name 127.0.0.2", "--cluster-advertise");
    }

    @Test
    void nothingIsBroughtToAPeerPortUnderAnotherName() throws Exception {
        Network network = new Network(vertx, "127.0.0.1", tls, "secret", Duration.ofSeconds(30));
        PeerPort port = new PeerPort(network, 0, CompletableFuture::completedFuture);
        port.serve(request -> request.response().end(), HttpServerRequest::toWebSocket);

        NetworkInternals.connectEveryWay(network, new NodeAddress("127.0.0.1", 0, port.port()))
                .forEach(CompletableFuture::join);
        assertThat(NetworkInternals.connectEveryWay(network, new NodeAddress("localhost", 0, port.port())))
                .allSatisfy(attempt -> assertThatThrownBy(attempt::join)
                        .hasStackTraceContaining("localhost")
                        .hasStackTraceContaining("SSLHandshakeException"));
    }

    @Test
    void bothEndsOfAClusterPortCheckTheName() throws SSLException {
        SSLSession accepted = shakeHands("127.0.0.1");
        assertThat(among("127.0.0.2", "127.0.0.1")
                        .verifyServerSession("", accepted)
                        .isEmpty())
                .isTrue();
        assertThat(among("127.0.0.2", "node.example")
                        .verifyServerSession("", accepted)
                        .get())
                .hasMessageContaining("no node of this cluster");
        assertThatThrownBy(() -> shakeHands("127.0.0.2")).isInstanceOf(SSLHandshakeException.class);
    }

    private static MutualTls among(String... hosts) {
        return new MutualTls(tls.context(), () -> List.of(hosts));
    }

    /** Returns the session of the end that was dialled. */
    private static SSLSession shakeHands(String dialled) throws SSLException {
        SSLEngine client = among().createClientSSLEngine(dialled, 1);
        SSLEngine server = among().createServerSSLEngine("127.0.0.1", 1);
        ByteBuffer toServer = ByteBuffer.allocate(1 << 16);
        ByteBuffer toClient = ByteBuffer.allocate(1 << 16);
        client.beginHandshake();
        server.beginHandshake();
        while (server.getHandshakeStatus() != HandshakeStatus.NOT_HANDSHAKING) {
            step(client, toClient, toServer);
            step(server, toServer, toClient);
        }
        return server.getSession();
    }

    private static void step(SSLEngine engine, ByteBuffer in, ByteBuffer out) throws SSLException {
        switch (engine.getHandshakeStatus()) {
            case NEED_TASK -> engine.getDelegatedTask().run();
            case NEED_WRAP -> engine.wrap(ByteBuffer.allocate(0), out);
            default -> {
                engine.unwrap(in.flip(), ByteBuffer.allocate(1 << 16));
                in.compact();
            }
        }
    }
}
