package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.weir.cluster.LocalPostgres;
import dev.weir.engine.journal.StoredJournal;
import dev.weir.store.Backup;
import dev.weir.store.RocksStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Opens and resumes what each released format version stored, with the code that was deployed in it. */
class FormatTest {
    private static final Path FORMATS = Path.of("formats").toAbsolutePath();
    private static final int KILLS_MAX = 10;
    private static final String MIGRATING = "Agents of format 1 are being given checkpoints.";
    private static final String MIGRATED = "All agents of format 1 are migrated.";

    @TempDir
    Path folder;

    static Stream<String> versions() {
        return Stream.of(FORMATS.toFile().list()).sorted();
    }

    @ParameterizedTest
    @MethodSource("versions")
    void aDataFolderResumes(String version) throws IOException {
        zip("--extract", "--file", FORMATS.resolve(version).resolve("folder.zip"), "--dir", folder);
        finish(version, Weir.serving(folder, "--plain-streams"));
    }

    @ParameterizedTest
    @MethodSource("versions")
    void aDatabaseResumes(String version) throws IOException {
        zip("--extract", "--file", FORMATS.resolve(version).resolve("postgres.zip"), "--dir", folder);
        try (LocalPostgres postgres = new LocalPostgres(Ports.reserve())) {
            String url = postgres.newDatabase();
            LocalPostgres.client(
                    "psql",
                    "--set",
                    "ON_ERROR_STOP=1",
                    "--file",
                    folder.resolve("dump.sql").toString(),
                    url);
            finish(version, Weir.onStore(folder, url, "--plain-streams"));
        }
    }

    @ParameterizedTest
    @MethodSource("versions")
    void aBackupOfADatabaseIsRestoredIntoAnother(String version) throws IOException {
        zip("--extract", "--file", FORMATS.resolve(version).resolve("postgres.zip"), "--dir", folder);
        try (LocalPostgres postgres = new LocalPostgres(Ports.reserve());
                Shell shell = new Shell(folder, Weir.serving(folder))) {
            String url = postgres.newDatabase();
            shell.run("./weir restore backup.weir --store " + url).expect(0);
            finish(version, Weir.onStore(folder, url, "--plain-streams"), true);
        }
    }

    @Test
    void aMigrationThatAKillInterruptedIsFinishedByTheNextStart() throws IOException {
        // A kill that comes too late leaves nothing to finish, and is tried again on a fresh copy.
        for (int attempt = 1; attempt <= KILLS_MAX; attempt++) {
            Path copy = Files.createDirectory(folder.resolve("copy" + attempt));
            zip("--extract", "--file", FORMATS.resolve("1/folder.zip"), "--dir", copy);
            try (Weir weir = Weir.serving(copy, "--plain-streams")) {
                weir.killOnceItLogs(MIGRATING);
                String killed = weir.log();
                if (!killed.contains(MIGRATED)
                        && weir.start().log().substring(killed.length()).contains(MIGRATING)) {
                    try (Shell shell = new Shell(copy, weir)) {
                        assertMigrated(weir, shell);
                        Unfinished.finish(weir, shell);
                    }
                    return;
                }
            }
        }
        fail("No start went on with a migration");
    }

    private void finish(String version, Weir server) throws IOException {
        finish(version, server, false);
    }

    private void finish(String version, Weir server, boolean restored) throws IOException {
        try (Weir weir = server.start();
                Shell shell = new Shell(folder, weir)) {
            assertThat(weir.api("POST", "/v1/store/release").send().expect(200).text())
                    .isEqualTo("{\"wasHeld\":" + restored + "}");
            if (version.equals("1")) {
                assertMigrated(weir, shell);
            }
            Unfinished.finish(weir, shell);
        }
    }

    /** Looks into a backup, since a request to an agent would give it a checkpoint. */
    private static void assertMigrated(Weir weir, Shell shell) throws IOException {
        Await.until(() -> weir.log().contains(MIGRATED));
        shell.run("./weir backup migrated.weir").expect(0);
        Path data = shell.folder().resolve("migrated");
        try (Backup backup = Backup.open(shell.folder().resolve("migrated.weir"))) {
            RocksStore.restore(data, backup);
        }
        try (RocksStore store = RocksStore.open(data)) {
            assertThat(StoredAgent.all(weir))
                    .hasSizeGreaterThan(5)
                    .filteredOn(
                            agent -> StoredJournal.load(store, agent.owner()).checkpoint() == null)
                    .as("the agents without a checkpoint, of which one is in the middle of a sleep")
                    .extracting(StoredAgent::name)
                    .containsExactly("diary/local/Diary(\"clock\")");
        }
        assertThat(Diaries.journal(weir, "old")).contains("Took a snapshot");
    }

    /** Makes the fixtures of a new format version. It refuses to replace any. */
    @Test
    @EnabledIfSystemProperty(named = "weir.freeze", matches = "[0-9]+")
    void freeze() throws IOException {
        Path target = Files.createDirectory(FORMATS.resolve(System.getProperty("weir.freeze")));
        Path embedded = Files.createDirectory(folder.resolve("embedded"));
        try (Weir weir = new Weir(folder, embedded.resolve("data"), (Path) null, "--plain-streams").start();
                Shell shell = new Shell(embedded, weir)) {
            Unfinished.begin(weir, shell);
            // A stop writes tables, and the kill leaves the last commits in the log.
            weir.stop();
            Unfinished.setTimers(weir.start());
            weir.kill();
            shell.run("rm -r data/code data/rocksdb/LOG*").expect(0);
        }
        pack(target.resolve("folder.zip"), embedded, "data");

        try (LocalPostgres postgres = new LocalPostgres(Ports.reserve())) {
            String url = postgres.newDatabase();
            try (Weir weir = Weir.onStore(folder, url, "--plain-streams").start();
                    Shell shell = new Shell(folder, weir)) {
                Unfinished.begin(weir, shell);
                Unfinished.setTimers(weir);
                shell.run("./weir backup backup.weir").expect(0);
            }
            Path dump = folder.resolve("dump.sql");
            LocalPostgres.client("pg_dump", "--no-owner", "--file", dump.toString(), url);
            // Older releases of psql do not know these commands.
            Files.writeString(dump, Files.readString(dump).replaceAll("(?m)^\\\\(un)?restrict .*", ""));
        }
        pack(target.resolve("postgres.zip"), folder, "dump.sql", "backup.weir");
    }

    private static void pack(Path zip, Path from, String... names) {
        zip(Stream.concat(
                        Stream.of("--create", "--no-manifest", "--file", zip),
                        Stream.concat(Stream.of(names), Stream.of("saved.json", "notes.json"))
                                .flatMap(name -> Stream.of("-C", from, name)))
                .toArray());
    }

    private static void zip(Object... arguments) {
        String[] words = Stream.of(arguments).map(String::valueOf).toArray(String[]::new);
        assertThat(ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, words))
                .isZero();
    }
}
