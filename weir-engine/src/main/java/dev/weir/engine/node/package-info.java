/** The partitions that this node owns, with everything of theirs that is in memory. */
@NullMarked
package dev.weir.engine.node;

import org.jspecify.annotations.NullMarked;
