package dev.weir.protocol.streams;

import java.util.List;
import java.util.stream.Stream;

/**
 * Divides a stream into runs, each written by one server without a restart, and named by an id that nothing else ever has.
 *
 * <p>An offset names the run of the item before it. A stream that is made again, a fork past its cut and a restored store
 * all write new runs, so they cannot take an offset of other items for their own. Nothing has to know that a restore took
 * place.
 *
 * @param all oldest first, and none of them empty
 */
public record Runs(List<Run> all) {
    public static final Runs NONE = new Runs(List.of());

    /** What lies before the first run: the start, and the items that format 1 stored. */
    public static final long NO_RUN = 0;

    /** The items after a position, up to the next run. */
    public record Run(long after, long id) {}

    /** Returns the offset of a position that the stream has reached. It never changes. */
    public Offset offsetAt(long position) {
        int before = countBefore(position);
        return new Offset(position, before == 0 ? NO_RUN : all.get(before - 1).id());
    }

    /** Whether an offset is one of the stream with these runs and this tail. */
    public boolean include(Offset offset, long tail) {
        return offset.position() <= tail && offset.equals(offsetAt(offset.position()));
    }

    /** Returns these runs and one that starts at the tail. */
    public Runs plus(long tail, long id) {
        return new Runs(
                Stream.concat(all.stream(), Stream.of(new Run(tail, id))).toList());
    }

    /** Returns the runs of the first {@code cut} positions. */
    public Runs upTo(long cut) {
        return new Runs(List.copyOf(all.subList(0, countBefore(cut))));
    }

    private int countBefore(long position) {
        int low = 0;
        int high = all.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (all.get(middle).after() < position) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
