/** HTTP: agents' endpoints and the Durable Streams protocol, on Vert.x event loops. */
@NullMarked
package dev.weir.server.http;

import org.jspecify.annotations.NullMarked;
