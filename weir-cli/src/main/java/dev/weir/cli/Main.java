package dev.weir.cli;

import dev.weir.cli.agent.AgentCommand;
import dev.weir.cli.backup.BackupCommand;
import dev.weir.cli.backup.HoldCommand;
import dev.weir.cli.backup.PendingCommand;
import dev.weir.cli.backup.PurgeCommand;
import dev.weir.cli.backup.ReleaseCommand;
import dev.weir.cli.backup.RestoreCommand;
import dev.weir.cli.cluster.ClusterCommand;
import dev.weir.cli.compiler.Versions;
import dev.weir.cli.stream.StreamCommand;
import dev.weir.client.wire.Rest;
import java.net.http.HttpClient;
import java.time.Duration;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code weir} command. */
@Command(name = "weir", description = "Runs durable agents on the JVM.", versionProvider = Main.Version.class)
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show Weir's version.")
    boolean version;

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"weir " + Versions.WEIR};
        }
    }

    private Main() {}

    public static void main(String[] arguments) {
        // picocli reflects on every command that it is given, and a call should load nothing of the server.
        CommandLine weir = switch (arguments.length == 0 ? "" : arguments[0]) {
            case "agent" ->
                withCommands(
                        arguments.length > 1 && arguments[1].equals("invoke")
                                ? AgentCommand.OnlyInvoke.class
                                : AgentCommand.class);
            case "serve" -> withCommands(ServeCommand.class);
            case "dev" -> withCommands(DevCommand.class);
            case "stream" -> withCommands(StreamCommand.class);
            default -> commandLine();
        };
        // A server's other threads would keep the process alive, half closed.
        Thread.currentThread().setUncaughtExceptionHandler((_, error) -> {
            try {
                error.printStackTrace(System.err);
            } finally {
                Runtime.getRuntime().halt(CommandLine.ExitCode.SOFTWARE);
            }
        });
        int exitCode = weir.execute(arguments);
        Rest.clients().forEach(HttpClient::shutdownNow);
        System.exit(exitCode);
    }

    static CommandLine commandLine() {
        return withCommands(
                NewCommand.class,
                DevCommand.class,
                BuildCommand.class,
                ServeCommand.class,
                DeployCommand.class,
                RollbackCommand.class,
                AgentCommand.class,
                StreamCommand.class,
                BackupCommand.class,
                RestoreCommand.class,
                HoldCommand.class,
                PendingCommand.class,
                ReleaseCommand.class,
                PurgeCommand.class,
                ClusterCommand.class,
                CompletionCommand.class);
    }

    private static CommandLine withCommands(Class<?>... commands) {
        CommandLine weir = new CommandLine(new Main());
        for (Class<?> command : commands) {
            weir.addSubcommand(command);
        }
        return weir.registerConverter(Duration.class, new DurationConverter())
                .setCaseInsensitiveEnumValuesAllowed(true)
                // A token or a folder may start with '@'.
                .setExpandAtFiles(false)
                .setParameterExceptionHandler(Failures::reportUsage)
                .setExecutionExceptionHandler(Failures::reportExecution);
    }
}
