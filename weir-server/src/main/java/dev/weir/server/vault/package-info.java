/** The secrets and signing keys that a store holds, sealed with a key from outside it. */
@NullMarked
package dev.weir.server.vault;

import org.jspecify.annotations.NullMarked;
