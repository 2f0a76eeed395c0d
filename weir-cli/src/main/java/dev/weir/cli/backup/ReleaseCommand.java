package dev.weir.cli.backup;

import dev.weir.cli.agent.Json;
import dev.weir.cli.agent.Report;
import dev.weir.cli.agent.TargetOptions;
import dev.weir.client.wire.Rest;
import dev.weir.engine.core.Hold;
import dev.weir.store.Batch;
import dev.weir.store.RocksStore;
import dev.weir.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "release",
        description = "Lets a store that is held, as after a restore, start its effects, timers and calls.",
        sortOptions = false)
public final class ReleaseCommand implements Callable<Integer> {
    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "The data folder of a server that is stopped. Without it, the running server is asked.")
    private @Nullable Path data;

    @Mixin
    private final Report report = new Report();

    @Mixin
    private final TargetOptions targetOptions = new TargetOptions();

    @Override
    public Integer call() throws IOException {
        boolean wasHeld = data != null ? release(data) : askServer();
        report.print(
                Json.object("wasHeld", wasHeld),
                () -> wasHeld
                        ? "Released the store. Its effects, timers and calls go on.\n"
                        : "The store is not held.\n");
        return ExitCode.OK;
    }

    private boolean askServer() throws IOException {
        byte[] answer = Rest.post(targetOptions.find(null, null).endpoint(), "/v1/store/release", new byte[0]);
        return Json.parse(answer) instanceof Map<?, ?> members && Boolean.TRUE.equals(members.get("wasHeld"));
    }

    private static boolean release(Path folder) {
        try (Store store = RocksStore.openExisting(folder)) {
            boolean wasHeld = Hold.isMarked(store);
            if (wasHeld) {
                store.commit(new Batch().delete(Hold.MARK.key()));
            }
            return wasHeld;
        }
    }
}
