package dev.weir.benchmarks.load;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads a route's output from start to end, and fails unless it is exactly the acknowledged items, in order. */
final class OutputCheck {
    private final Route route;
    private final Map<Integer, Lane> lanes = new HashMap<>();
    private final Map<Integer, Long> read = new HashMap<>();
    private final ItemScanner scanner = new ItemScanner(this::found);
    private long itemsRead;
    private String offset = "-1";
    private String markedOffset = "-1";

    OutputCheck(List<Lane> writers) {
        route = writers.getFirst().route;
        writers.forEach(lane -> lanes.put(lane.writer, lane));
    }

    /** Notes where the output ends now. */
    void mark() throws IOException {
        markedOffset = StreamClient.tailOffset(route.output());
    }

    /** Waits for every acknowledged item. Returns how many of them were not yet in the output at the last mark. */
    long countLate() throws IOException {
        catchUp();
        long late = 0;
        StreamClient.Page page = new StreamClient.Page(new byte[0], markedOffset, false);
        do {
            page = StreamClient.read(route.output(), page.nextOffset());
            late += page.body().length / (Items.BYTES + 1);
        } while (page.body().length > "[]".length());
        return late;
    }

    /** Closes the input. Only the output's end proves that no further item is on its way. */
    void finish() throws IOException {
        StreamClient.close(route.input());
        if (!catchUp() && !readPage().closed()) {
            throw failure("did not end after its input was closed");
        }
    }

    /** Returns whether it has met the output's end. */
    boolean catchUp() throws IOException {
        long acknowledged =
                lanes.values().stream().mapToLong(lane -> lane.acknowledged).sum();
        boolean closed = false;
        while (itemsRead < acknowledged) {
            long before = itemsRead;
            closed = readPage().closed();
            if (itemsRead == before) {
                throw failure("holds " + itemsRead + " items, but " + acknowledged + " were acknowledged");
            }
        }
        return closed;
    }

    private StreamClient.Page readPage() throws IOException {
        StreamClient.Page page = StreamClient.await(route.output(), offset);
        long before = itemsRead;
        scanner.feed(ByteBuffer.wrap(page.body()));
        if (page.body().length > (itemsRead - before) * (Items.BYTES + 1) + "[]".length()) {
            throw failure("holds something that was not sent, after item " + before);
        }
        offset = page.nextOffset();
        return page;
    }

    private void found(int writer, long index) {
        Lane lane = lanes.get(writer);
        if (lane == null || read.merge(writer, 1L, Long::sum) != index + 1) {
            throw failure("has the wrong item at index " + itemsRead);
        }
        if (index >= lane.acknowledged) {
            throw failure("holds more than the " + lane.acknowledged + " items that were acknowledged");
        }
        itemsRead++;
    }

    private BenchmarkException failure(String problem) {
        return new BenchmarkException(route.output() + " " + problem);
    }
}
