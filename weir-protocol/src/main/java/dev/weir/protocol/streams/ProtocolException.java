package dev.weir.protocol.streams;

/** A request breaks the protocol's syntax or one of its limits. The message is for the sender. */
public final class ProtocolException extends RuntimeException {
    private final boolean tooLarge;

    private ProtocolException(String message, boolean tooLarge) {
        super(message, null, false, false);
        this.tooLarge = tooLarge;
    }

    public static ProtocolException malformed(String message) {
        return new ProtocolException(message, false);
    }

    public static ProtocolException tooLarge(String message) {
        return new ProtocolException(message, true);
    }

    /** Whether the request is well-formed but past a size limit. */
    public boolean isTooLarge() {
        return tooLarge;
    }
}
