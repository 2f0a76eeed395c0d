package dev.weir.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocksdb.RocksDBException;

/** An Error that comes when a commit is in the log, and has not been counted yet. */
class BrokenOffCommitTest {
    private static final Numbered COMMITS = new Numbered(10);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theNextCommitGetsTheNextNumber(boolean afterTheMark) throws Exception {
        try (var store = RocksStore.open(folder)) {
            COMMITS.commitNext(store);
            failNextMark(store, afterTheMark);
            assertThatThrownBy(() -> COMMITS.commitNext(store)).isInstanceOf(OutOfMemoryError.class);
            store.recover();
            COMMITS.commitNext(store);
        }

        assertThat(CommitMark.read(folder.resolve("acknowledged"))).isEqualTo(3);
        try (var store = RocksStore.open(folder)) {
            assertThat(COMMITS.verify(store)).isEqualTo(3);
        }
    }

    @Test
    void aFolderInWhichNumbersWereUsedTwiceOpens() throws Exception {
        write(4, 1, 2, 2, 3, 3, 4);

        for (int expected = 6; expected < 8; expected++) {
            try (var store = RocksStore.open(folder)) {
                assertThat(COMMITS.verify(store)).isEqualTo(expected);
                COMMITS.commitNext(store);
            }
        }
    }

    @Test
    void suchAFolderIsRefusedIfItsEndIsMissing() throws Exception {
        write(4, 1, 2, 2, 3);

        assertThatThrownBy(() -> RocksStore.open(folder))
                .isInstanceOf(StoreDamagedException.class)
                .hasMessageContaining("3 of 4");
    }

    @Test
    void itsSurplusHidesNoLaterGap() throws Exception {
        write(2, 1, 2, 2);
        RocksStore.open(folder).close();
        try (var database = Database.openWritable(folder.resolve("rocksdb"))) {
            database.commit(List.of(), database.lastCommit() + 2);
        }

        assertThatThrownBy(() -> RocksStore.open(folder)).isInstanceOf(StoreDamagedException.class);
    }

    private void write(long acknowledged, long... numbers) throws IOException, RocksDBException {
        RocksStore.open(folder).close();
        try (var database = Database.openWritable(folder.resolve("rocksdb"));
                var contents = new MemoryStore()) {
            for (long number : numbers) {
                COMMITS.commitNext(contents);
                var batch = new Batch();
                contents.scan(new byte[0], new byte[] {-1, -1}, Integer.MAX_VALUE, Long.MAX_VALUE)
                        .forEach(entry -> batch.put(entry.key(), entry.value()));
                database.commit(List.of(CommitEncoder.encode(batch.changes(), List.of())), number);
            }
        }
        CommitMark.create(folder.resolve("acknowledged"), acknowledged).close();
    }

    private void failNextMark(RocksStore store, boolean afterWriting) throws IOException, ReflectiveOperationException {
        Object mark = field(VerifiedDatabase.class, "mark")
                .get(field(RocksStore.class, "rocks").get(store));
        Field file = field(CommitMark.class, "file");
        ((RandomAccessFile) file.get(mark)).close();
        file.set(mark, new RandomAccessFile(folder.resolve("acknowledged").toFile(), "rw") {
            private boolean failed;

            @Override
            public void write(byte[] bytes) throws IOException {
                if (failed || afterWriting) {
                    super.write(bytes);
                }
                if (!failed) {
                    failed = true;
                    throw new OutOfMemoryError("injected");
                }
            }
        });
    }

    private static Field field(Class<?> type, String name) throws NoSuchFieldException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
