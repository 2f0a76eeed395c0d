/** What agent code compiles against. */
@NullMarked
package dev.weir.api;

import org.jspecify.annotations.NullMarked;
