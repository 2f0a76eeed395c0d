package dev.weir.tests;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StallTest {
    private static final String STREAM = "/v1/stream/big";
    private static final int STREAM_BYTES = 48 << 20;

    @TempDir
    Path folder;

    private static Socket send(Weir weir, String request) throws IOException {
        Socket socket = new Socket();
        socket.setReceiveBufferSize(1024);
        // Only so that a fault fails the test: a blocked read ignores the test's own timeout.
        socket.setSoTimeout(120_000);
        socket.connect(
                new InetSocketAddress(weir.origin().getHost(), weir.origin().getPort()));
        socket.getOutputStream().write(request.getBytes(US_ASCII));
        return socket;
    }

    /** Returns what the server sent before it closed the connection. */
    private static String untilClosed(Socket socket) throws IOException {
        ByteArrayOutputStream received = new ByteArrayOutputStream();
        try (socket) {
            socket.getInputStream().transferTo(received);
        } catch (SocketException _) {
            // A reset closes it too.
        }
        return received.toString(US_ASCII);
    }

    private static void fill(Weir weir) {
        weir.request("PUT", STREAM).send().expect(201);
        for (int size = 0; size < STREAM_BYTES; size += 4 << 20) {
            weir.request("POST", STREAM)
                    .body("application/octet-stream", new byte[4 << 20])
                    .send()
                    .expect(204);
        }
    }

    @Test
    void stalledClientsAreCutOffAndPatientOnesAreNot() throws IOException {
        String post =
                "POST /pipes/a/echo/invocations/s/streams/input HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n";
        try (Weir weir = new Weir(
                        folder,
                        Weir.SHOWCASE,
                        "--stall-timeout",
                        "2s",
                        "--max-readers-per-stream",
                        "1",
                        "--long-poll-timeout",
                        "10m")
                .start()) {
            fill(weir);
            weir.request("PUT", "/v1/stream/quiet").send().expect(201);
            weir.request("PUT", "/v1/stream/polled").send().expect(201);
            Events quiet =
                    weir.request("GET", "/v1/stream/quiet?live=sse&offset=now").events();
            CompletableFuture<Reply> poll = weir.request("GET", "/v1/stream/polled?live=long-poll&offset=-1")
                    .sendAsync();
            Socket silent = send(weir, "");
            Socket halfALine = send(weir, "GET /pipes");
            Socket halfAHead = send(weir, post);
            Socket halfABody = send(weir, post + "Content-Length: 100\r\n\r\n[\"a\",");
            Socket deaf = send(weir, "GET " + STREAM + "?live=sse&offset=-1 HTTP/1.1\r\nHost: localhost\r\n\r\n");
            assertThat(deaf.getInputStream().readNBytes(12)).asString().isEqualTo("HTTP/1.1 200");

            assertThat(List.of(untilClosed(silent), untilClosed(halfALine), untilClosed(halfAHead)))
                    .containsOnly("");
            assertThat(untilClosed(halfABody)).startsWith("HTTP/1.1 408");
            weir.get("/pipes/a/echo/invocations/s").expect(404);
            // The stream has room for one live reader, so this one gets in only when the deaf one is gone.
            Await.until(() -> weir.get(STREAM + "?live=long-poll&offset=-1").status() == 200);
            deaf.close();

            quiet.next("comment");
            // The server may be closing a pooled connection as idle just now, and a POST is not retried.
            HttpClient fresh = HttpClient.newHttpClient();
            weir.request("POST", "/v1/stream/quiet")
                    .through(fresh)
                    .body("application/octet-stream", new byte[] {1})
                    .send()
                    .expect(204);
            assertThat(quiet.next("data").data()).isEqualTo("AQ==");
            weir.request("POST", "/v1/stream/polled")
                    .through(fresh)
                    .closing()
                    .send()
                    .expect(204);
            assertThat(poll.join().expect(204).closed()).isTrue();
        }
    }

    @Test
    void aHeadOrABodyThatOnlyTricklesIsCutOffToo() throws IOException {
        try (Weir weir = new Weir(folder, Weir.SHOWCASE, "--stall-timeout", "1s").start()) {
            for (String start : List.of(
                    "GET / HTTP/1.1\r\nX-Slow: ",
                    "PUT /v1/stream/a HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999\r\n\r\n")) {
                AtomicInteger sent = new AtomicInteger();
                try (Socket socket = send(weir, start)) {
                    Await.until(() -> {
                        try {
                            socket.getOutputStream().write('x');
                            return sent.incrementAndGet() > 3000;
                        } catch (IOException _) {
                            return true;
                        }
                    });
                }
                assertThat(sent).as("bytes that %s got through", start).hasValueLessThan(3000);
            }
        }
    }

    /** Together they ask for 48 GiB, and the server has a quarter of a GiB in all. */
    @Test
    void aThousandReadersThatNeverReadFitInASmallHeapAndHoldNobodyUp() throws IOException {
        List<Socket> deaf = new ArrayList<>();
        try (Weir weir = new Weir(folder, Weir.SHOWCASE, "--stall-timeout", "10m")
                .javaOptions("-Xmx128m", "-XX:MaxDirectMemorySize=128m", "-XX:+ExitOnOutOfMemoryError")
                .start()) {
            fill(weir);
            for (int i = 0; i < 1000; i++) {
                String query = i % 4 == 0 ? "?offset=-1" : "?offset=-1&live=sse";
                deaf.add(send(weir, "GET " + STREAM + query + " HTTP/1.1\r\nHost: localhost\r\n\r\n"));
            }
            for (Socket socket : deaf) {
                assertThat(socket.getInputStream().readNBytes(12)).asString().isEqualTo("HTTP/1.1 200");
            }

            long read = 0;
            Reply page = null;
            while (page == null || page.header("Stream-Up-To-Date") == null) {
                page = weir.get(STREAM + "?offset=" + (page == null ? "-1" : page.nextOffset()))
                        .expect(200);
                read += page.body().length;
            }
            assertThat(read).isEqualTo(STREAM_BYTES);
            try (Events live =
                    weir.request("GET", STREAM + "?offset=now&live=sse").events()) {
                weir.request("POST", STREAM)
                        .body("application/octet-stream", new byte[] {1})
                        .send()
                        .expect(204);
                assertThat(live.next("data").data()).isEqualTo("AQ==");
            }
            assertThat(weir.log()).doesNotContain("Memory", "ERROR");
        } finally {
            for (Socket socket : deaf) {
                socket.close();
            }
        }
    }

    @Test
    void readersThatNeverReadOfOneLargeItemAreRefusedBeforeMemoryRunsOut() throws IOException {
        List<Socket> deaf = new ArrayList<>();
        try (Weir weir = new Weir(folder, Weir.SHOWCASE, "--stall-timeout", "10m")
                .javaOptions("-Xmx512m", "-XX:MaxDirectMemorySize=128m", "-XX:+ExitOnOutOfMemoryError")
                .start()) {
            String item = "\"" + "x".repeat(12 << 20) + "\"";
            weir.request("PUT", STREAM).json(item).send().expect(201);
            List<String> statuses = new ArrayList<>();
            for (int i = 0; i < 80; i++) {
                String query = i % 2 == 0 ? "?offset=-1" : "?offset=-1&live=sse";
                deaf.add(send(weir, "GET " + STREAM + query + " HTTP/1.1\r\nHost: localhost\r\n\r\n"));
                statuses.add(new String(deaf.getLast().getInputStream().readNBytes(12), US_ASCII));
            }
            assertThat(statuses).containsOnly("HTTP/1.1 200", "HTTP/1.1 503");
            for (Socket socket : deaf) {
                socket.close();
            }
            Await.until(() -> weir.get(STREAM).text().equals("[" + item + "]"));
            try (Events live =
                    weir.request("GET", STREAM + "?offset=-1&live=sse").events()) {
                assertThat(live.next("data").data()).hasSize(item.length() + 2);
            }
        }
    }

    @Test
    void aClientThatPipelinesRequestsAndReadsNoAnswersIsCutOff() throws IOException {
        byte[] requests =
                "GET /nope HTTP/1.1\r\nHost: localhost\r\n\r\n".repeat(1000).getBytes(US_ASCII);
        try (Weir weir = new Weir(folder, Weir.SHOWCASE, "--stall-timeout", "10m").start();
                Socket socket = send(weir, "")) {
            assertThatThrownBy(() -> {
                        for (int i = 0; i < 2000; i++) {
                            socket.getOutputStream().write(requests);
                        }
                    })
                    .isInstanceOf(SocketException.class);
            weir.get("/nope").expect(404);
        }
    }
}
