/** The schema of an agent type, read from its interface alone. */
@NullMarked
package dev.weir.schema.agent;

import org.jspecify.annotations.NullMarked;
