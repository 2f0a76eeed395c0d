/** What can be told of any Java value without storing it. */
@NullMarked
package dev.weir.state.value;

import org.jspecify.annotations.NullMarked;
