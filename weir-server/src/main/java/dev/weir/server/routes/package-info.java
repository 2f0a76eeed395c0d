/** Turns agents' annotations into routes, and a request's method and path into a route and its arguments. */
@NullMarked
package dev.weir.server.routes;

import org.jspecify.annotations.NullMarked;
