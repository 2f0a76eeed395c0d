package dev.weir.benchmarks.server;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Starts DBOS and Temporal, each with a JVM that runs the workflow behind HTTP. */
final class WorkflowPeers {
    /** Set by {@code benchmarks/run}, and only where there is no network but loopback. */
    private static final @Nullable String CLASS_PATH = System.getProperty("weir.workflows");

    private static final @Nullable String TEMPORAL = System.getProperty("weir.temporal");

    private WorkflowPeers() {}

    static boolean hasDbos() {
        return CLASS_PATH != null;
    }

    static boolean hasTemporal() {
        return CLASS_PATH != null && TEMPORAL != null;
    }

    static ServerProcess dbos(String jdbcUrl) throws IOException {
        return application("workflows.OnDbos", jdbcUrl);
    }

    static ServerProcess temporalServer(Path folder) throws IOException {
        int port = ServerProcess.freePort();
        int httpPort = ServerProcess.freePort();
        ProcessBuilder command = new ProcessBuilder(
                requireNonNull(TEMPORAL),
                "server",
                "start-dev",
                "--headless",
                "--disable-config-env",
                "--disable-config-file",
                "--log-level=error",
                "--ip=127.0.0.1",
                "--port=" + port,
                "--http-port=" + httpPort,
                "--db-filename=" + folder.resolve("temporal.db"),
                // Its default journal takes several syncs for each commit, and this one takes one.
                "--sqlite-pragma=journal_mode=wal",
                "--sqlite-pragma=synchronous=full",
                // It has one shard, which by default looks for new tasks only 20 times a second.
                "--dynamic-config-value=history.transferProcessorMaxPollRPS=10000",
                "--dynamic-config-value=system.enableActivityEagerExecution=true",
                "--dynamic-config-value=system.enableEagerWorkflowStart=true",
                "--dynamic-config-value=frontend.enableServerVersionCheck=false");
        command.environment().put("TEMPORAL_VERSION_CHECK_DISABLED", "true");
        return new ServerProcess(command, port, httpPort);
    }

    static ServerProcess temporalWorker(ServerProcess server) throws IOException {
        return application("workflows.OnTemporal", server.origin().getAuthority());
    }

    private static ServerProcess application(String main, String backEnd) throws IOException {
        int port = ServerProcess.freePort();
        return new ServerProcess(
                new ProcessBuilder(
                        Commands.jdkTool("java"),
                        "--sun-misc-unsafe-memory-access=allow",
                        "--enable-native-access=ALL-UNNAMED",
                        "-Dio.grpc.netty.shaded.io.netty.machineId=00:00:00:00:00:01",
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                        "-cp",
                        requireNonNull(CLASS_PATH),
                        main,
                        Integer.toString(port),
                        backEnd),
                port,
                port);
    }
}
