/** Streams, journal, scheduler, replay and sessions. */
@NullMarked
package dev.weir.engine;

import org.jspecify.annotations.NullMarked;
