/** The HTTP transports. */
@NullMarked
package dev.weir.server;

import org.jspecify.annotations.NullMarked;
