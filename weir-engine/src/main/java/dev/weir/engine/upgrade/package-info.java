/** Dry runs that decide whether an agent can go on from a snapshot, or on other code. Nothing here writes. */
@NullMarked
package dev.weir.engine.upgrade;

import org.jspecify.annotations.NullMarked;
