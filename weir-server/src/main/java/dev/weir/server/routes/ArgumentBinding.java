package dev.weir.server.routes;

import dev.weir.schema.Binding;

/**
 * Where in a request one id field or one method argument is.
 *
 * @param key the name of the path variable, query parameter, header or member of the body
 * @param index the value's position among the id's fields or the method's parameters
 */
public record ArgumentBinding(Location location, String key, int index, Binding binding) {
    /** A part of a request. */
    public enum Location {
        PATH,
        QUERY,
        HEADER,
        BODY
    }
}
