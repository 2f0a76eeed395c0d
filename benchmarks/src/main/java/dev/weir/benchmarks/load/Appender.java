package dev.weir.benchmarks.load;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.List;

/** One connection's appends, which go to its lanes in turn. */
final class Appender implements ClosedLoop.Client {
    private static final byte[] END_OF_HEAD = "\r\n\r\n".getBytes(US_ASCII);

    private final List<Lane> lanes;
    private final Content content;
    private final int batch;
    private final long limit;
    private final List<byte[]> heads;
    private final byte[] item = new byte[Content.BYTES_MAX];
    private final ByteBuffer body;
    private int turn;

    Appender(List<Lane> lanes, int batch) {
        this(lanes, Content.ITEMS, batch, Long.MAX_VALUE);
    }

    /** With a {@code batch} of 1 the body is the item, and else an array. It is done when each lane has {@code limit} items. */
    Appender(List<Lane> lanes, Content content, int batch, long limit) {
        this.lanes = lanes;
        this.content = content;
        this.batch = batch;
        this.limit = limit;
        this.heads = lanes.stream()
                .map(lane -> Requests.postUpToLength(lane.route.input()))
                .toList();
        this.body = ByteBuffer.allocate(batch * (Content.BYTES_MAX + 1) + 1);
    }

    @Override
    public void request(ByteBuffer into) {
        Lane lane = lanes.get(turn);
        if (lane.acknowledged >= limit) {
            return;
        }
        body.clear();
        for (int i = 0; i < batch; i++) {
            if (batch > 1) {
                body.put((byte) (i == 0 ? '[' : ','));
            }
            body.put(item, 0, content.write(lane.writer, lane.acknowledged + i, item));
        }
        if (batch > 1) {
            body.put((byte) ']');
        }
        into.put(heads.get(turn))
                .put(Integer.toString(body.position()).getBytes(US_ASCII))
                .put(END_OF_HEAD)
                .put(body.flip());
    }

    @Override
    public void acknowledged(Response response) {
        lanes.get(turn).acknowledged += batch;
        turn = (turn + 1) % lanes.size();
    }
}
