/** Reads a method's code, and tells where its values come from and how long they are needed. */
@NullMarked
package dev.weir.state.bytecode;

import org.jspecify.annotations.NullMarked;
