package dev.weir.cli.backup;

import dev.weir.cli.agent.Json;
import dev.weir.cli.agent.Report;
import dev.weir.cli.agent.TargetOptions;
import dev.weir.client.wire.Rest;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(
        name = "purge",
        description =
                "Rewrites a running server's data folder, so that no file holds what was erased. That takes as long as copying it.",
        sortOptions = false)
public final class PurgeCommand implements Callable<Integer> {
    private static final Duration PATIENCE = Duration.ofDays(1);

    @Mixin
    private final Report report = new Report();

    @Mixin
    private final TargetOptions targetOptions = new TargetOptions();

    @Override
    public Integer call() throws IOException {
        byte[] answer = Rest.post(targetOptions.find(null, null).endpoint(), "/v1/store/purge", new byte[0], PATIENCE);
        report.print(Json.parse(answer), () -> "Rewrote the data folder. No file of it holds what was erased.\n");
        return ExitCode.OK;
    }
}
