package dev.weir.cli.agent;

import dev.weir.client.wire.ApiException;
import dev.weir.client.wire.SocketClosedException;
import dev.weir.engine.core.Backoff;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;

/** Repeats a request while a cluster is moving its partition. */
public final class Patience {
    private static final Duration TIME_MAX = Duration.ofSeconds(60);

    private static final Set<Integer> GATEWAY_STATUSES = Set.of(502, 503, 504);
    private static final int CLOSE_TRY_AGAIN = 1013;

    /** Repeating it has to be harmless. */
    @FunctionalInterface
    public interface Request<T> {
        T send() throws IOException;
    }

    private Patience() {}

    public static <T> T with(Request<T> request) throws IOException {
        return with(request, _ -> false);
    }

    /** Also repeats it after an answer that passes a test. */
    static <T> T with(Request<T> request, Predicate<T> isPassing) throws IOException {
        long deadline = System.nanoTime() + TIME_MAX.toNanos();
        for (int failures = 1; ; failures++) {
            boolean last = System.nanoTime() - deadline > 0;
            try {
                T answer = request.send();
                if (last || !isPassing.test(answer)) {
                    return answer;
                }
            } catch (IOException e) {
                if (last || !mayPass(e)) {
                    throw e;
                }
            }
            try {
                // Made here, so that a command that needs no retry loads nothing of the engine.
                Thread.sleep(new Backoff(200, 2000)
                        .pauseMillis(failures, ThreadLocalRandom.current().nextLong()));
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("Interrupted while waiting for the server");
            }
        }
    }

    private static boolean mayPass(IOException failure) {
        return switch (failure) {
            // A load balancer has no code for a node that has gone.
            case ApiException e ->
                e.code().equals("UNAVAILABLE") || (e.code().isEmpty() && GATEWAY_STATUSES.contains(e.status()));
            case SocketClosedException e -> e.code() == CLOSE_TRY_AGAIN;
            default -> false;
        };
    }
}
