/** What transports ask of the engine: calls, sessions and the streams at URLs. */
@NullMarked
package dev.weir.engine.session;

import org.jspecify.annotations.NullMarked;
