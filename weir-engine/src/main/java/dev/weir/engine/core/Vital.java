package dev.weir.engine.core;

import java.util.function.BooleanSupplier;

/**
 * Something that a node cannot work without.
 *
 * @param trouble what to say once it has not worked for long, such as "the timer thread has stalled"
 * @param works whether it has worked since this was last asked. One thread asks at an interval, and must not be blocked.
 */
public record Vital(String trouble, BooleanSupplier works) {}
