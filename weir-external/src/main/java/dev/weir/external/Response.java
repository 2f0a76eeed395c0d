package dev.weir.external;

import dev.weir.api.DurableStreamException.Kind;
import java.io.ByteArrayOutputStream;
import java.net.http.HttpHeaders;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.regex.Pattern;

/** A response whose body is still to come. */
record Response(int status, HttpHeaders headers, Body body, Deadline deadline) implements AutoCloseable {
    private static final Pattern DIGITS = Pattern.compile("[0-9]{1,18}");

    /** Any longer wait is refused anyway, and this one fits the journal's durations. */
    private static final Duration RETRY_AFTER_KEPT_MAX = Duration.ofDays(365);

    Optional<String> header(String name) {
        return headers.firstValue(name);
    }

    boolean flag(String name) {
        return header(name).filter("true"::equalsIgnoreCase).isPresent();
    }

    Optional<Long> number(String name) {
        return header(name).filter(DIGITS.asMatchPredicate()).map(Long::valueOf);
    }

    /** Waits for the whole body. */
    byte[] bytes() throws Failure.Thrown, InterruptedException {
        if (number("Content-Length").orElse(0L) > Failure.BATCH_BYTES_MAX) {
            throw new Failure.Thrown(Failure.BATCH_TOO_LARGE);
        }
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (ByteBuffer part = body.next(deadline); part != null; part = body.next(deadline)) {
            if (all.size() + part.remaining() > Failure.BATCH_BYTES_MAX) {
                throw new Failure.Thrown(Failure.BATCH_TOO_LARGE);
            }
            byte[] bytes = new byte[part.remaining()];
            part.get(bytes);
            all.writeBytes(bytes);
        }
        return all.toByteArray();
    }

    /** Reads a body that says nothing, so that the connection can be used again. */
    void discardBody() throws InterruptedException {
        try {
            bytes();
        } catch (Failure.Thrown _) {
            // Only the connection is lost.
        }
    }

    /** Returns what a status that is not a success means, for reads and appends alike. */
    Failure refusal() {
        // The end of a failed stream has the status that its agent chose.
        return Batch.abortOf(false, header("Stream-Error")).orElseGet(this::refusalByStatus);
    }

    private Failure refusalByStatus() {
        String answered = "the server answered " + status;
        return switch (status) {
            case 401, 403 -> new Failure(Kind.UNAUTHORIZED, answered + ". Check the option auth");
            case 404 -> new Failure(Kind.NOT_FOUND, answered + ". Create the stream first");
            case 410 -> new Failure(Kind.GONE, answered + ", so the stream or that part of it was deleted or lost");
            case 413 -> new Failure(Kind.TOO_LARGE, answered + ". Send smaller batches");
            case 408, 504 -> new Failure(Kind.TIMEOUT, answered, retryAfter());

            case 429 -> new Failure(Kind.RATE_LIMITED, answered, retryAfter());
            case 501, 505 -> new Failure(Kind.REFUSED, answered);
            default ->
                switch (status / 100) {
                    case 3 ->
                        new Failure(Kind.REFUSED, answered + ". Redirects are not followed, so use the final URL");
                    case 4 -> new Failure(Kind.REFUSED, answered);
                    case 5 -> new Failure(Kind.UNAVAILABLE, answered, retryAfter());
                    default -> new Failure(Kind.PROTOCOL, answered);
                };
        };
    }

    /** A date counts from the server's own clock, if that is given. */
    private Optional<Duration> retryAfter() {
        return number("Retry-After")
                .map(Duration::ofSeconds)
                .or(() -> date("Retry-After")
                        .map(then -> Duration.between(date("Date").orElseGet(Instant::now), then)))
                .filter(Duration::isPositive)
                .map(wait -> wait.compareTo(RETRY_AFTER_KEPT_MAX) > 0 ? RETRY_AFTER_KEPT_MAX : wait);
    }

    private Optional<Instant> date(String name) {
        try {
            return header(name).map(text -> DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from));
        } catch (DateTimeParseException _) {
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        body.close();
    }
}
