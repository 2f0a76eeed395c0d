package dev.weir.store;

import com.sun.management.UnixOperatingSystemMXBean;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;

/** How the process's file descriptors are shared out, so that clients cannot take those that the store needs. */
public final class Descriptors {
    private static final int LIMIT = (int) Math.min(Integer.MAX_VALUE, readLimit());

    /** How many files the store keeps open. */
    static final int STORE_FILES = Math.clamp(LIMIT / 8, 32, 1024);

    private Descriptors() {}

    /** Returns how many are left for clients. An eighth stays for effects, deploys and the files of a compaction. */
    public static int forClients() {
        String[] open = new File("/dev/fd").list();
        return LIMIT - (open == null ? 0 : open.length) - STORE_FILES - Math.max(64, LIMIT / 8);
    }

    /** The bean takes long to load, so it is asked only where there is no such file. */
    private static long readLimit() {
        try {
            for (String line : Files.readAllLines(Path.of("/proc/self/limits"))) {
                if (line.startsWith("Max open files")) {
                    return Long.parseLong(line.split(" +", -1)[3]);
                }
            }
        } catch (IOException | NumberFormatException _) {
            // This is not Linux.
        }
        return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                        && unix.getMaxFileDescriptorCount() > 0
                ? unix.getMaxFileDescriptorCount()
                : Long.MAX_VALUE;
    }
}
