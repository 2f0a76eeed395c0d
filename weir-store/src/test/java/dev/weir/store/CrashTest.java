package dev.weir.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CrashTest {
    @TempDir
    Path folder;

    @TempDir
    Path temp;

    /** The longer rounds fill a memtable or a payload file, and are killed around the start of the next. */
    @ParameterizedTest
    @CsvSource({"61440, 550", "262144, 130"})
    void killsInMidStreamLoseNothingAcknowledged(int valueBytes, int filling) throws IOException {
        var commits = new Numbered(valueBytes);
        int acknowledged = 0;
        for (int round : new int[] {1, filling, 17, filling + 10}) {
            try (var child = new Committer(folder, commits)) {
                child.request(round + 50);
                for (int i = 0; i < round; i++) {
                    int number = Integer.parseInt(child.nextLine());
                    assertThat(number).isGreaterThan(acknowledged);
                    acknowledged = number;
                }
                acknowledged += child.kill().size();
            }
        }
        try (var store = RocksStore.open(folder)) {
            assertThat(commits.verify(store)).isBetween(acknowledged, acknowledged + 1);
        }
    }

    @Test
    void killsLeaveNoNativeLibraryBehind() throws IOException {
        var abandoned = Files.createDirectory(temp.resolve("weir-rocksdb-999999999-1"));
        Files.createFile(abandoned.resolve("librocksdbjni-linux64.so"));
        var inUse = Files.createDirectory(
                temp.resolve("weir-rocksdb-" + ProcessHandle.current().pid() + "-1"));

        try (var child = new Committer(folder, new Numbered(1), "-Djava.io.tmpdir=" + temp)) {
            child.commit();
        }

        assertThat(Folders.contents(temp)).containsOnlyKeys(temp, inUse);
    }

    @Test
    void anUnusableTemporaryFolderIsNamed() throws IOException {
        var missing = temp.resolve("missing");
        try (var child = new Committer(folder, new Numbered(1), "-Djava.io.tmpdir=" + missing)) {
            assertThat(child.nextLine()).contains("native library", missing.toString(), "-Djava.io.tmpdir");
        }
    }
}
