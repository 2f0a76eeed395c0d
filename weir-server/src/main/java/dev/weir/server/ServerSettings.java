package dev.weir.server;

import dev.weir.engine.core.Limits;
import dev.weir.server.http.HttpLimits;
import java.time.Duration;

/** How a server listens and what it allows. Not to be changed once the server has started. */
public final class ServerSettings {
    private final Limits limits = new Limits();
    private final HttpLimits httpLimits = new HttpLimits();
    private String host = "127.0.0.1";
    private int port = 9006;
    private int apiPort = 9881;
    private boolean plainStreams;

    public ServerSettings host(String value) {
        host = value;
        return this;
    }

    /** Sets the port of agents' endpoints; 0 picks a free one. */
    public ServerSettings port(int value) {
        port = value;
        return this;
    }

    /** Sets the port of the management API; 0 picks a free one. */
    public ServerSettings apiPort(int value) {
        apiPort = value;
        return this;
    }

    public ServerSettings longPollTimeout(Duration value) {
        httpLimits.longPollTimeout(value);
        return this;
    }

    public ServerSettings inputWaitTimeout(Duration value) {
        limits.inputWaitTimeout(value);
        return this;
    }

    public ServerSettings agentIdleTimeout(Duration value) {
        limits.agentIdleTimeout(value);
        return this;
    }

    public ServerSettings stallTimeout(Duration value) {
        httpLimits.stallTimeout(value);
        return this;
    }

    public ServerSettings bodyBytesMax(int value) {
        httpLimits.bodyBytesMax(value);
        return this;
    }

    public ServerSettings readersPerStreamMax(int value) {
        httpLimits.readersPerStreamMax(value);
        return this;
    }

    public ServerSettings readersMax(int value) {
        httpLimits.readersMax(value);
        return this;
    }

    public ServerSettings streamBytesMax(long value) {
        limits.streamBytesMax(value);
        return this;
    }

    public ServerSettings forksPerSourceMax(int value) {
        limits.forksPerSourceMax(value);
        return this;
    }

    public ServerSettings forksPerSecondMax(int value) {
        limits.forksPerSecondMax(value);
        return this;
    }

    public ServerSettings forkHistoryBytesMax(long value) {
        limits.forkHistoryBytesMax(value);
        return this;
    }

    /** Serves plain streams under {@code /v1/stream/}, to anybody who can reach the port. */
    public ServerSettings plainStreams(boolean value) {
        plainStreams = value;
        return this;
    }

    boolean plainStreams() {
        return plainStreams;
    }

    String host() {
        return host;
    }

    int port() {
        return port;
    }

    int apiPort() {
        return apiPort;
    }

    Limits limits() {
        return limits;
    }

    HttpLimits httpLimits() {
        return httpLimits;
    }
}
