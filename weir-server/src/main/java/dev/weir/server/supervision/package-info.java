/** Notices when a node no longer works. */
@NullMarked
package dev.weir.server.supervision;

import org.jspecify.annotations.NullMarked;
