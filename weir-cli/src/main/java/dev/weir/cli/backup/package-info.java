/** Commands for a whole store: backing it up and restoring that, holding and releasing it, and purging its files. */
@NullMarked
package dev.weir.cli.backup;

import org.jspecify.annotations.NullMarked;
