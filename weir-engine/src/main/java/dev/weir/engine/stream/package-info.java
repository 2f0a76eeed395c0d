/** The one stream implementation: how items are appended, stored and read. */
@NullMarked
package dev.weir.engine.stream;

import org.jspecify.annotations.NullMarked;
