/** The storage interface, in memory and on RocksDB. */
@NullMarked
package dev.weir.store;

import org.jspecify.annotations.NullMarked;
