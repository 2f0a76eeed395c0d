package dev.weir.engine.stream;

import java.util.Arrays;
import java.util.List;

/** The chunk that a stream is filling. */
final class ChunkBuilder {
    private final long start;
    private final boolean json;
    private byte[] data = new byte[0];
    private int[] ends = new int[4];
    private int count;
    private int size;
    private boolean continued;

    ChunkBuilder(long start, boolean json) {
        this.start = start;
        this.json = json;
    }

    /** Returns one that holds consecutive chunks. */
    static ChunkBuilder joining(List<Chunk> chunks) {
        ChunkBuilder joined =
                new ChunkBuilder(chunks.getFirst().start(), chunks.getFirst().json());
        for (Chunk chunk : chunks) {
            for (int i = 0, from = 0; i < chunk.count(); from = chunk.ends()[i++]) {
                joined.addBytes(
                        chunk.data(), from, chunk.ends()[i] - from, i < chunk.count() - 1 || !chunk.continued());
            }
        }
        return joined;
    }

    long start() {
        return start;
    }

    int sizeBytes() {
        return size;
    }

    int roomBytes() {
        return Chunk.TARGET_BYTES - size;
    }

    void addItem(byte[] source, int offset, int length) {
        copy(source, offset, length, 1);
        data[size++] = ',';
        endMessage();
    }

    /** Adds bytes to the message that is not finished, or starts one. */
    void addBytes(byte[] source, int offset, int length, boolean finished) {
        copy(source, offset, length, 0);
        if (continued) {
            // Views share the array and must keep their last end, so theirs is left alone.
            ends = ends.clone();
            count--;
        }
        endMessage();
        continued = !finished;
    }

    /** Returns what has been added so far, without copying it. */
    Chunk view() {
        return new Chunk(start, json, data, ends, count, continued);
    }

    void reserve(int bytes) {
        int needed = size + bytes;
        if (needed > data.length) {
            data = Arrays.copyOf(data, Math.max(needed, Math.min(data.length * 2, Chunk.TARGET_BYTES)));
        }
    }

    private void copy(byte[] source, int offset, int length, int spare) {
        reserve(length + spare);
        System.arraycopy(source, offset, data, size, length);
        size += length;
    }

    private void endMessage() {
        ends = count == ends.length ? Arrays.copyOf(ends, count * 2) : ends;
        ends[count++] = size;
    }
}
