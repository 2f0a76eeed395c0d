/** An agent's journal: what it holds, how it is written, and how replay checks code against it. */
@NullMarked
package dev.weir.engine.journal;

import org.jspecify.annotations.NullMarked;
