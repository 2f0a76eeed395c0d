package dev.weir.cli;

import static java.util.Objects.requireNonNull;

import dev.weir.cli.cluster.ClusterOptions;
import dev.weir.cli.cluster.StoreOption;
import dev.weir.cli.compiler.ApplicationClassLoader;
import dev.weir.cli.compiler.Folders;
import dev.weir.cli.log.LogOptions;
import dev.weir.client.wire.TokenFiles;
import dev.weir.cluster.ClusterNode;
import dev.weir.cluster.ClusterSettings;
import dev.weir.cluster.postgres.StoreUrl;
import dev.weir.server.Server;
import dev.weir.server.ServerSettings;
import dev.weir.server.deploy.Deployments;
import dev.weir.server.vault.Vault;
import dev.weir.store.RocksStore;
import dev.weir.store.Store;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
        name = "serve",
        description = "Runs a server for the applications that are deployed to it, until it is stopped.",
        footer =
                "%nTIME is a whole number with ms, s, m, h or d, as in 500ms. SIZE is bytes, or a number with KiB, MiB, GiB or TiB.",
        abbreviateSynopsis = true,
        sortOptions = false)
final class ServeCommand implements Callable<Integer> {

    private final PrintWriter out = new PrintWriter(System.out, true, System.out.charset());
    private final PrintWriter err = new PrintWriter(System.err, true, System.err.charset());

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "The data folder, which one server uses at a time. Default: weir-data")
    private @Nullable Path data;

    @Mixin
    private final StoreOption storeOption = new StoreOption();

    @Mixin
    private final StoreKeyOptions keyOptions = new StoreKeyOptions();

    @Mixin
    private final ClusterOptions clusterOptions = new ClusterOptions();

    @Spec
    private @Nullable CommandSpec spec;

    @Mixin
    private final ServerOptions serverOptions = new ServerOptions();

    @Mixin
    private final LimitOptions limitOptions = new LimitOptions();

    @Mixin
    private final AccessOptions accessOptions = new AccessOptions();

    @Mixin
    private final LogOptions logOptions = new LogOptions();

    @Option(names = "--plain-streams", description = "Serves plain streams, to anybody who can reach the agents' port.")
    private boolean plainStreams;

    @Option(
            names = "--drain-timeout",
            paramLabel = "TIME",
            description =
                    "How long running effects may take after SIGTERM, or hold up a partition that moves. Default: 20s")
    private Duration drainTimeout = Duration.ofSeconds(20);

    @Override
    public Integer call() throws IOException, InterruptedException {
        logOptions.apply();
        boolean tokenIsKnown = accessOptions.takeTokenFrom(System.getenv());
        ServerSettings settings = accessOptions.applyTo(
                limitOptions.applyTo(serverOptions.settings()).plainStreams(plainStreams));
        StoreUrl url = storeOption.parse();
        ClusterSettings cluster = clusterOptions.settings(url != null);
        if (url != null && data != null) {
            throw new ParameterException(
                    requireNonNull(spec).commandLine(),
                    "Give --data or --store, not both. 'weir cluster import' copies a folder into a database.");
        }
        try (StopSignal stop = new StopSignal(drainTimeout);
                Telemetry _ = Telemetry.attachTo(settings, System.getenv())) {
            if (url == null) {
                Path folder = Objects.requireNonNullElse(data, Path.of("weir-data"));
                try (Store store = RocksStore.open(folder)) {
                    serve(
                            settings.storeKeys(keyOptions.keysFor(folder)),
                            store,
                            folder.toString(),
                            folder.resolve("code"),
                            tokenIsKnown,
                            stop);
                }
            } else {
                Path code = Files.createTempDirectory("weir-code");
                try (ClusterNode node = new ClusterNode(url, cluster, drainTimeout)) {
                    stop.onRequest(node::cancelStart);
                    serve(
                            settings.cluster(node).storeKeys(keyOptions.keysFor(null)),
                            node.store(),
                            url.toString(),
                            code,
                            tokenIsKnown,
                            stop);
                } finally {
                    Folders.delete(code);
                }
            }
            out.println("Stopped.");
        }
        return ExitCode.OK;
    }

    private void serve(
            ServerSettings settings, Store store, String place, Path code, boolean tokenIsKnown, StopSignal stop)
            throws IOException, InterruptedException {
        Vault vault = Vault.open(store, settings.storeKeys());
        Deployments deployments = new Deployments(
                store, vault, (classes, path) -> new ApplicationClassLoader(classes, path).classes(), code);
        try (LocalToken local = new LocalToken(System.getenv(), err);
                Server server =
                        Server.start(settings.consoleCode(local.value()).onFailure(stop::fail), store, deployments)) {
            // The other nodes of a cluster would not know this one's local token.
            if (!tokenIsKnown && storeOption.parse() == null) {
                local.publish(serverOptions.origin(server.scheme(), server.apiPort()));
            }
            out.println("Data: " + place);
            out.println("Store key: " + vault.describeKey() + ". Keep a copy: neither the data nor a backup has it.");
            deployments.describe().forEach(application -> out.println("Application: " + application));
            out.println("Agents: " + serverOptions.origin(server.scheme(), server.port()));
            out.println("API: " + serverOptions.origin(server.scheme(), server.apiPort()));
            out.println("Console: " + serverOptions.origin(server.scheme(), server.apiPort()) + "/console/");
            if (!tokenIsKnown) {
                publishToken(server);
            }
            out.println("Ready. Deploy with 'weir deploy', and stop with Ctrl-C.");
            stop.await();
            if (!server.drain(drainTimeout)) {
                err.println(
                        "warning: Some effects were still running, and are interrupted. To wait longer, raise --drain-timeout.");
            }
        }
    }

    private void publishToken(Server server) throws IOException {
        Path folder = TokenFiles.stateFolder(System.getenv())
                .orElseThrow(
                        () -> new IOException("There is no home folder to keep the admin token in. Set WEIR_TOKEN."));
        LocalServerFile.write(
                folder, serverOptions.localOrigin(server.scheme(), server.apiPort()), server.adminToken());
        out.println("Admin token: in " + folder.resolve("local-server.json"));
        // Or commands would take this server for the local one long after it has stopped.
        folder.resolve("local-server.json").toFile().deleteOnExit();
    }
}
