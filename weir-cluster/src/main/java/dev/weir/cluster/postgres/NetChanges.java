package dev.weir.cluster.postgres;

import dev.weir.store.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** A batch with its order resolved: first ranges are deleted, then keys, and then values are put, each key once. */
final class NetChanges {
    /** Keeps a statement well within a server's {@code statement_timeout}. */
    private static final int DELETIONS_PER_STEP = 256;

    final Set<Integer> partitions = new TreeSet<>();

    /** Each lies in one partition. */
    private final List<Batch.DeleteRange> ranges = new ArrayList<>();

    private final NavigableSet<byte[]> deleted = new TreeSet<>(Arrays::compareUnsigned);
    private final NavigableMap<byte[], byte[]> put = new TreeMap<>(Arrays::compareUnsigned);

    /** What one call of {@code weir_commit} applies. */
    record Step(
            List<Batch.DeleteRange> ranges,
            Collection<byte[]> deleted,
            Collection<byte[]> putKeys,
            Collection<byte[]> putValues) {
        Object[] arguments(long[] epochs, String lockTimeout) {
            return new Object[] {
                epochs,
                ranges.stream().map(Batch.DeleteRange::from).toArray(byte[][]::new),
                ranges.stream().map(Batch.DeleteRange::to).toArray(byte[][]::new),
                deleted.toArray(byte[][]::new),
                putKeys.toArray(byte[][]::new),
                putValues.toArray(byte[][]::new),
                lockTimeout
            };
        }
    }

    NetChanges(Batch batch) {
        for (Batch.Change change : batch.changes()) {
            switch (change) {
                case Batch.Put(byte[] key, byte[] value) -> {
                    partitions.add(partitionOf(key));
                    put.put(key, value);
                }
                case Batch.Delete(byte[] key) -> {
                    partitions.add(partitionOf(key));
                    put.remove(key);
                    deleted.add(key);
                }
                case Batch.DeleteRange(byte[] from, byte[] to) -> deleteRange(from, to);
            }
        }
    }

    private void deleteRange(byte[] from, byte[] to) {
        for (byte[] start = from; Arrays.compareUnsigned(start, to) < 0; ) {
            int partition = partitionOf(start);
            byte[] end = partition == partitionOf(to) ? to : new byte[] {(byte) (partition + 1)};
            partitions.add(partition);
            put.subMap(start, end).clear();
            ranges.add(new Batch.DeleteRange(start, end));
            start = end;
        }
    }

    static int partitionOf(byte[] key) {
        return key.length == 0 ? 0 : Byte.toUnsignedInt(key[0]);
    }

    /** Returns one step, unless there are many deletions. */
    List<Step> steps() {
        if (ranges.size() + deleted.size() <= DELETIONS_PER_STEP) {
            return List.of(new Step(ranges, deleted, put.keySet(), put.values()));
        }
        List<Step> steps = new ArrayList<>();
        slices(ranges.stream()).forEach(some -> steps.add(new Step(some, List.of(), List.of(), List.of())));
        slices(deleted.stream()).forEach(some -> steps.add(new Step(List.of(), some, List.of(), List.of())));
        steps.add(new Step(List.of(), List.of(), put.keySet(), put.values()));
        return steps;
    }

    /** Returns the keys whose rows the commit has to lock. */
    Stream<byte[]> keys() {
        return Stream.concat(deleted.stream(), put.keySet().stream());
    }

    static <T> List<List<T>> slices(Stream<T> all) {
        return all.gather(Gatherers.windowFixed(DELETIONS_PER_STEP)).toList();
    }
}
