package dev.weir.cli.agent;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "resume",
        description = "Has a paused agent replay again. Exits with 1, and says why, if it pauses again.",
        sortOptions = false)
final class ResumeCommand implements Callable<Integer> {
    @Parameters(paramLabel = "AGENT", description = StoredAgent.HELP)
    private String agent = "";

    @Option(
            names = "--accept",
            description =
                    "Lets the code give other values than the agent's callers saw. Its fields follow the new values, and stored items stay.")
    private boolean accept;

    @Mixin
    private final Report report = new Report();

    @Mixin
    private final TargetOptions targetOptions = new TargetOptions();

    @Override
    public Integer call() throws IOException {
        StoredAgent found = StoredAgent.find(agent, targetOptions);
        Map<?, ?> answer = found.post(accept ? "/resume?accept=true" : "/resume");
        report.print(
                answer,
                () -> found + (Boolean.TRUE.equals(answer.get("wasPaused")) ? "" : " was not paused, and")
                        + " is running.\n");
        return ExitCode.OK;
    }
}
