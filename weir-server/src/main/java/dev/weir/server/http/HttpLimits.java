package dev.weir.server.http;

import dev.weir.server.routes.StreamPolicy;
import dev.weir.store.Descriptors;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** A node's limits on HTTP clients. They are set before the server starts and not changed afterwards. */
public final class HttpLimits {
    private static final Duration KEEP_ALIVE_MAX = Duration.ofSeconds(15);

    private Duration longPollTimeout = Duration.ofSeconds(30);
    private Duration stallTimeout = Duration.ofSeconds(60);
    private int bodyBytesMax = 16 << 20;
    private int readersPerStreamMax = 10_000;
    private int readersMax = (int) Math.min(50_000, Runtime.getRuntime().maxMemory() / (32 * 1024));

    public void longPollTimeout(Duration value) {
        longPollTimeout = value;
    }

    Duration longPollTimeout() {
        return longPollTimeout;
    }

    /** Sets how long a client may take over a request's head, or go without sending or receiving what is due. */
    public void stallTimeout(Duration value) {
        stallTimeout = value;
    }

    public Duration stallTimeout() {
        return stallTimeout;
    }

    /** How often a quiet SSE response gets a comment. */
    Duration keepAlive() {
        return Collections.min(List.of(KEEP_ALIVE_MAX, stallTimeout.dividedBy(4)));
    }

    public void bodyBytesMax(int value) {
        bodyBytesMax = value;
    }

    public int bodyBytesMax() {
        return bodyBytesMax;
    }

    int bodyBytesMax(StreamPolicy policy) {
        return Math.min(bodyBytesMax, policy.bodyBytesMax());
    }

    public void readersPerStreamMax(int value) {
        readersPerStreamMax = value;
    }

    int readersPerStreamMax(StreamPolicy policy) {
        return Math.min(readersPerStreamMax, policy.readersMax());
    }

    /** Sets how many live readers the node has at most. */
    public void readersMax(int value) {
        readersMax = value;
    }

    /** Idle connections take heap too, but that is no reason to refuse the readers that are allowed. */
    public int connectionsMax() {
        long byMemory = Math.max(Runtime.getRuntime().maxMemory() / (16 * 1024), 2L * readersMax);
        return (int) Math.min(Descriptors.forClients(), byMemory);
    }

    int readersMax() {
        return readersMax;
    }
}
