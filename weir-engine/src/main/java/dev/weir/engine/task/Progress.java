package dev.weir.engine.task;

import org.jspecify.annotations.Nullable;

/**
 * What a scheduler has done so far.
 *
 * @param rests how often it found that nothing can run
 * @param steps grows whenever a task takes a step or gets the turn
 * @param thread where the application's code is running, or null if it is not
 * @param call that of the task which has the turn, or 0
 * @param cancelled whether that task has been made to throw from a wait
 * @param othersWait whether any other task has begun and not ended
 * @param busySinceMillis when a task got the turn after the last rest, or {@link Long#MAX_VALUE}
 */
public record Progress(
        long rests,
        long steps,
        @Nullable Thread thread,
        long call,
        boolean cancelled,
        boolean othersWait,
        long busySinceMillis) {}
