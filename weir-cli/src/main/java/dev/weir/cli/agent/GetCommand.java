package dev.weir.cli.agent;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "get",
        description = "Shows an agent: how it is, its latest calls with their streams, and its forks.",
        sortOptions = false)
final class GetCommand implements Callable<Integer> {
    @Parameters(paramLabel = "AGENT", description = StoredAgent.HELP)
    private String agent = "";

    @Option(
            names = "--before",
            paramLabel = "CALL",
            description = "Of the calls that are over, show those before this one.")
    private long before;

    @Mixin
    private final Report report = new Report();

    @Mixin
    private final TargetOptions targetOptions = new TargetOptions();

    @Override
    public Integer call() throws IOException {
        Map<?, ?> details = StoredAgent.find(agent, targetOptions)
                .get("?checkpoint=true" + (before > 0 ? "&before=" + before : ""));
        report.print(details, () -> facts(details) + calls(details));
        return ExitCode.OK;
    }

    private static String facts(Map<?, ?> agent) {
        List<String> lines = new ArrayList<>(List.of(
                "Agent: " + agent.get("name"), "Revision: " + agent.get("revision"), "Status: " + agent.get("status")));
        String note = ListCommand.noteOn(agent).strip();
        if (!note.isEmpty()) {
            lines.add("Note: " + note);
        }
        if (agent.get("noCheckpoint") instanceof String why) {
            lines.add("No checkpoint: " + why + ".");
        }
        if (agent.get("forkOf") instanceof Map<?, ?> source) {
            lines.add("Fork of: " + source.get("name"));
        }
        Json.objects(agent, "forks").forEach(fork -> lines.add("Fork: " + fork.get("name")));
        return lines.stream().map(line -> Report.harmless(line) + "\n").collect(Collectors.joining());
    }

    private static String calls(Map<?, ?> agent) {
        List<List<?>> rows = Json.objects(agent, "calls").stream()
                .<List<?>>map(call -> Arrays.asList(
                        call.get("call"),
                        call.get("method"),
                        call.get("state"),
                        Objects.toString(call.get("session"), "-"),
                        streams(call)))
                .toList();
        return (rows.isEmpty()
                        ? ""
                        : "\n" + Report.table(List.of("CALL", "METHOD", "STATE", "SESSION", "STREAMS"), rows))
                + (agent.containsKey("earlier")
                        ? "For earlier calls, add --before " + agent.get("earlier") + ".\n"
                        : "");
    }

    /** The result of a method with streams is of interest only if it went wrong. */
    private static String streams(Map<?, ?> call) {
        return Json.objects(call, "streams").stream()
                .filter(stream -> Boolean.TRUE.equals(stream.get("slot"))
                        || !"result".equals(stream.get("kind"))
                        || !"completed".equals(stream.get("ending")))
                .map(stream -> stream.get("name") + ": " + stream.get("length") + ", "
                        + Objects.toString(stream.get("ending"), "open")
                        + (stream.containsKey("error") ? " (" + stream.get("error") + ")" : ""))
                .collect(Collectors.joining("; "));
    }
}
