/** The rules and encodings of the Durable Streams protocol. */
@NullMarked
package dev.weir.protocol.streams;

import org.jspecify.annotations.NullMarked;
