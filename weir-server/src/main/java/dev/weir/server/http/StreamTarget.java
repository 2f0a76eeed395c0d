package dev.weir.server.http;

import dev.weir.engine.access.Address;
import dev.weir.schema.Binding;
import dev.weir.server.routes.StreamPolicy;
import org.jspecify.annotations.Nullable;

/**
 * A stream as the protocol's handler sees it, whatever is behind its URL.
 *
 * @param item the type of a JSON stream's items, or null if any JSON value will do
 * @param liveNeedsOffset the base protocol refuses a live read without an offset; a slot starts it at the beginning
 */
record StreamTarget(
        Address address, StreamPolicy policy, @Nullable Binding item, boolean liveNeedsOffset) {}
