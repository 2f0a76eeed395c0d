/** Finds where an agent's history has to be cut for a fork, by replaying it. */
@NullMarked
package dev.weir.engine.fork;

import org.jspecify.annotations.NullMarked;
