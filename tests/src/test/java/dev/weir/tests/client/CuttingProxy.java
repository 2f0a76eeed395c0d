package dev.weir.tests.client;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Passes connections on to a server, and cuts each after a random number of bytes, at any place in a message. */
public final class CuttingProxy implements AutoCloseable {
    final AtomicInteger cuts = new AtomicInteger();
    final AtomicInteger open = new AtomicInteger();

    private final AtomicInteger accepted = new AtomicInteger();
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final Supplier<URI> target;
    private final Random random;
    private final Set<Socket> clients = ConcurrentHashMap.newKeySet();
    private volatile long bytesMax = Long.MAX_VALUE;

    public CuttingProxy(Supplier<URI> target, long seed) throws IOException {
        this.target = target;
        this.random = new Random(seed);
        Thread.startVirtualThread(this::accept);
    }

    public URI origin() {
        return URI.create("http://127.0.0.1:" + listener.getLocalPort());
    }

    /** Returns how many connections it has accepted. */
    public int connections() {
        return accepted.get();
    }

    void cutWithin(long bytes) {
        bytesMax = bytes;
    }

    public void cutAll() throws IOException {
        for (Socket client : clients) {
            client.close();
        }
    }

    private void accept() {
        try {
            while (true) {
                Socket client = listener.accept();
                // Every third cut falls about where the first messages are.
                long most = bytesMax == Long.MAX_VALUE || random.nextInt(3) > 0 ? bytesMax : Math.min(bytesMax, 2500);
                AtomicLong left = new AtomicLong(most == Long.MAX_VALUE ? most : random.nextLong(most));
                boolean reset = random.nextBoolean();
                accepted.incrementAndGet();
                open.incrementAndGet();
                clients.add(client);
                Thread.startVirtualThread(() -> relay(client, left, reset));
            }
        } catch (IOException _) {
            // The proxy is closed.
        }
    }

    private void relay(Socket client, AtomicLong left, boolean reset) {
        URI uri = target.get();
        try (client;
                Socket server = new Socket(uri.getHost(), uri.getPort())) {
            Thread.startVirtualThread(() -> copy(server, client, left, reset));
            copy(client, server, left, reset);
        } catch (IOException _) {
            // The server is down.
        } finally {
            open.decrementAndGet();
            clients.remove(client);
            cuts.addAndGet(left.get() < 0 ? 1 : 0);
        }
    }

    private static void copy(Socket from, Socket to, AtomicLong left, boolean reset) {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            InputStream in = from.getInputStream();
            byte[] buffer = new byte[8192];
            for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
                long allowed = left.getAndAdd(-count);
                to.getOutputStream().write(buffer, 0, Math.clamp(allowed, 0, count));
                if (allowed < count) {
                    from.setSoLinger(reset, 0);
                    to.setSoLinger(reset, 0);
                    return;
                }
            }
        } catch (IOException _) {
            // The other direction has closed both.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
