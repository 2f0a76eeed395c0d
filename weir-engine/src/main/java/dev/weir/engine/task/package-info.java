/** Runs an agent's tasks one at a time, in an order that depends only on the events delivered. */
@NullMarked
package dev.weir.engine.task;

import org.jspecify.annotations.NullMarked;
