package dev.weir.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A log that is written over still has old records behind the new ones. */
class ReusedLogTest {
    private static final Numbered COMMITS = Numbered.LARGE_IN_LOG;

    @TempDir
    Path folder;

    /** With one commit, the log before has not reached the tables yet. */
    @ParameterizedTest
    @ValueSource(ints = {1, 200})
    void aKillLosesNothingAndRevivesNothing(int commitsInLog) throws IOException {
        int acknowledged = commitIntoReusedLogAndKill(commitsInLog);
        try (var store = RocksStore.open(folder)) {
            assertThat(COMMITS.verify(store)).isEqualTo(acknowledged);
        }
    }

    @Test
    void damageIsNotTakenForTheStartOfTheOldRecords() throws IOException {
        commitIntoReusedLogAndKill(3);
        Folders.flip(Folders.newest(folder, ".log"), 30_000);
        assertThatThrownBy(() -> RocksStore.open(folder)).isInstanceOf(StoreDamagedException.class);
    }

    private int commitIntoReusedLogAndKill(int commitsInLog) throws IOException {
        int acknowledged = 0;
        try (var child = new Committer(folder, COMMITS)) {
            // The second such log, so that the one before it has old records too.
            for (int reused = 0; reused < 2; ) {
                child.commit();
                var log = Folders.newest(folder, ".log");
                for (acknowledged++; log.equals(Folders.newest(folder, ".log")); acknowledged++) {
                    child.commit();
                }
                reused += Files.size(Folders.newest(folder, ".log")) > 4 << 20 ? 1 : 0;
                assertThat(acknowledged)
                        .as("commits without a log being reused")
                        .isLessThan(16_000);
            }
            for (int i = 1; i < commitsInLog; i++, acknowledged++) {
                child.commit();
            }
        }
        return acknowledged;
    }
}
