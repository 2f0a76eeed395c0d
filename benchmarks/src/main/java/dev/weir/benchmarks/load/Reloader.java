package dev.weir.benchmarks.load;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** One connection's reads of JSON streams from start to tail, each of which must match its length and checksum. */
final class Reloader implements ClosedLoop.Client {
    /** What a stream holds: its values, each followed by a comma, which is the same wherever pages end. */
    record Expected(URI stream, byte[] firstRequest, long bytes, long checksum) {
        static Expected of(Lane lane, Content content) {
            CRC32C checksum = new CRC32C();
            byte[] value = new byte[Content.BYTES_MAX];
            long bytes = 0;
            for (long index = 0; index < lane.acknowledged; index++) {
                int length = content.write(lane.writer, index, value);
                value[length] = ',';
                checksum.update(value, 0, length + 1);
                bytes += length + 1;
            }
            URI stream = lane.route.output();
            return new Expected(stream, Requests.get(StreamClient.at(stream, "-1", "")), bytes, checksum.getValue());
        }
    }

    private final Iterator<Expected> streams;
    private final CRC32C checksum = new CRC32C();
    private @Nullable Expected current;
    private @Nullable String offset;
    private long bytes;
    private long reloads;

    Reloader(Iterator<Expected> streams) {
        this.streams = streams;
    }

    long reloads() {
        return reloads;
    }

    @Override
    public void request(ByteBuffer into) {
        if (current == null && streams.hasNext()) {
            current = streams.next();
        }
        if (current != null) {
            into.put(
                    offset == null
                            ? current.firstRequest()
                            : Requests.get(StreamClient.at(current.stream(), offset, "")));
        }
    }

    @Override
    public void acknowledged(Response response) {
        Expected expected = requireNonNull(current);
        ByteBuffer page = response.body();
        int last = page.limit() - 1;
        if (last < 1 || page.get(0) != '[' || page.get(last) != ']') {
            throw new BenchmarkException(expected.stream() + " gave a page that is no JSON array");
        }
        if (last > 1) {
            checksum.update(page.put(last, (byte) ',').position(1));
            bytes += last;
        }
        if (response.header("Stream-Up-To-Date") == null) {
            if (Objects.equals(response.header("Stream-Next-Offset"), offset)) {
                throw new BenchmarkException(expected.stream() + " gave a page that gets no nearer to its tail");
            }
            offset = requireNonNull(response.header("Stream-Next-Offset"));
            return;
        }
        if (bytes != expected.bytes() || checksum.getValue() != expected.checksum()) {
            throw new BenchmarkException(expected.stream() + " is not what was acknowledged: it has " + bytes
                    + " bytes for " + expected.bytes() + ", and the checksum " + checksum.getValue() + " for "
                    + expected.checksum());
        }
        reloads++;
        current = null;
        offset = null;
        bytes = 0;
        checksum.reset();
    }
}
