/** Messages and rules of the wire protocols, without I/O. */
@NullMarked
package dev.weir.protocol;

import org.jspecify.annotations.NullMarked;
