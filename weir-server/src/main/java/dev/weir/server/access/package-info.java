/** Who is asking and what they may do: JWTs, session tokens and the TLS certificate. */
@NullMarked
package dev.weir.server.access;

import org.jspecify.annotations.NullMarked;
