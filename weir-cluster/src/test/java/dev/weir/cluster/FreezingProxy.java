package dev.weir.cluster;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Relays to a port on loopback. A frozen connection stays open and takes nothing more, as when a firewall has forgotten it.
 * Later connections work.
 */
public final class FreezingProxy implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket();
    private final Set<Socket> open = ConcurrentHashMap.newKeySet();
    private final Set<Socket> frozen = ConcurrentHashMap.newKeySet();
    private final AtomicLong bytesLeft = new AtomicLong(Long.MAX_VALUE);

    public FreezingProxy(int target) throws IOException {
        // So that a large write gets stuck, and does not vanish into the system's buffers.
        listener.setReceiveBufferSize(128 * 1024);
        listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        Thread.startVirtualThread(() -> accept(target));
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Returns a database's URL with this in between. */
    public String inFrontOf(String url) {
        return url.replaceFirst(":\\d+/", ":" + port() + "/");
    }

    public void freeze() {
        frozen.addAll(open);
    }

    /** Freezes once clients have sent so much more. */
    public void freezeAfter(long bytes) {
        bytesLeft.set(bytes);
    }

    private void accept(int target) {
        while (!listener.isClosed()) {
            try {
                Socket client = listener.accept();
                Thread.startVirtualThread(() -> relay(client, target));
            } catch (IOException _) {
                // It has been closed.
            }
        }
    }

    private void relay(Socket client, int target) {
        try {
            Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
            open.addAll(Set.of(client, server));
            Thread.startVirtualThread(() -> pump(server, client, new AtomicLong(Long.MAX_VALUE)));
            pump(client, server, bytesLeft);
        } catch (IOException _) {
            close(client);
        }
    }

    private void pump(Socket from, Socket to, AtomicLong left) {
        byte[] buffer = new byte[16 * 1024];
        try {
            to.setTcpNoDelay(true);
            for (int count = from.getInputStream().read(buffer);
                    count >= 0 && !frozen.contains(from);
                    count = from.getInputStream().read(buffer)) {
                to.getOutputStream().write(buffer, 0, count);
                if (left.addAndGet(-count) < 0) {
                    left.set(Long.MAX_VALUE);
                    freeze();
                }
            }
        } catch (IOException _) {
            // One side has gone.
        }
        if (!frozen.contains(from)) {
            close(from);
            close(to);
        }
    }

    private void close(Closeable socket) {
        open.removeIf(socket::equals);
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        close(listener);
        open.forEach(this::close);
    }
}
