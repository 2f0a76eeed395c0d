/** One run of an agent's code: it turns events into method calls and stream items, and the code's actions into steps. */
@NullMarked
package dev.weir.engine.execution;

import org.jspecify.annotations.NullMarked;
