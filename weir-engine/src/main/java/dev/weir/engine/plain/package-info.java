/** Plain streams: streams at arbitrary paths that belong to no agent. */
@NullMarked
package dev.weir.engine.plain;

import org.jspecify.annotations.NullMarked;
