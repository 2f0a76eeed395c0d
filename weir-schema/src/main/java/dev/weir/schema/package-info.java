/** The schema model, its binding to Java types and its encodings. */
@NullMarked
package dev.weir.schema;

import org.jspecify.annotations.NullMarked;
