package dev.weir.protocol.streams;

/**
 * The content of one append, in the form in which it is stored and sent.
 *
 * @param json whether the messages are JSON items, each on one line and followed by a comma, or one run of bytes
 * @param ends where each message ends in {@code data}
 */
public record Messages(boolean json, byte[] data, int[] ends) {
    public static Messages ofBytes(byte[] bytes) {
        return new Messages(false, bytes, bytes.length == 0 ? new int[0] : new int[] {bytes.length});
    }

    public int count() {
        return ends.length;
    }

    public int start(int message) {
        return message == 0 ? 0 : ends[message - 1];
    }

    /** Returns the length of a message, without the comma of a JSON item. */
    public int length(int message) {
        return ends[message] - start(message) - (json ? 1 : 0);
    }

    public int sizeBytes() {
        return start(count());
    }
}
