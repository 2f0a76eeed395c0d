/** Compiles an application's sources and loads its classes. */
@NullMarked
package dev.weir.cli.compiler;

import org.jspecify.annotations.NullMarked;
