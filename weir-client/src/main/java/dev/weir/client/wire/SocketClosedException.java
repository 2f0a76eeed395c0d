package dev.weir.client.wire;

import java.io.IOException;

/** The server closed a WebSocket, or the connection ended without a word, which has the code 1006. */
public final class SocketClosedException extends IOException {
    private final int code;

    SocketClosedException(int code) {
        this(code, "");
    }

    SocketClosedException(int code, String reason) {
        super((code == 1006 ? "The connection was lost" : "The server closed the connection with code " + code)
                + (reason.isEmpty() ? "" : ": " + reason.replaceAll("\\p{C}", " ")));
        this.code = code;
    }

    public int code() {
        return code;
    }
}
