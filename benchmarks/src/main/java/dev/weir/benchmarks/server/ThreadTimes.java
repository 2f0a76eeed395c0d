package dev.weir.benchmarks.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The processor time that each thread of a process has had, by Linux's account. */
public final class ThreadTimes {
    /** The unit of those files on every common architecture. */
    private static final Duration TICK = Duration.ofMillis(10);

    /** Linux keeps 15 characters of a name. */
    public record Usage(String thread, Duration time) {}

    private final Map<Path, Usage> threads;

    private ThreadTimes(Map<Path, Usage> threads) {
        this.threads = threads;
    }

    public static boolean areKnown() {
        return Files.exists(Path.of("/proc/self/task"));
    }

    static ThreadTimes of(long pid) throws IOException {
        Map<Path, Usage> threads = new HashMap<>();
        try (Stream<Path> tasks = Files.list(Path.of("/proc/" + pid + "/task"))) {
            for (Path task : tasks.toList()) {
                try {
                    threads.put(task, parse(Files.readString(task.resolve("stat"), ISO_8859_1)));
                } catch (IOException e) {
                    if (Files.exists(task)) {
                        throw e;
                    }
                }
            }
        }
        return new ThreadTimes(threads);
    }

    private static Usage parse(String stat) {
        int nameEnd = stat.lastIndexOf(')');
        String[] fields = stat.substring(nameEnd + 2).split(" ", -1);
        long userAndSystem = Long.parseLong(fields[11]) + Long.parseLong(fields[12]);
        return new Usage(stat.substring(stat.indexOf('(') + 1, nameEnd), TICK.multipliedBy(userAndSystem));
    }

    /** Leaves out the JIT compilers, whose work does not grow with the requests. Less than a tick counts as one. */
    public Usage busiestSince(ThreadTimes earlier) {
        Usage busiest = new Usage("none", Duration.ZERO);
        for (Map.Entry<Path, Usage> thread : threads.entrySet()) {
            Usage now = thread.getValue();
            Usage before = earlier.threads.get(thread.getKey());
            Duration time = before == null ? now.time() : now.time().minus(before.time());
            if (!now.thread().contains("Compiler") && time.compareTo(busiest.time()) > 0) {
                busiest = new Usage(now.thread(), time);
            }
        }
        return new Usage(busiest.thread(), Collections.max(List.of(busiest.time(), TICK)));
    }
}
