package dev.weir.client.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weir.protocol.session.SessionLimits;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.Socket;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/**
 * A connection that has become a WebSocket, through the JVM's default proxy and trust store.
 *
 * @param transport the socket beneath any TLS. Closing it never waits for a write
 */
record Upgrade(Socket transport, InputStream in, OutputStream out) {
    private static final int CONNECT_MILLIS = 10_000;
    private static final int HANDSHAKE_MILLIS = 20_000;
    private static final int ANSWER_BYTES_MAX = 64 * 1024;
    private static final Pattern STATUS = Pattern.compile("HTTP/1\\.[01] (\\d{3})");

    /** @throws ApiException if the server refuses the upgrade */
    static Upgrade open(Endpoint endpoint) throws IOException {
        URI url = endpoint.resolve(SessionLimits.PATH);
        String authorization = endpoint.authorization();
        boolean secure = url.getScheme().equalsIgnoreCase("https");
        int port = url.getPort() >= 0 ? url.getPort() : secure ? 443 : 80;
        ProxySelector proxies = ProxySelector.getDefault();
        Proxy proxy = proxies == null ? Proxy.NO_PROXY : proxies.select(url).get(0);
        Socket transport = new Socket(proxy);
        try {
            // The JDK's own setting, so that one property covers both transports.
            Integer receiveBytes = Integer.getInteger("jdk.httpclient.receiveBufferSize");
            if (receiveBytes != null && receiveBytes > 0) {
                transport.setReceiveBufferSize(receiveBytes);
            }
            // Before connecting, so that it also bounds the wait for a proxy's answer.
            transport.setSoTimeout(HANDSHAKE_MILLIS);
            transport.connect(
                    proxy.type() == Proxy.Type.DIRECT
                            ? new InetSocketAddress(url.getHost(), port)
                            : InetSocketAddress.createUnresolved(url.getHost(), port),
                    CONNECT_MILLIS);
            transport.setTcpNoDelay(true);

            Socket socket = secure ? secured(transport, url.getHost(), port) : transport;
            Upgrade upgrade = new Upgrade(transport, socket.getInputStream(), socket.getOutputStream());
            upgrade.shakeHands(url, endpoint, authorization);
            return upgrade;
        } catch (IOException e) {
            transport.close();
            throw e instanceof ApiException || e instanceof ProtocolException ? e : Http.failure(endpoint, e);
        } catch (GeneralSecurityException e) {
            transport.close();
            throw new IllegalStateException("The JVM's TLS settings cannot be used", e);
        }
    }

    private static Socket secured(Socket transport, String host, int port)
            throws IOException, GeneralSecurityException {
        SSLSocket socket = (SSLSocket) SSLContext.getDefault()
                .getSocketFactory()
                .createSocket(transport, host.replaceAll("[\\[\\]]", ""), port, true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        return socket;
    }

    private void shakeHands(URI url, Endpoint endpoint, String authorization)
            throws IOException, GeneralSecurityException {
        String key = Base64.getEncoder().encodeToString(FrameWriter.randomBytes(16));
        out.write(String.join(
                        "\r\n",
                        "GET " + URI.create(url.toASCIIString()).getRawPath() + " HTTP/1.1",
                        "Host: " + url.getRawAuthority(),
                        "Connection: Upgrade",
                        "Upgrade: websocket",
                        "Sec-WebSocket-Version: 13",
                        "Sec-WebSocket-Key: " + key,
                        "Sec-WebSocket-Protocol: " + SessionLimits.SUBPROTOCOL,
                        "Authorization: " + authorization,
                        "\r\n")
                .getBytes(US_ASCII));
        String head = readHead(endpoint);
        Matcher status = STATUS.matcher(head);
        if (!status.lookingAt()) {
            throw new ProtocolException(endpoint + " does not speak HTTP");
        }
        if (!status.group(1).equals("101")) {
            String length = header(head, "Content-Length");
            throw ApiException.of(
                    Integer.parseInt(status.group(1)),
                    in.readNBytes(length.matches("\\d{1,4}") ? Integer.parseInt(length) : 0));
        }
        byte[] proof = MessageDigest.getInstance("SHA-1")
                .digest((key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11").getBytes(US_ASCII));
        if (!header(head, "Sec-WebSocket-Accept").equals(Base64.getEncoder().encodeToString(proof))
                || !header(head, "Sec-WebSocket-Protocol").equals(SessionLimits.SUBPROTOCOL)) {
            throw new ProtocolException(endpoint + " does not speak " + SessionLimits.SUBPROTOCOL);
        }
    }

    /** Reads no further, since frames may follow at once. */
    private String readHead(Endpoint endpoint) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
            int next = in.read();
            if (next < 0) {
                throw new EOFException("it was closed before the answer");
            }
            if (head.append((char) next).length() > ANSWER_BYTES_MAX) {
                throw new ProtocolException(endpoint + " does not speak HTTP");
            }
        }
        return head.toString();
    }

    private static String header(String head, String name) {
        Matcher line = Pattern.compile("(?im)^" + name + ":(.*)").matcher(head);
        return line.find() ? line.group(1).strip() : "";
    }
}
