package dev.weir.server.http;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;

/** A chunked response that another thread writes. Each write waits until the socket has taken it. */
final class Download extends OutputStream {
    private final Exchange exchange;
    private final CompletableFuture<Boolean> over = new CompletableFuture<>();
    private volatile CompletableFuture<Boolean> taken = new CompletableFuture<>();

    /** Called on the event loop. */
    Download(Exchange exchange) {
        this.exchange = exchange;
        exchange.whenOver(() -> {
            over.complete(true);
            taken.complete(false);
        });
    }

    @Override
    public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        byte[] part = Arrays.copyOfRange(bytes, offset, offset + length);
        CompletableFuture<Boolean> written = new CompletableFuture<>();
        taken = written;
        exchange.later(() -> exchange.out().write(part, () -> written.complete(true)));
        if (over.isDone() || !written.join()) {
            throw new IOException("The client has gone");
        }
    }

    @Override
    public void close() {
        exchange.later(() -> exchange.end(200));
    }
}
