package dev.weir.cli.backup;

import dev.weir.cli.agent.InvokeException;
import dev.weir.cli.agent.Json;
import dev.weir.cli.agent.Report;
import dev.weir.cli.cluster.StoreOption;
import dev.weir.cluster.postgres.IdleDatabase;
import dev.weir.cluster.postgres.StoreUrl;
import dev.weir.engine.core.Hold;
import dev.weir.store.RocksStore;
import dev.weir.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "hold",
        description =
                "Holds a copy of a data folder or a database, so that it starts no effect, timer or call until it is released.",
        sortOptions = false)
public final class HoldCommand implements Callable<Integer> {
    static final String HELD = """
            The store is held: no effect, timer or call between agents starts. Serve it, and see 'weir pending'.
            Once the original has stopped for good, run 'weir release'.
            """;

    @Option(names = "--data", paramLabel = "DIR", description = "A data folder that no server is using.")
    private @Nullable Path data;

    @Mixin
    private final StoreOption store = new StoreOption();

    @Mixin
    private final Report report = new Report();

    @Override
    public Integer call() throws IOException {
        StoreUrl database = store.parse();
        if (database != null && data == null) {
            IdleDatabase.putIfAbsent(database, Hold.MARK);
        } else if (data != null && database == null) {
            try (Store folder = RocksStore.openExisting(data)) {
                folder.putIfAbsent(Hold.MARK.key(), Hold.MARK.value());
            }
        } else {
            throw InvokeException.usage("Name the copy with either --data or --store.");
        }
        report.print(Json.object("held", true), () -> HELD);
        return ExitCode.OK;
    }
}
