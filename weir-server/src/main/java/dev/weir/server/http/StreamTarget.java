package dev.weir.server.http;

import dev.weir.engine.access.Address;
import dev.weir.schema.Binding;
import dev.weir.server.routes.StreamPolicy;
import org.jspecify.annotations.Nullable;

/**
 * A stream as the protocol's handler sees it, whatever is behind its URL.
 *
 * @param item the type of a JSON stream's items, or null if any JSON value will do
 * @param plain whether the base protocol's own rules apply: a live read needs an offset, and SSE carries text as text.
 *     A slot's live read starts at the beginning, and its bytes are base64 whatever their type.
 */
record StreamTarget(
        Address address, StreamPolicy policy, @Nullable Binding item, boolean plain) {}
