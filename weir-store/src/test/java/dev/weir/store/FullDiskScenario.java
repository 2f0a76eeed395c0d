package dev.weir.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** The parts of {@link FullDiskTest} that run where the small disk is mounted. */
enum FullDiskScenario {
    RECOVERS_AGAIN_AND_AGAIN {
        @Override
        void run(Path folder, Path ballast) throws IOException {
            int held = 0;
            try (var store = RocksStore.open(folder)) {
                for (int round = 0; round < 3; round++) {
                    fill(ballast, 3 * MIB);
                    int acknowledged = commitUntilFull(store, folder);
                    assertThat(acknowledged).isGreaterThan(held);
                    assertOnlyReads(store, folder, acknowledged);

                    // Too little to go on for long.
                    Folders.cut(ballast, Files.size(ballast) - MIB);
                    assertOnlyReads(store, folder, acknowledged);

                    Files.delete(ballast);
                    held = assertRecovers(store, acknowledged);
                }
            }
            assertHolds(folder, held);
        }
    },
    RECOVERS_FROM_A_FAILED_FLUSH {
        @Override
        void run(Path folder, Path ballast) throws IOException {
            int held;
            try (var store = RocksStore.open(folder)) {
                // Room for the log of one memtable, but not for the table that it turns into.
                fill(ballast, 48 * MIB);
                int acknowledged = commitUntilFull(store, folder);
                assertOnlyReads(store, folder, acknowledged);

                Files.delete(ballast);
                held = assertRecovers(store, acknowledged);
            }
            assertHolds(folder, held);
        }
    },
    RECOVERS_FROM_A_PAYLOAD_THAT_DID_NOT_FIT {
        @Override
        void run(Path folder, Path ballast) throws IOException {
            var commits = Numbered.IN_PAYLOAD_FILES;
            int[] acknowledged = {0};
            try (var store = RocksStore.open(folder)) {
                fill(ballast, 3 * MIB);
                assertFull(folder, () -> {
                    for (int i = 0; i < 100; i++) {
                        acknowledged[0] = commits.commitNext(store);
                    }
                });
                assertFull(folder, store::recover);
                assertThat(commits.verify(store)).isPositive().isEqualTo(acknowledged[0]);
                Files.delete(ballast);
                store.recover();
                commits.commitNext(store);
            }
            try (var store = RocksStore.open(folder)) {
                assertThat(commits.verify(store)).isEqualTo(acknowledged[0] + 1);
            }
        }
    },

    SERVES_READS_AFTER_A_RESTART {
        @Override
        void run(Path folder, Path ballast) throws IOException {
            int acknowledged;
            try (var store = RocksStore.open(folder)) {
                fill(ballast, 3 * MIB);
                acknowledged = commitUntilFull(store, folder);
            }
            try (var store = RocksStore.open(folder)) {
                assertOnlyReads(store, folder, acknowledged);

                Files.delete(ballast);
                assertRecovers(store, acknowledged);
            }
        }
    },
    CLOSES_WITH_NO_ROOM_TO_FLUSH {
        @Override
        void run(Path folder, Path ballast) throws IOException {
            try (var store = RocksStore.open(folder)) {
                COMMITS.commitNext(store);
                fill(ballast, 0);
            }
            assertHolds(folder, 1);
        }
    },
    SERVES_READS_WITH_SPACE_BUT_TOO_FEW_INODES {
        @Override
        void run(Path folder, Path ballast) throws IOException {
            try (var store = RocksStore.open(folder)) {
                COMMITS.commitNext(store);
            }
            Files.createDirectory(ballast);
            assertThatIOException().isThrownBy(() -> {
                for (int name = 0; name < 1000; name++) {
                    Files.createFile(ballast.resolve("" + name));
                }
            });
            try (var store = RocksStore.open(folder)) {
                assertOnlyReads(store, folder, 1);

                // Enough for the probe, so that it is RocksDB's own opening that fails.
                Files.delete(ballast.resolve("0"));
                assertFull(folder, store::recover);
                assertThat(COMMITS.verify(store)).isEqualTo(1);

                Folders.delete(ballast);
                assertRecovers(store, 1);
            }
        }
    },
    FINISHES_A_CREATION_THAT_RAN_OUT_OF_ROOM {
        @Override
        void run(Path folder, Path ballast) throws IOException {
            for (int pages = 0; pages < 4; pages++) {
                fill(ballast, pages * 4096L);
                assertFull(folder, () -> RocksStore.open(folder));

                Files.delete(ballast);
                try (var store = RocksStore.open(folder)) {
                    assertThat(COMMITS.commitNext(store)).isEqualTo(1);
                }
                Folders.delete(folder);
            }
        }
    };

    private static final long MIB = 1 << 20;
    private static final Numbered COMMITS = Numbered.LARGE_IN_LOG;

    abstract void run(Path folder, Path ballast) throws IOException;

    public static void main(String[] arguments) throws IOException {
        var disk = Path.of(arguments[1]);
        valueOf(arguments[0]).run(disk.resolve("data"), disk.resolve("ballast"));
    }

    private static void fill(Path ballast, long bytesLeft) throws IOException {
        try (var file = new RandomAccessFile(ballast.toFile(), "rw")) {
            var chunk = new byte[(int) MIB];
            assertThatIOException().isThrownBy(() -> {
                for (int i = 0; i < 1000; i++) {
                    file.write(chunk);
                }
            });
            file.setLength(file.length() - bytesLeft);
        }
    }

    private static int commitUntilFull(Store store, Path folder) {
        int[] acknowledged = {0};
        assertFull(folder, () -> {
            for (int i = 0; i < 2000; i++) {
                acknowledged[0] = COMMITS.commitNext(store);
            }
        });
        return acknowledged[0];
    }

    private static void assertOnlyReads(Store store, Path folder, int acknowledged) {
        assertFull(folder, () -> store.commit(new Batch()));
        assertFull(folder, store::recover);
        assertFull(folder, () -> store.commit(new Batch()));
        assertThat(COMMITS.verify(store)).isBetween(acknowledged, acknowledged + 1);
    }

    /** Returns the number of the last commit made after the recovery. */
    private static int assertRecovers(Store store, int acknowledged) {
        assertThatThrownBy(() -> store.commit(new Batch())).isInstanceOf(StoreException.class);
        store.recover();
        int recovered = COMMITS.verify(store);
        assertThat(recovered).isBetween(acknowledged, acknowledged + 1);
        for (int i = 0; i < 10; i++) {
            COMMITS.commitNext(store);
        }
        assertThat(COMMITS.verify(store)).isEqualTo(recovered + 10);
        return recovered + 10;
    }

    private static void assertHolds(Path folder, int commits) {
        try (var store = RocksStore.open(folder)) {
            assertThat(COMMITS.verify(store)).isEqualTo(commits);
        }
    }

    private static void assertFull(Path folder, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isExactlyInstanceOf(StoreException.class)
                .hasMessageContainingAll(folder.toString(), "is full", "Free");
    }
}
