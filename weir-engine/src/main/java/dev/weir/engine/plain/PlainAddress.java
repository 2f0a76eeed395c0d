package dev.weir.engine.plain;

import dev.weir.engine.access.Address;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.node.LoadedPartition;

/** The path of a plain stream. */
public record PlainAddress(String path, Owner home) implements Address {
    private static final int PATH_CHARS_MAX = 1024;

    /** {@code path} is in its canonical form and starts with a slash, which no agent's name does. */
    public static PlainAddress of(String path) {
        if (path.length() > PATH_CHARS_MAX) {
            throw new Refusal(
                    Refusal.Reason.INVALID, "A stream's path may have " + PATH_CHARS_MAX + " characters. Shorten it.");
        }
        return new PlainAddress(path, Owner.named(path));
    }

    @Override
    public Located locate(LoadedPartition loaded) {
        return PlainStream.require(loaded, home);
    }
}
