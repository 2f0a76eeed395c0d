/** What keeps the store in bounds, and what an operator does to agents. */
@NullMarked
package dev.weir.engine.retention;

import org.jspecify.annotations.NullMarked;
