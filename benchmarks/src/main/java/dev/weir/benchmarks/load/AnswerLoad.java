package dev.weir.benchmarks.load;

import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** Answers of {@code Model} that run side by side, each with an SSE reader. A token's delay counts from when it was due. */
public final class AnswerLoad {
    public static final Duration PERIOD = Duration.ofMillis(20);

    /** Delays are in nanoseconds, one for each token. */
    public record Round(Histogram delays, double tokensPerSecond) {}

    private final int answers;
    private final int tokens;
    private final long start;
    private final Histogram delays = new Histogram(3);
    private long missing;

    private AnswerLoad(int answers, int tokens, long start) {
        this.answers = answers;
        this.tokens = tokens;
        this.start = start;
        // An answer's end is awaited like one more token.
        this.missing = answers * (tokens + 1L);
    }

    /** The first token is due after {@code lead}. If opening the answers takes longer, that counts as delay. */
    public static Round run(URI origin, List<String> agents, int tokens, Duration lead) throws IOException {
        long startMicros =
                ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now().plus(lead));
        AnswerLoad load = new AnswerLoad(agents.size(), tokens, System.nanoTime() + lead.toNanos());
        List<URI> sessions = IntStream.range(0, agents.size())
                .mapToObj(writer -> origin.resolve(agents.get(writer) + "/answer/" + writer + "/" + tokens + "/"
                        + (startMicros + load.stagger(writer) / 1000) + "/" + PERIOD.toNanos() / 1000
                        + "/invocations/benchmark"))
                .toList();
        ClosedLoop.once("PUT", sessions.size(), sessions::get, _ -> {});
        return load.read(sessions.stream()
                .map(session -> URI.create(session + "/streams/$result"))
                .toList());
    }

    /** The starts are spread over one period, so that tokens fall due evenly and all answers run all the time. */
    private long stagger(int writer) {
        return PERIOD.toNanos() * writer / answers;
    }

    private Round read(List<URI> outputs) throws IOException {
        try (LiveReads reads = new LiveReads()) {
            reads.open(outputs, Listener::new);
            reads.readUntilNone(() -> missing, "tokens and endings");
            return new Round(delays, delays.getTotalCount() * 1e9 / (System.nanoTime() - start));
        }
    }

    private final class Listener implements LiveReads.Reader {
        private final TokenScanner scanner;

        Listener(int writer) {
            long first = start + stagger(writer);
            scanner = new TokenScanner(writer, index -> {
                // The two processes agree on the start only as well as the wall clock lets them.
                delays.recordValue(Math.max(0, System.nanoTime() - first - index * PERIOD.toNanos()));
                missing--;
            });
        }

        @Override
        public void feed(ByteBuffer bytes) {
            scanner.feed(bytes);
        }

        @Override
        public void ended(int status) {
            BenchmarkException.requireEqual(status, 200, "The status of a live read");
            BenchmarkException.requireEqual(scanner.found(), (long) tokens, "The number of an answer's tokens");
            missing--;
        }
    }
}
