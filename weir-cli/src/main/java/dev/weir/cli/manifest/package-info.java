/** Reads and checks an application's {@code weir.yaml}. */
@NullMarked
package dev.weir.cli.manifest;

import org.jspecify.annotations.NullMarked;
