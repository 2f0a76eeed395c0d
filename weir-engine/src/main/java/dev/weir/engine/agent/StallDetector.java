package dev.weir.engine.agent;

import dev.weir.engine.core.Platform;
import dev.weir.engine.task.Progress;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Notices an agent whose code spins, blocks or emits without pause. Guarded by the partition's lock. */
final class StallDetector {
    private static final Logger LOG = LoggerFactory.getLogger(StallDetector.class);
    private static final long PATIENCE_MILLIS = 5000;

    private final Platform platform;
    private Progress last = new Progress(-1, -1, null);
    private long restedMillis;
    private long steppedMillis;
    private @Nullable String finding;

    StallDetector(Platform platform) {
        this.platform = platform;
    }

    /** Logs a finding once, however long it lasts. A replay takes steps without pause by its nature. */
    void observe(String agent, Progress progress, boolean replaying, long nowMillis) {
        Thread thread = progress.thread();
        restedMillis = progress.rests() != last.rests() || replaying ? nowMillis : restedMillis;
        steppedMillis = progress.steps() != last.steps() || thread == null ? nowMillis : steppedMillis;
        last = progress;
        String before = finding;
        if (nowMillis - steppedMillis >= PATIENCE_MILLIS) {
            finding = "Its code spins or blocks, and its other calls wait. Move slow work into an effect.";
        } else if (nowMillis - restedMillis >= PATIENCE_MILLIS) {
            finding = "It reads or emits without pause. If that is not meant, cancel its stream.";
        } else {
            finding = null;
        }
        String now = finding;
        if (now != null && !now.equals(before)) {
            platform.runInBackground(() ->
                    LOG.warn("{} has been busy for {} s. {}{}", agent, PATIENCE_MILLIS / 1000, now, stackOf(thread)));
        }
    }

    @Nullable
    String finding() {
        return finding;
    }

    private static String stackOf(@Nullable Thread thread) {
        return thread == null
                ? ""
                : Stream.of(thread.getStackTrace())
                        .limit(12)
                        .map(frame -> "\n\tat " + frame)
                        .collect(Collectors.joining());
    }
}
