package dev.weir.server.routes;

import dev.weir.schema.agent.Slot;

/**
 * A slot as one route shows it.
 *
 * @param name the public name, which is the only one that URLs use
 * @param contentType a media type in lower case, without parameters
 */
public record SlotRoute(String name, Slot slot, String contentType) {
    /** Returns whether the slot is a direct {@code stream<u8>}, which carries raw bytes instead of JSON. */
    public boolean bytes() {
        return carriesBytes(slot);
    }

    static boolean carriesBytes(Slot slot) {
        return slot.kind() != Slot.Kind.VALUE && slot.element().isByte();
    }
}
