package dev.weir.tests;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.protocol.session.SessionLimits;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server that may open fewer files than there are clients. */
class ConnectionLimitTest {
    private static final int FILES = 512;
    private static final String STREAM = "/v1/stream/s";

    private final List<Socket> sockets = new ArrayList<>();
    private Weir weir;

    @BeforeEach
    void start(@TempDir Path folder) {
        // No connection is closed for stalling, so only the limit can make room.
        weir = Weir.serving(folder, "--plain-streams", "--stall-timeout", "1h")
                .launchedBy("bash", "-c", "ulimit -n " + FILES + " && exec \"$@\"", "-")
                .start();
        weir.request("PUT", STREAM).json("[]").send().expect(201);
    }

    @AfterEach
    void stop() throws IOException {
        closeSockets();
        weir.close();
        assertThat(weir.log()).doesNotContain("Too many open files");
    }

    private void closeSockets() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    private Socket connect(URI origin) throws IOException {
        sockets.add(new Socket(origin.getHost(), origin.getPort()));
        return sockets.getLast();
    }

    /** Returns the status line. */
    private static String get(Socket socket, String target, String headers) throws IOException {
        socket.getOutputStream()
                .write(("GET " + target + " HTTP/1.1\r\nHost: localhost\r\n" + headers + "\r\n").getBytes(US_ASCII));
        return new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII)).readLine();
    }

    /** A new connection is closed if it is slow to ask, which on a loaded machine it may be. */
    private String getAfresh(URI origin, String target, String headers) {
        String[] status = {null};
        Await.until(() -> {
            try {
                status[0] = get(connect(origin), target, headers);
            } catch (IOException _) {
                return false;
            }
            return status[0] != null;
        });
        return status[0];
    }

    @Test
    void idleConnectionsKeepNobodyOut() throws IOException {
        Socket reader = connect(weir.origin());
        assertThat(get(reader, STREAM + "?offset=-1&live=sse", "")).contains("200");
        for (int i = 0; i < FILES; i++) {
            connect(i % 2 == 0 ? weir.origin() : weir.apiOrigin());
        }

        assertThat(getAfresh(weir.apiOrigin(), "/healthz", "")).contains("200");
        assertThat(getAfresh(weir.origin(), STREAM, "")).contains("200");
        weir.append(STREAM, "'kept'").expect(204);
        assertThat(new BufferedReader(new InputStreamReader(reader.getInputStream(), US_ASCII))
                        .lines()
                        .anyMatch(line -> line.contains("kept")))
                .isTrue();
    }

    @Test
    void readersAndWebSocketsBeyondTheLimitAreRefusedAndHealthAnswers() throws IOException {
        String upgrade = "Authorization: Bearer " + weir.token() + "\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
                + "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
                + "Sec-WebSocket-Protocol: " + SessionLimits.SUBPROTOCOL + "\r\n";
        assertThat(countUntilRefused(weir.apiOrigin(), SessionLimits.PATH, upgrade))
                .isBetween(FILES / 4, FILES * 3 / 4);
        assertThat(countUntilRefused(weir.origin(), STREAM + "?offset=-1&live=sse", ""))
                .isBetween(1, FILES / 8);

        assertThat(getAfresh(weir.apiOrigin(), "/healthz", "")).contains("200");
        assertThat(weir.get(STREAM).expect(503).text()).contains("UNAVAILABLE", "ulimit -n");
        closeSockets();
        Await.until(() -> weir.append(STREAM, "1").status() == 204);
    }

    private int countUntilRefused(URI origin, String target, String headers) {
        int served = 0;
        while (served < FILES && !getAfresh(origin, target, headers).contains("503")) {
            served++;
        }
        return served;
    }
}
