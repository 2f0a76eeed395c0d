/** Agents in memory: loading, accepting calls, pausing and leaving. */
@NullMarked
package dev.weir.engine.agent;

import org.jspecify.annotations.NullMarked;
