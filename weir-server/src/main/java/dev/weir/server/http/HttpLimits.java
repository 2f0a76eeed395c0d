package dev.weir.server.http;

import dev.weir.server.routes.StreamPolicy;
import java.time.Duration;

/** A node's limits on HTTP clients. They are set before the server starts and not changed afterwards. */
public final class HttpLimits {
    private Duration longPollTimeout = Duration.ofSeconds(30);
    private int bodyBytesMax = 16 << 20;
    private int readersPerStreamMax = 10_000;

    public void longPollTimeout(Duration value) {
        longPollTimeout = value;
    }

    Duration longPollTimeout() {
        return longPollTimeout;
    }

    int bodyBytesMax(StreamPolicy policy) {
        return Math.min(bodyBytesMax, policy.bodyBytesMax());
    }

    int readersMax(StreamPolicy policy) {
        return Math.min(readersPerStreamMax, policy.readersMax());
    }
}
