package dev.weir.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.stream.StreamId;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** What a test was given by its agents in one run, and how often one was loaded from a checkpoint. Thread-safe. */
final class Transcript {

    private static final int SHOWN_BYTES = 200;

    private final Map<StreamId, Seen> streams = new LinkedHashMap<>();
    private int restores;

    private record Seen(String what, ByteArrayOutputStream bytes) {}

    synchronized void add(StreamId stream, String what, byte[] bytes, int offset, int length) {
        streams.computeIfAbsent(stream, _ -> new Seen(what, new ByteArrayOutputStream()))
                .bytes()
                .write(bytes, offset, length);
    }

    synchronized void restored() {
        restores++;
    }

    /** Fails unless this run, which had checkpoints, gave what one without did. Either may have read further. */
    synchronized void requireLike(Transcript replayed) {
        if (restores == 0) {
            throw new AssertionError(
                    "No agent took a checkpoint. Call one in the body, and leave it waiting for nothing but its input.");
        }
        replayed.streams.forEach((id, before) -> {
            Seen after = streams.get(id);
            byte[] expected = before.bytes().toByteArray();
            byte[] actual = after == null ? expected : after.bytes().toByteArray();
            int at = Arrays.mismatch(expected, actual);
            if (at >= 0 && at < Math.min(expected.length, actual.length)) {
                throw new AssertionError(
                        "A restored agent differs from a replayed one in " + before.what()
                                + ": it gave " + around(actual, at) + " in place of " + around(expected, at)
                                + ". Let no field that matters be transient, and have restore bring back all that its snapshot stands for.");
            }
        });
    }

    private static String around(byte[] bytes, int at) {
        int from = Math.max(0, at - SHOWN_BYTES / 2);
        return new String(bytes, from, Math.min(bytes.length - from, SHOWN_BYTES), UTF_8).strip();
    }
}
