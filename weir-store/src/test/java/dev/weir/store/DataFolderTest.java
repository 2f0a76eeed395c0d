package dev.weir.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DataFolderTest {
    private static final Numbered COMMITS = new Numbered(10);

    @TempDir
    Path folder;

    @Test
    void aNewFolderIsPrivateAndCarriesTheFormatVersion() throws IOException {
        var data = folder.resolve("a/my data");
        RocksStore.open(data).close();

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(data)))
                .isEqualTo("rwx------");
        assertThat(data.toFile().list())
                .containsExactlyInAnyOrder("weir.format", "weir.lock", "acknowledged", "rocksdb");
        assertThat(data.resolve("weir.format")).hasContent("Weir data format " + Store.FORMAT_VERSION);
    }

    @Test
    void otherFilesMayJoinAFolderThatExists() throws IOException {
        commitOnceAndClose();
        Files.writeString(folder.resolve("token"), "kept");

        assertThat(commitOnceAndClose()).isEqualTo(2);
        assertThat(folder.resolve("token")).hasContent("kept");
    }

    @Test
    void aFolderThatAnotherProcessHoldsIsRefusedUntilThatOneDies() throws IOException {
        try (var child = new Committer(folder, COMMITS)) {
            child.commit();
            assertRefusedUntouched(StoreException.class, "another Weir process", "Stop that process");
            assertThat(child.commit()).isEqualTo(2);
        }
        assertThat(commitOnceAndClose()).isEqualTo(3);
    }

    @Test
    void aSecondOpenIsRefusedAndDoesNotLoosenTheLock(@TempDir Path elsewhere) throws IOException {
        var alias = Files.createSymbolicLink(elsewhere.resolve("alias"), folder);
        try (var store = RocksStore.open(folder)) {
            assertThatThrownBy(() -> RocksStore.open(alias))
                    .isInstanceOf(StoreException.class)
                    .hasMessageContainingAll(alias.toString(), "in use by this process");
            try (var child = new Committer(folder, COMMITS)) {
                assertThat(child.nextLine()).contains(folder.toString(), "another Weir process");
            }
            assertThat(COMMITS.commitNext(store)).isEqualTo(1);
        }
        Files.delete(alias);
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "", "Weir data for", "Weir data format 2\n"})
    void anEarlierFormatIsRaisedByTheFirstCommitWhateverACrashLeftOfTheDraft(String draft) throws IOException {
        commitOnceAndClose();
        var format = Files.writeString(folder.resolve("weir.format"), "Weir data format 1\n");
        if (!draft.equals("none")) {
            Files.writeString(folder.resolve("weir.format.new"), draft);
        }

        try (var store = RocksStore.open(folder)) {
            assertThat(format).hasContent("Weir data format 1");
            assertThat(COMMITS.commitNext(store)).isEqualTo(2);
            assertThat(format).hasContent("Weir data format 2");
        }
        assertThat(folder.resolve("weir.format.new")).doesNotExist();
    }

    @Test
    void nothingIsCommittedUntilTheFormatIsRaised() throws IOException {
        commitOnceAndClose();
        var format = Files.writeString(folder.resolve("weir.format"), "Weir data format 1\n");
        var obstacle = Files.createDirectory(folder.resolve("weir.format.new"));

        try (var store = RocksStore.open(folder)) {
            assertThatThrownBy(() -> COMMITS.commitNext(store)).isInstanceOf(StoreException.class);
            assertThat(format).hasContent("Weir data format 1");

            Files.delete(obstacle);
            store.recover();
            assertThat(COMMITS.commitNext(store)).isEqualTo(2);
            assertThat(format).hasContent("Weir data format 2");
        }
    }

    @Test
    void aNewerFormatIsRefused() throws IOException {
        commitOnceAndClose();
        int newer = Store.FORMAT_VERSION + 1;
        Files.writeString(folder.resolve("weir.format"), "Weir data format " + newer + "\nand more\n");
        assertRefusedUntouched(StoreException.class, "format version " + newer, "Upgrade Weir");

        Files.delete(folder.resolve("weir.lock"));
        assertRefusedUntouched(StoreException.class, "format version " + newer, "Upgrade Weir");
    }

    @ParameterizedTest
    @ValueSource(strings = {"notes.txt", ".hidden", "rocksdb"})
    void someoneElsesFolderIsRefused(String name) throws IOException {
        Files.writeString(folder.resolve(name), "mine");

        assertRefusedUntouched(StoreException.class, "not a Weir data folder", "empty folder");
    }

    @Test
    void aFileIsRefused() throws IOException {
        folder = Files.writeString(folder.resolve("file"), "mine");

        assertRefusedUntouched(StoreException.class, "is a file");
    }

    @Test
    void aLostOrUnreadableFormatFileIsDamage() throws IOException {
        commitOnceAndClose();
        Folders.cut(folder.resolve("weir.format"), 0);
        assertRefusedUntouched(StoreDamagedException.class, "weir.format");

        Files.delete(folder.resolve("weir.format"));
        assertRefusedUntouched(StoreDamagedException.class, "weir.format");
    }

    @Test
    void aLostDatabaseIsDamage() throws IOException {
        commitOnceAndClose();
        Folders.delete(folder.resolve("rocksdb"));

        assertRefusedUntouched(StoreDamagedException.class, "rocksdb");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "lost+found",
                "weir.lock",
                "weir.lock weir.format.new",
                "weir.lock weir.format.new rocksdb/LOCK rocksdb/LOG rocksdb/IDENTITY rocksdb/MANIFEST-000001"
            })
    void aCreationThatStoppedEarlyIsFinished(String emptyFiles) throws IOException {
        for (var name : emptyFiles.split(" ", -1)) {
            Files.createDirectories(folder.resolve(name).getParent());
            Files.createFile(folder.resolve(name));
        }

        assertThat(commitOnceAndClose()).isEqualTo(1);
        assertThat(commitOnceAndClose()).isEqualTo(2);
    }

    @Test
    void aCreationThatStoppedBeforeItsLastStepIsFinished() throws IOException {
        RocksStore.open(folder).close();
        Files.move(folder.resolve("weir.format"), folder.resolve("weir.format.new"));

        assertThat(commitOnceAndClose()).isEqualTo(1);
    }

    private int commitOnceAndClose() {
        try (var store = RocksStore.open(folder)) {
            COMMITS.commitNext(store);
            return COMMITS.verify(store);
        }
    }

    private void assertRefusedUntouched(Class<? extends StoreException> type, String... words) throws IOException {
        var before = Folders.contents(folder);
        assertThatThrownBy(() -> RocksStore.open(folder))
                .isExactlyInstanceOf(type)
                .hasMessageContaining(folder.toString())
                .hasMessageContainingAll(words);
        assertThat(Folders.contents(folder)).isEqualTo(before);
    }
}
