package dev.weir.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonArray;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One response has a stream's history up to its tail. */
class HttpHistoryTest {
    @RegisterExtension
    static final SharedServer server = SharedServer.bindings();

    private final String mill = "/mills/" + UUID.randomUUID();
    private final String input = mill + "/open/invocations/s/streams/input";

    private static List<String> items(int count) {
        return IntStream.range(0, count).mapToObj(i -> i + "é".repeat(500)).toList();
    }

    private static String json(List<String> items) {
        return new JsonArray(items).encode();
    }

    private static Reply accepting(String encoding, String url) {
        return server.request("GET", url)
                .header("Accept-Encoding", encoding)
                .send()
                .expect(200);
    }

    @Test
    void itemsComeWholeFromAnyOffsetWithTheHeadersOfTheTail() {
        List<String> later = new ArrayList<>(items(3000));
        later.add(1500, "x".repeat(3 << 20));
        String middle = server.append(input, "['first']").nextOffset();
        String tail = server.append(input, json(later)).nextOffset();

        Reply open = server.get(input + "?offset=" + middle).expect(200);
        assertThat(open.array()).isEqualTo(new JsonArray(later));
        assertThat(open.nextOffset()).isEqualTo(tail);
        assertThat(open.header("Stream-Up-To-Date")).isEqualTo("true");
        assertThat(open.closed()).isFalse();

        server.finish(input, "'last'");
        Reply closed = server.get(input).expect(200);
        assertThat(closed.array()).hasSize(later.size() + 2).startsWith("first").endsWith("last");
        assertThat(closed.closed()).isTrue();
        server.request("GET", input)
                .header("If-None-Match", closed.header("ETag"))
                .send()
                .expect(304);
    }

    @ParameterizedTest
    @ValueSource(ints = {20, 3000})
    void textIsCompressedForWhoeverAsks(int count) throws IOException {
        server.finish(input, json(items(count)));
        Reply reply = accepting("br, gzip;q=0.8", input);
        assertThat(reply.header("Content-Encoding")).isEqualTo("gzip");
        assertThat(reply.body().length).isLessThan(count * 100);
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(reply.body()))) {
            assertThat(new String(in.readAllBytes(), UTF_8)).isEqualTo(json(items(count)));
        }
        assertThat(reply.header("ETag")).isEqualTo("W/" + server.get(input).header("ETag"));
        Reply again = server.request("GET", input)
                .header("If-None-Match", reply.header("ETag"))
                .send()
                .expect(304);
        assertThat(again.header("ETag")).isEqualTo(reply.header("ETag"));
    }

    @ParameterizedTest
    @CsvSource({"gzip;q=0, 100, false", "br, 100, false", "gzip, 5, false", "gzip, 100, true"})
    void nothingIsCompressedUnaskedOrInVain(String encoding, int count, boolean random) {
        byte[] noise = new byte[900_000];
        new Random(1).nextBytes(noise);
        List<String> items = random ? List.of(Base64.getEncoder().encodeToString(noise)) : items(count);
        server.finish(input, json(items));
        Reply reply = accepting(encoding, input);
        assertThat(reply.header("Content-Encoding")).isNull();
        assertThat(reply.array()).isEqualTo(new JsonArray(items));
    }

    @Test
    void aSharedCacheMayKeepOnlyWhatHasEndedOnARouteThatSaysSo() {
        String cached = mill + "/cached/invocations/s/streams/input";
        server.append(cached, "'a'").expect(204);
        assertThat(server.get(cached).header("Cache-Control")).isEqualTo("no-store");
        server.finish(cached, "'b'");
        assertThat(server.get(cached).header("Cache-Control")).isEqualTo("public, max-age=60");
        assertThat(server.get(cached).header("Vary")).contains("Origin", "Accept-Encoding", "Prefer");
        assertThat(server.get(cached + "?offset=now").header("Cache-Control")).isEqualTo("no-store");

        String other = mill + "/open/invocations/other/streams/input";
        server.finish(other, "'a'");
        assertThat(server.get(other).header("Cache-Control")).isEqualTo("private, no-cache");
    }

    @Test
    void aHistoryThatIsDeletedWhileItIsSentDoesNotLookWhole() throws IOException {
        String plain = "/v1/stream/" + UUID.randomUUID();
        server.request("PUT", plain).json("[]").send().expect(201);
        for (int i = 0; i < 8; i++) {
            server.append(plain, json(items(4000))).expect(204);
        }
        try (Socket socket = get(server.weir(), plain)) {
            assertThat(headOf(socket)).contains("200").containsIgnoringCase("chunked");
            server.send("DELETE", plain).expect(204);
            byte[] rest = socket.getInputStream().readAllBytes();
            assertThat(rest.length).isLessThan(8 * 4000 * 1000);
            assertThat(new String(rest, rest.length - 8, 8, ISO_8859_1)).doesNotEndWith("\r\n0\r\n\r\n");
        }
    }

    @Test
    void inHttp10TheConnectionEndsWithALongHistory() throws IOException {
        server.finish(input, json(items(3000)));
        try (Socket socket = send(server.weir(), "GET " + input + " HTTP/1.0\r\nConnection: keep-alive")) {
            assertThat(headOf(socket)).contains("200");
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .isEqualTo(json(items(3000)));
        }
    }

    @Test
    void inHttp10LongTextHasItsLengthSoThatACutShows() throws IOException {
        String plain = "/v1/stream/" + UUID.randomUUID();
        server.request("PUT", plain)
                .body("text/plain", "word ".repeat(600_000).getBytes(UTF_8))
                .send()
                .expect(201);
        try (Socket socket = send(server.weir(), "GET " + plain + " HTTP/1.0\r\nAccept-Encoding: gzip")) {
            assertThat(headOf(socket))
                    .containsIgnoringCase("content-length: 3000000")
                    .doesNotContain("gzip");
        }
    }

    @Test
    void aHistoryWaitsAtALargeItemUntilThereIsMemoryForIt(@TempDir Path folder) throws IOException {
        try (Weir weir = new Weir(folder, Weir.SHOWCASE).javaOptions("-Xmx320m").start()) {
            String plain = "/v1/stream/scans";
            List<String> all = new ArrayList<>(items(1000));
            String small = weir.request("PUT", plain)
                    .json(json(all))
                    .send()
                    .expect(201)
                    .nextOffset();
            all.add("x".repeat(12_000_000));
            weir.request("POST", plain)
                    .json(json(all.subList(1000, 1001)))
                    .send()
                    .expect(204);
            List<Socket> stalled = new ArrayList<>();
            for (int i = 0; i < 4; i++) {
                stalled.add(get(weir, plain + "?offset=" + small));
                assertThat(headOf(stalled.getLast())).contains("200");
            }
            weir.request("GET", plain + "?offset=" + small).send().expect(503);

            try (Socket reader = send(weir, "GET " + plain + " HTTP/1.0")) {
                assertThat(headOf(reader)).contains("200");
                ByteArrayOutputStream body = new ByteArrayOutputStream();
                body.write(reader.getInputStream().readNBytes(400_000));
                weir.request("GET", plain + "?offset=" + small).send().expect(503);
                for (Socket socket : stalled) {
                    socket.close();
                }
                reader.getInputStream().transferTo(body);
                assertThat(body.toString(UTF_8).equals(json(all)))
                        .as("the history is whole")
                        .isTrue();
            }
        }
    }

    @Test
    void anSseReaderWhoseSocketFillsUpGetsEveryItem() throws IOException {
        String plain = "/v1/stream/" + UUID.randomUUID();
        server.request("PUT", plain).json("[]").send().expect(201);
        try (Socket socket = get(server.weir(), plain + "?offset=-1&live=sse")) {
            assertThat(headOf(socket)).contains("200");
            // Each is an event of its own, and together they are more than a socket holds.
            for (int i = 0; i < 400; i++) {
                server.append(plain, json(items(20))).expect(204);
            }
            server.finish(plain, "'last'");
            StringBuilder events = new StringBuilder();
            byte[] part = new byte[1 << 16];
            while (events.indexOf("\r\n0\r\n\r\n", Math.max(0, events.length() - 8)) < 0) {
                events.append(new String(part, 0, socket.getInputStream().read(part), ISO_8859_1));
            }
            assertThat(events.substring(events.length() - 1000)).contains("\"last\"", "\"streamClosed\":true");
            assertThat(events.length()).isGreaterThan(400 * 20 * 1000);
        }
    }

    @Test
    void historiesLargerThanTheHeapAreSentBesideReadersThatStall(@TempDir Path folder) throws IOException {
        try (Weir weir = new Weir(folder, Weir.SHOWCASE).javaOptions("-Xmx128m").start()) {
            String plain = "/v1/stream/film";
            weir.request("PUT", plain).body("video/mp4", new byte[0]).send().expect(201);
            CRC32C written = new CRC32C();
            byte[] block = new byte[1 << 20];
            for (int i = 0; i < 200; i++) {
                new Random(i).nextBytes(block);
                written.update(block);
                weir.request("POST", plain).body("video/mp4", block).send().expect(204);
            }
            List<Socket> readers = new ArrayList<>();
            try {
                for (int i = 0; i < 50; i++) {
                    readers.add(get(weir, plain));
                    assertThat(headOf(readers.getLast())).containsIgnoringCase("content-length: " + (200 << 20));
                }
                // The first has a full share of memory, and the last a lean one.
                for (Socket reader : Arrays.asList(readers.getLast(), readers.getFirst())) {
                    CRC32C read = new CRC32C();
                    for (int i = 0; i < 200; i++) {
                        read.update(reader.getInputStream().readNBytes(block.length));
                    }
                    assertThat(read.getValue()).isEqualTo(written.getValue());
                }
            } finally {
                for (Socket reader : readers) {
                    reader.close();
                }
            }
        }
    }

    private static Socket get(Weir weir, String path) throws IOException {
        return send(weir, "GET " + path + " HTTP/1.1");
    }

    private static Socket send(Weir weir, String start) throws IOException {
        Socket socket = new Socket();
        socket.setReceiveBufferSize(64 * 1024);
        socket.connect(
                new InetSocketAddress(weir.origin().getHost(), weir.origin().getPort()));
        socket.getOutputStream().write((start + "\r\nHost: localhost\r\n\r\n").getBytes(ISO_8859_1));
        return socket;
    }

    private static String headOf(Socket socket) throws IOException {
        StringBuilder head = new StringBuilder();
        while (!head.toString().endsWith("\r\n\r\n")) {
            int next = socket.getInputStream().read();
            assertThat(next).isNotNegative();
            head.append((char) next);
        }
        return head.toString();
    }
}
