package dev.weir.cluster.postgres;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Gives the driver sockets whose writes time out, as its own timeout covers only reads. Aborting the connection would not
 * do: closing a TLS socket waits for the write that is stuck.
 */
public final class TimedSockets extends SocketFactory {
    private static final int STALL_SECONDS_MAX = 10;

    /** So that a slow connection is not taken for a silent one. */
    private static final int SLICE_BYTES = 64 * 1024;

    private static final ScheduledExecutorService TIMER = Executors.newSingleThreadScheduledExecutor(job -> {
        Thread thread = Thread.ofPlatform().name("weir: time writes").daemon().unstarted(job);
        thread.setContextClassLoader(TimedSockets.class.getClassLoader());
        return thread;
    });

    @Override
    public Socket createSocket() {
        TimedSocket socket = new TimedSocket();
        socket.checkLater();
        return socket;
    }

    @Override
    public Socket createSocket(String host, int port) {
        throw onlyUnconnected();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
        throw onlyUnconnected();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
        throw onlyUnconnected();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
        throw onlyUnconnected();
    }

    private static UnsupportedOperationException onlyUnconnected() {
        return new UnsupportedOperationException("The driver connects its sockets itself");
    }

    private static final class TimedSocket extends Socket {
        /** The slice that is being written, if any. */
        private volatile @Nullable Object writing;

        private volatile boolean timedOut;

        // Confined to the timer. Counting checks keeps a pause of the whole process from passing for a stall.
        private @Nullable Object lastSeen;
        private int stalledSeconds;

        void checkLater() {
            var _ = TIMER.schedule(this::check, 1, TimeUnit.SECONDS);
        }

        @SuppressWarnings("ReferenceEquality")
        private void check() {
            Object now = writing;
            stalledSeconds = now != null && now == lastSeen ? stalledSeconds + 1 : 0;
            lastSeen = now;
            try {
                int readSeconds = getSoTimeout() / 1000;
                if (stalledSeconds
                        < (readSeconds == 0 ? STALL_SECONDS_MAX : Math.min(readSeconds, STALL_SECONDS_MAX))) {
                    checkLater();
                } else {
                    timedOut = true;
                    close();
                }
            } catch (IOException _) {
                // It is closed, and needs no more checks.
            }
        }

        @Override
        public OutputStream getOutputStream() throws IOException {
            return new FilterOutputStream(super.getOutputStream()) {
                @Override
                public void write(int value) throws IOException {
                    write(new byte[] {(byte) value}, 0, 1);
                }

                @Override
                public void write(byte[] bytes, int from, int length) throws IOException {
                    try {
                        for (int done = 0; done < length; done += SLICE_BYTES) {
                            writing = new Object();
                            out.write(bytes, from + done, Math.min(SLICE_BYTES, length - done));
                        }
                    } catch (IOException e) {
                        throw timedOut ? new SocketTimeoutException("Write timed out") : e;
                    } finally {
                        writing = null;
                    }
                }
            };
        }
    }
}
