/** Describes an application's routes as an OpenAPI 3.1 document. */
@NullMarked
package dev.weir.server.openapi;

import org.jspecify.annotations.NullMarked;
