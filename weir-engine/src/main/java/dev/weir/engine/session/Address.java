package dev.weir.engine.session;

import dev.weir.engine.core.Owner;
import dev.weir.engine.node.Resident;
import dev.weir.engine.stream.Stream;

/** The place of a stream that has a URL. Its methods run under the partition's lock. */
public abstract sealed class Address permits SlotAddress {
    /** A stream with what only its address knows. */
    record Located(Stream stream, String contentType) {}

    /** Returns an owner in the stream's partition. */
    abstract Owner home();

    /** Finds the stream, or refuses. */
    abstract Located locate(Resident resident);

    /** Does what has to follow when the stream was appended to or ended. */
    abstract void changed(Resident resident, Stream stream);
}
