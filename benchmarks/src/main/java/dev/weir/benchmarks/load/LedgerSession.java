package dev.weir.benchmarks.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.util.Collections;
import java.util.Map;

/** A session of {@code Ledger.runningTotal} that stays open. Every amount is 1, so the total is the number of items. */
public final class LedgerSession {
    private static final String JSON = "application/json";
    private static final String ENDPOINT = "/ledgers/open/running-total";
    private static final String STREAMS = "/invocations/benchmark/streams/";
    private static final int BATCH = 1000;

    private final URI origin;
    private String outputOffset = "-1";
    private int total;
    private int forks;

    /** A place in the session, by the offsets of both its streams. */
    public record Place(String input, String output, int total) {}

    public LedgerSession(URI origin) {
        this.origin = origin;
    }

    private URI slot(String endpoint, String name) {
        return origin.resolve(endpoint + STREAMS + name);
    }

    /** Appends that many items, and waits until the output has the right total for each. */
    public void add(int items) throws IOException {
        for (int left = items; left > 0; left -= BATCH) {
            int count = Math.min(left, BATCH);
            byte[] ones = Collections.nCopies(count, 1).toString().getBytes(UTF_8);
            var _ = StreamClient.send("POST", slot(ENDPOINT, "amounts"), JSON, ones);
            for (int end = total + count; total < end; ) {
                StreamClient.Page page = StreamClient.await(slot(ENDPOINT, "$result"), outputOffset);
                for (String item : itemsOf(page).split(",", -1)) {
                    BenchmarkException.requireEqual(item, Integer.toString(++total), "The running total");
                }
                outputOffset = page.nextOffset();
            }
        }
    }

    /** Calls {@code total}, and checks the answer. */
    public void call() throws IOException {
        BenchmarkException.requireEqual(
                StreamClient.get(origin.resolve("/ledgers/open/total")), Integer.toString(total), "The total");
    }

    public Place end() throws IOException {
        return new Place(StreamClient.tailOffset(slot(ENDPOINT, "amounts")), outputOffset, total);
    }

    /** Forks the input with an amount of its own, and waits for the fork's total. */
    public void fork(Place at) throws IOException {
        String fork = ENDPOINT + "/forks/f" + ++forks;
        StreamClient.put(
                slot(fork, "amounts"),
                Map.of(
                        "Content-Type",
                        JSON,
                        "Stream-Forked-From",
                        ENDPOINT + STREAMS + "amounts",
                        "Stream-Fork-Offset",
                        at.input()),
                "7");
        BenchmarkException.requireEqual(
                itemsOf(StreamClient.await(slot(fork, "$result"), at.output())),
                Integer.toString(at.total() + 7),
                "The fork's total");
    }

    private static String itemsOf(StreamClient.Page page) {
        String array = new String(page.body(), UTF_8);
        return array.isEmpty() ? array : array.substring(1, array.length() - 1);
    }
}
