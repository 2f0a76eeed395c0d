package dev.weir.cli.backup;

import dev.weir.cli.agent.InvokeException;
import dev.weir.cli.agent.Json;
import dev.weir.cli.agent.Report;
import dev.weir.cli.cluster.StoreOption;
import dev.weir.cluster.postgres.Import;
import dev.weir.cluster.postgres.StoreUrl;
import dev.weir.engine.core.Hold;
import dev.weir.store.Backup;
import dev.weir.store.Pages;
import dev.weir.store.RocksStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        description = "Fills a new data folder or a new database from a backup. It is held until it is released.",
        sortOptions = false)
public final class RestoreCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "What backup wrote.")
    private Path file = Path.of("");

    @Option(names = "--data", paramLabel = "DIR", description = "A folder that is new or empty. Default: weir-data")
    private @Nullable Path data;

    @Mixin
    private final StoreOption store = new StoreOption();

    @Mixin
    private final Report report = new Report();

    @Override
    public Integer call() throws IOException {
        StoreUrl database = store.parse();
        if (database != null && data != null) {
            throw InvokeException.usage("Give --data or --store, not both.");
        }
        Path folder = Objects.requireNonNullElse(data, Path.of("weir-data"));
        // Damage shows only at the end, and must not leave a half-filled folder.
        long records = Backup.verify(file);
        try (Backup backup = Backup.open(file)) {
            Pages held = Hold.marked(backup);
            var _ = database == null ? RocksStore.restore(folder, held) : Import.copy(held, database);
        }
        String place = String.valueOf(database == null ? folder : database);
        report.print(
                Json.object("restored", place, "records", records, "held", true),
                () -> "Restored " + records + " records to " + place + ".\n" + HoldCommand.HELD);
        return ExitCode.OK;
    }
}
