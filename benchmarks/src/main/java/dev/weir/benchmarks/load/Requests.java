package dev.weir.benchmarks.load;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.Arrays;

/** HTTP/1.1 requests as bytes. */
public final class Requests {
    private Requests() {}

    /** Returns the head of a request whose body is JSON of the given size. */
    public static byte[] json(String method, URI url, int bodyBytes) {
        String type = bodyBytes == 0 && method.equals("POST") ? "" : "Content-Type: application/json\r\n";
        return head(method, url, type + "Content-Length: " + bodyBytes + "\r\n");
    }

    /** Returns the head of a POST of JSON, as far as the value of its last header, {@code Content-Length}. */
    static byte[] postUpToLength(URI url) {
        byte[] head = head("POST", url, "Content-Type: application/json\r\nContent-Length: ");
        return Arrays.copyOf(head, head.length - "\r\n".length());
    }

    static byte[] callOnce(URI endpoint, String key) {
        return head("POST", endpoint, "Idempotency-Key: " + key + "\r\nContent-Length: 0\r\n");
    }

    static byte[] close(URI stream) {
        return head("POST", stream, "Stream-Closed: true\r\nContent-Length: 0\r\n");
    }

    static byte[] get(URI url) {
        return head("GET", url, "");
    }

    private static byte[] head(String method, URI url, String headers) {
        String target = url.getRawPath() + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery());
        return (method + " " + target + " HTTP/1.1\r\nHost: " + url.getAuthority() + "\r\n" + headers + "\r\n")
                .getBytes(US_ASCII);
    }

    static SocketChannel connect(URI url) throws IOException {
        return SocketChannel.open(new InetSocketAddress(url.getHost(), url.getPort()))
                .setOption(StandardSocketOptions.TCP_NODELAY, true);
    }

    /** The socket's buffer is nearly always empty and larger than a request, so this seldom spins. */
    static void send(SocketChannel channel, ByteBuffer request) throws IOException {
        while (request.hasRemaining()) {
            channel.write(request);
        }
    }
}
