/** The seam between the API and the runtime. Applications do not use it, and it may change in any release. */
@NullMarked
package dev.weir.api.internal;

import org.jspecify.annotations.NullMarked;
