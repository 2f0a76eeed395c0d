package dev.weir.engine.task;

import org.jspecify.annotations.Nullable;

/**
 * What a scheduler has done so far.
 *
 * @param rests how often it found that nothing can run
 * @param steps how often its tasks have read, emitted or waited
 * @param thread where the code of the running task was last seen, or null while no task runs
 */
public record Progress(long rests, long steps, @Nullable Thread thread) {}
