package dev.weir.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each scenario on a small tmpfs, mounted in a namespace of its own so that the mount ends with the process. */
class FullDiskTest {
    private static final String MOUNT_AND_RUN = "mount -t tmpfs -o size=96m,nr_inodes=200 weir \"$0\" && exec \"$@\"";

    @TempDir
    Path disk;

    @ParameterizedTest
    @EnumSource
    void onASmallDisk(FullDiskScenario scenario, @TempDir Path temp) throws Exception {
        var command = mounting();
        command.addAll(Committer.java(FullDiskScenario.class));
        command.addAll(List.of(scenario.name(), disk.toString()));
        var output = temp.resolve("output");
        var process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(process.waitFor()).as(Files.readString(output, UTF_8)).isZero();
        } finally {
            process.destroyForcibly();
        }
    }

    /** The start of a command that runs its remaining arguments with the disk mounted. */
    private List<String> mounting() throws InterruptedException {
        for (var namespaces : List.of("-m", "-rm")) {
            var prefix = List.of("unshare", namespaces, "sh", "-c", MOUNT_AND_RUN, disk.toString());
            if (works(prefix)) {
                return new ArrayList<>(prefix);
            }
        }
        var reason = "The full-disk tests need Linux, `unshare`, and either root or user namespaces.";
        assertThat(System.getenv("CI")).as(reason).isNotEqualTo("true");
        System.err.println("SKIPPED: " + reason);
        return abort(reason);
    }

    private static boolean works(List<String> prefix) throws InterruptedException {
        var command = new ArrayList<>(prefix);
        command.add("true");
        try {
            return new ProcessBuilder(command).start().waitFor() == 0;
        } catch (IOException notInstalled) {
            return false;
        }
    }
}
