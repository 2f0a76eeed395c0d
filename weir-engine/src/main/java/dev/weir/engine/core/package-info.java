/** Partitions and the group commit: how any change is made under a lock, synced with others and only then revealed. */
@NullMarked
package dev.weir.engine.core;

import org.jspecify.annotations.NullMarked;
