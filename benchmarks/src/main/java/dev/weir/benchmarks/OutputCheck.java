package dev.weir.benchmarks;

import java.io.IOException;

/** Reads a lane's output from start to end, and fails unless it is exactly the acknowledged items, in order. */
final class OutputCheck {
    private final StreamClient client;
    private final Lane lane;
    private String offset = "-1";
    private long itemsRead;
    private String markedOffset = "-1";

    OutputCheck(StreamClient client, Lane lane) {
        this.client = client;
        this.lane = lane;
    }

    Lane lane() {
        return lane;
    }

    /** Notes where the output ends now. */
    void mark() throws IOException, InterruptedException {
        markedOffset = client.tailOffset(lane.output());
    }

    /** Waits for every acknowledged item. Returns how many of them were not yet in the output at the last mark. */
    long catchUp(long acknowledged) throws IOException, InterruptedException {
        while (itemsRead < acknowledged) {
            if (readPage(acknowledged).items().isEmpty()) {
                throw failure("holds " + itemsRead + " items, but " + acknowledged + " were acknowledged");
            }
        }
        StreamClient.Page page = client.read(lane.output(), markedOffset);
        long late = page.items().size();
        while (!page.upToDate()) {
            page = client.read(lane.output(), page.nextOffset());
            late += page.items().size();
        }
        return late;
    }

    /** Closes the input. Only the output's end proves that no further item is on its way. */
    void finish() throws IOException, InterruptedException {
        client.closeStream(lane.input());
        if (!readPage(itemsRead).closed()) {
            throw failure("did not end after its input was closed");
        }
    }

    private StreamClient.Page readPage(long acknowledged) throws IOException, InterruptedException {
        StreamClient.Page page = client.await(lane.output(), offset);
        for (String item : page.items()) {
            if (itemsRead == acknowledged) {
                throw failure("holds more than the " + acknowledged + " items that were acknowledged");
            }
            if (!item.equals(Items.text(lane.number(), itemsRead))) {
                throw failure("has the wrong item at index " + itemsRead);
            }
            itemsRead++;
        }
        offset = page.nextOffset();
        return page;
    }

    private BenchmarkException failure(String problem) {
        return new BenchmarkException(lane.output() + " " + problem);
    }
}
