package dev.weir.benchmarks.load;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Plain JSON streams with one writer each, which are written, closed and then read from their start. */
public final class Transcripts {
    /** A page may be a whole stream, and each connection keeps one in memory. */
    private static final int CHECKING_CONNECTIONS = 4;

    private final URI origin;
    private final List<Lane> lanes;
    private final Content content;
    private final int connections;
    private List<Reloader.Expected> closed = List.of();

    /** Creates the streams. */
    public Transcripts(List<Route> routes, Content content, int connections) throws IOException {
        this.origin = routes.getFirst().input();
        this.lanes = IntStream.range(0, routes.size())
                .mapToObj(i -> new Lane(i, routes.get(i)))
                .toList();
        this.content = content;
        this.connections = connections;
        ClosedLoop.once("PUT", routes.size(), i -> routes.get(i).resource(), _ -> {});
    }

    /** Returns the values that were acknowledged in a second. */
    public double append(int batch, Duration duration) throws IOException {
        return batch * appenders(batch, Long.MAX_VALUE).run(duration).perSecond();
    }

    /** Gives each new stream that many values, a batch to each in turn. */
    public void fill(int batch, int values) throws IOException {
        appenders(batch, values).finish();
    }

    private ClosedLoop appenders(int batch, long limit) {
        return new ClosedLoop(
                origin,
                lanes.stream().collect(Collectors.groupingBy(lane -> lane.writer % connections)).values().stream()
                        .map(own -> new Appender(own, content, batch, limit))
                        .toList());
    }

    /** Closes the streams, and fails unless each holds exactly the acknowledged values. */
    public void verify() throws IOException {
        ClosedLoop.once(
                origin, lanes.size(), i -> Requests.close(lanes.get(i).route.input()), _ -> {});
        closed = lanes.stream().map(lane -> Reloader.Expected.of(lane, content)).toList();
        Iterator<Reloader.Expected> each = closed.iterator();
        new ClosedLoop(
                        origin,
                        Stream.generate(() -> new Reloader(each))
                                .limit(CHECKING_CONNECTIONS)
                                .toList())
                .finish();
    }

    /** Reads streams that are picked at random, and returns how many in a second. It follows {@link #verify}. */
    public double reload(Duration duration) throws IOException {
        Iterator<Reloader.Expected> picks = new SplittableRandom()
                .ints(0, closed.size())
                .mapToObj(closed::get)
                .iterator();
        List<Reloader> readers =
                Stream.generate(() -> new Reloader(picks)).limit(connections).toList();
        ClosedLoop loop = new ClosedLoop(origin, readers);
        Duration elapsed = Duration.ZERO;
        long reloads = 0;
        // A short round may end before any reader has had its last page.
        while (reloads == 0) {
            ClosedLoop.Round round = loop.run(duration);
            round.requireAcknowledged();
            elapsed = elapsed.plus(round.elapsed());
            reloads = readers.stream().mapToLong(Reloader::reloads).sum();
        }
        return reloads * 1e9 / elapsed.toNanos();
    }
}
