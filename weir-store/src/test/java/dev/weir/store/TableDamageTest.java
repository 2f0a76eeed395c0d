package dev.weir.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Harms the files that commits move to from the log. */
class TableDamageTest {
    private static final int COUNT = 100;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({".sst, 1000", ".blob, 40000", ".payload, 200000"})
    void aFlippedByteFailsTheReadsThatMeetItAndNoOthers(String file, int valueBytes) throws IOException {
        var commits = commitAndClose(valueBytes);
        var harmed = Folders.newest(folder, file);
        Folders.flip(harmed, Files.size(harmed) / 2);

        try (var store = RocksStore.open(folder)) {
            int refused = 0;
            for (int number = 1; number <= COUNT; number++) {
                try {
                    assertThat(store.get(Numbered.key(number))).isEqualTo(commits.value(number));
                } catch (StoreDamagedException e) {
                    assertThat(e).hasMessageContaining(folder.toString());
                    refused++;
                }
            }
            assertThat(refused).isBetween(1, COUNT / 4);
            assertThatThrownBy(() -> Numbered.entries(store)).isInstanceOf(StoreDamagedException.class);
        }
    }

    @ParameterizedTest
    @CsvSource({".sst, 20", ".blob, 40000", ".payload, 140000", "MANIFEST, 20", "CURRENT, 20"})
    void noFlippedByteChangesWhatIsRead(String file, int valueBytes, @TempDir Path copies) throws IOException {
        var commits = commitAndClose(valueBytes);
        long size = Files.size(Folders.newest(folder, file));
        int reported = 0;
        for (int step = 0; step <= 20; step++) {
            var copy = copies.resolve("copy" + step);
            Folders.copy(folder, copy);
            Folders.flip(Folders.newest(copy, file), (size - 1) * step / 20);
            try (var store = RocksStore.open(copy)) {
                assertThat(commits.verify(store)).isEqualTo(COUNT);
            } catch (StoreDamagedException e) {
                reported++;
            }
        }
        assertThat(reported).isPositive();
    }

    @ParameterizedTest
    @CsvSource({".sst, 40000", ".blob, 40000", ".payload, 140000", "MANIFEST, 40000", "CURRENT, 40000"})
    void aFileThatIsCutOrDeletedIsReported(String file, int valueBytes) throws IOException {
        commitAndClose(valueBytes);
        var harmed = Folders.newest(folder, file);

        Folders.cut(harmed, Files.size(harmed) / 2);
        assertDamaged(Numbered::entries);
        Files.delete(harmed);
        assertDamaged(Numbered::entries);
    }

    @Test
    void aTableThatTheManifestForgotIsReportedThoughLaterCommitsAreThere() throws IOException {
        var commits = Numbered.LARGE_IN_LOG;
        long manifestBeforeFlush;
        try (var child = new Committer(folder, commits)) {
            child.commit();
            var firstLog = Folders.newest(folder, ".log");
            manifestBeforeFlush = Files.size(Folders.newest(folder, "MANIFEST"));
            while (Files.exists(firstLog)) {
                child.commit();
            }
            child.commit();
        }
        Folders.cut(Folders.newest(folder, "MANIFEST"), manifestBeforeFlush);

        assertDamaged(_ -> {});
    }

    @Test
    void damageThatCompactionMeetsStopsCommitsForGood() throws IOException {
        // Each closing adds a table, and the fourth table starts a compaction.
        for (int tables = 0; tables < 3; tables++) {
            commitAndClose(1000);
        }
        var harmed = Folders.newest(folder, ".sst");
        Folders.flip(harmed, Files.size(harmed) / 2);
        commitAndClose(1000);

        try (var store = RocksStore.open(folder)) {
            assertThatThrownBy(() -> {
                        while (!Thread.interrupted()) {
                            store.commit(new Batch());
                        }
                    })
                    .isInstanceOf(StoreDamagedException.class);
            assertThatThrownBy(store::recover).isInstanceOf(StoreDamagedException.class);
            assertThat(Numbered.latest(store)).isEqualTo(4 * COUNT);
        }
    }

    private Numbered commitAndClose(int valueBytes) {
        var commits = new Numbered(valueBytes);
        try (var store = RocksStore.open(folder)) {
            for (int i = 0; i < COUNT; i++) {
                commits.commitNext(store);
            }
        }
        return commits;
    }

    private void assertDamaged(Consumer<Store> read) {
        assertThatThrownBy(() -> {
                    try (var store = RocksStore.open(folder)) {
                        read.accept(store);
                    }
                })
                .isInstanceOf(StoreDamagedException.class);
    }
}
