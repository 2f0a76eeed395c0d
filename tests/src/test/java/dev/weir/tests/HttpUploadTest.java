package dev.weir.tests;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.util.Locale;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Refused bodies, as a client sees them that writes to its socket before it reads. */
class HttpUploadTest {
    @RegisterExtension
    static final SharedServer server = SharedServer.bindings();

    private static final int OVERSIZE_MIB = 20;
    private static final String OVERSIZE_LENGTH = "Content-Length: " + (OVERSIZE_MIB << 20);
    private static final String CHUNKED = "Transfer-Encoding: chunked";

    private final String mill = "/mills/" + UUID.randomUUID();
    private final String audio = mill + "/audio/invocations/s/streams/input";

    private static final class Connection implements AutoCloseable {
        private final Socket socket;
        private final BufferedReader in;

        Connection() throws IOException {
            socket = new Socket(
                    server.weir().origin().getHost(), server.weir().origin().getPort());
            socket.setSoTimeout(120_000);
            in = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
        }

        void write(String text) throws IOException {
            socket.getOutputStream().write(text.getBytes(US_ASCII));
        }

        void post(String path, String contentType, String... headers) throws IOException {
            write("POST " + path + " HTTP/1.1\r\nHost: localhost\r\nContent-Type: " + contentType + "\r\n");
            write(String.join("\r\n", headers) + "\r\n\r\n");
        }

        void writeOversize(boolean chunked) throws IOException {
            String mebibyte = "x".repeat(1 << 20);
            for (int i = 0; i < OVERSIZE_MIB; i++) {
                write(chunked ? "100000\r\n" + mebibyte + "\r\n" : mebibyte);
            }
            write(chunked ? "0\r\n\r\n" : "");
        }

        /** Returns the status line and the body of the next response. */
        String response() throws IOException {
            StringBuilder text = new StringBuilder(in.readLine()).append('\n');
            int length = 0;
            for (String line = in.readLine(); !line.isEmpty(); line = in.readLine()) {
                if (line.toLowerCase(Locale.ROOT).startsWith("content-length: ")) {
                    length = Integer.parseInt(line.substring(line.indexOf(' ') + 1));
                }
            }
            for (int i = 0; i < length; i++) {
                text.append((char) in.read());
            }
            return text.toString();
        }

        boolean wasClosedByServer() throws IOException {
            return in.read() == -1;
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }

    private void expectTooLarge(Connection connection) throws IOException {
        assertThat(connection.response()).startsWith("HTTP/1.1 413").contains("REQUEST_PAYLOAD_TOO_LARGE");
        server.get(audio).expect(404);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theSenderSeesThe413AndCanUseItsConnectionAgain(boolean chunked) throws IOException {
        try (Connection connection = new Connection()) {
            connection.post(audio, "audio/wav", chunked ? CHUNKED : OVERSIZE_LENGTH);
            connection.writeOversize(chunked);
            expectTooLarge(connection);

            connection.post(audio, "audio/wav", "Content-Length: 2");
            connection.write("ok");
            assertThat(connection.response()).startsWith("HTTP/1.1 204");
        }
        assertThat(server.get(audio).text()).isEqualTo("ok");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSenderThatAskedToCloseSeesThe413First(boolean chunked) throws IOException {
        try (Connection connection = new Connection()) {
            connection.post(audio, "audio/wav", chunked ? CHUNKED : OVERSIZE_LENGTH, "Connection: close");
            connection.writeOversize(chunked);
            expectTooLarge(connection);
            assertThat(connection.wasClosedByServer()).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anOversizedBodyIsNotInvited(boolean sendsAnyway) throws IOException {
        try (Connection connection = new Connection()) {
            connection.post(audio, "audio/wav", OVERSIZE_LENGTH, "Expect: 100-continue");
            if (sendsAnyway) {
                connection.writeOversize(false);
            }
            expectTooLarge(connection);
        }
    }

    @Test
    void anInvitedBodyThatTurnsOutTooLargeGetsThe413() throws IOException {
        try (Connection connection = new Connection()) {
            connection.post(audio, "audio/wav", CHUNKED, "Expect: 100-continue");
            assertThat(connection.response()).startsWith("HTTP/1.1 100");
            connection.writeOversize(true);
            expectTooLarge(connection);
        }
    }

    @Test
    void anEndlessBodyIsCutOff() throws IOException {
        try (Connection connection = new Connection()) {
            connection.post(audio, "audio/wav", "Content-Length: " + (1L << 40));
            for (int i = 0; i < 3; i++) {
                connection.writeOversize(false);
            }
            assertThatIOException().isThrownBy(() -> {
                for (int i = 0; i < 10; i++) {
                    connection.writeOversize(false);
                }
            });
        }
    }

    @Test
    void theArgumentsOfACallHaveTheSameLimit() throws IOException {
        try (Connection connection = new Connection()) {
            connection.post("/desks/1/upload/add", "application/json", CHUNKED);
            connection.writeOversize(true);
            assertThat(connection.response()).startsWith("HTTP/1.1 413");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/mills/deep/rows/invocations/s/streams/input", "/desks/1/deep/add"})
    void deepNestingIsRefusedBeforeTheBodyIsComplete(String path) throws IOException {
        try (Connection connection = new Connection()) {
            connection.post(path, "application/json", "Content-Length: 1000000");
            connection.write("[".repeat(100));
            assertThat(connection.response()).startsWith("HTTP/1.1 400").contains("64");
        }
    }

    @Test
    void bracketsInTextAreNotNesting() {
        String input = mill + "/open/invocations/s/streams/input";
        server.append(input, "'\\'" + "[".repeat(100) + "'").expect(204);
        assertThat(server.get(input).array()).containsExactly("\"" + "[".repeat(100));
    }
}
