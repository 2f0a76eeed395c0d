/** What all streams with a URL share, be they slots or plain streams. */
@NullMarked
package dev.weir.engine.access;

import org.jspecify.annotations.NullMarked;
