package dev.weir.cli.backup;

import static java.util.Objects.requireNonNull;

import dev.weir.cli.agent.InvokeException;
import dev.weir.cli.agent.Json;
import dev.weir.cli.agent.Report;
import dev.weir.cli.agent.TargetOptions;
import dev.weir.client.wire.Endpoint;
import dev.weir.client.wire.Rest;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "pending",
        description =
                "Lists what a server will do by itself: unfinished work, timers and scheduled calls, the soonest first.",
        sortOptions = false)
public final class PendingCommand implements Callable<Integer> {
    private static final String PATH = "/v1/store/pending";

    @Option(names = "--cancel", paramLabel = "ID", description = "Cancels the scheduled call with this id instead.")
    private @Nullable String cancel;

    @Mixin
    private final Report report = new Report();

    @Mixin
    private final TargetOptions targetOptions = new TargetOptions();

    @Override
    public Integer call() throws IOException {
        if (cancel != null && !cancel.matches("[0-9a-f]{48}")) {
            throw InvokeException.usage("--cancel takes the id of a scheduled call, as 'weir pending' shows it.");
        }
        Endpoint server = targetOptions.find(null, null).endpoint();
        if (cancel != null) {
            report.print(Json.parse(Rest.delete(server, PATH + "/" + cancel)), () -> "The call is cancelled.\n");
        } else {
            Map<?, ?> answer = (Map<?, ?>) Json.parse(Rest.get(server, PATH));
            report.print(
                    answer,
                    () -> table((List<?>) requireNonNull(answer.get("pending")), String.valueOf(answer.get("total"))));
        }
        return ExitCode.OK;
    }

    private static String table(List<?> items, String total) {
        String rows = Report.table(
                List.of("DUE", "KIND", "AGENT", "ID"),
                items.stream()
                        .map(item -> (Map<?, ?>) item)
                        .<List<?>>map(item -> Arrays.asList(
                                Objects.toString(item.get("due"), "now"),
                                item.get("kind"),
                                item.get("name"),
                                Objects.toString(item.get("id"), "")))
                        .toList());
        return Long.parseLong(total) > items.size() ? rows + "These are the soonest of " + total + ".\n" : rows;
    }
}
