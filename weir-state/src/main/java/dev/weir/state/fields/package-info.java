/** An agent's fields as bytes, by name. */
@NullMarked
package dev.weir.state.fields;

import org.jspecify.annotations.NullMarked;
