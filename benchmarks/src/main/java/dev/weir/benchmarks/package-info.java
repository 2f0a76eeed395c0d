/** Loads Weir and its peers over HTTP, and checks what they stored. */
@NullMarked
package dev.weir.benchmarks;

import org.jspecify.annotations.NullMarked;
