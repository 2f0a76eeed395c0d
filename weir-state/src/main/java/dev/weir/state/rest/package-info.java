/** Where a task holds nothing that a checkpoint lacks. */
@NullMarked
package dev.weir.state.rest;

import org.jspecify.annotations.NullMarked;
