package dev.weir.server.supervision;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the JVM knows of the threads of a node that has a problem. */
final class Threads {
    private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
    private static final int FRAMES = 24;

    private Threads() {}

    /** Only a debugger suspends a single thread. */
    static boolean isAnySuspended() {
        return all().stream().anyMatch(ThreadInfo::isSuspended);
    }

    /** Logs on a thread of its own, since the log may be what is blocked. */
    static void report(String problem, boolean withStacks) {
        Thread.ofPlatform()
                .name("weir-report")
                .daemon()
                .start(() -> LOG.warn(
                        "Weir is not healthy, and stops unless this passes: {}.{}",
                        problem,
                        withStacks ? stacks() : ""));
    }

    private static String stacks() {
        return all().stream()
                .filter(thread -> thread.getThreadName()
                        .matches("weir-(commit|timer|background).*|vert\\.x-(acceptor|eventloop).*"))
                .map(Threads::describe)
                .collect(Collectors.joining());
    }

    private static String describe(ThreadInfo thread) {
        String owner = thread.getLockOwnerName();
        return "\n" + thread.getThreadName() + " is " + thread.getThreadState()
                + (owner == null ? "" : " on a lock of " + owner)
                + Arrays.stream(thread.getStackTrace())
                        .map(frame -> "\n\tat " + frame)
                        .collect(Collectors.joining());
    }

    private static List<ThreadInfo> all() {
        return List.of(ManagementFactory.getThreadMXBean().dumpAllThreads(false, false, FRAMES));
    }
}
