package dev.weir.server.http;

import dev.weir.engine.session.Address;
import dev.weir.schema.Binding;
import dev.weir.server.routes.StreamPolicy;
import org.jspecify.annotations.Nullable;

/**
 * A stream as the protocol's handler sees it, whatever is behind its URL.
 *
 * @param item the type of a JSON stream's items, or null if any JSON value will do
 */
record StreamTarget(
        Address address, StreamPolicy policy, @Nullable Binding item) {}
