package dev.weir.engine.operation;

/**
 * An effect whose action is computing, and not blocked.
 *
 * @param sinceMillis when its attempt began, or last emitted
 */
public record BusyEffect(Thread thread, long call, long sinceMillis) {}
