package dev.weir.cli;

import dev.weir.cli.compiler.SourceWatch;
import dev.weir.cli.log.LogOptions;
import dev.weir.server.Server;
import dev.weir.server.ServerSettings;
import dev.weir.server.routes.Route;
import dev.weir.store.Store;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "dev",
        description = "Compiles an application, serves it, and reloads it when its files change.",
        footer =
                "%nTIME is a whole number with ms, s, m, h or d, as in 500ms. SIZE is bytes, or a number with KiB, MiB, GiB or TiB.",
        abbreviateSynopsis = true,
        sortOptions = false)
final class DevCommand implements Callable<Integer> {
    private static final Comparator<Route> STREAMING_FIRST = Comparator.comparing(route -> !route.streaming());

    private final PrintWriter out = new PrintWriter(System.out, true, System.out.charset());
    private final PrintWriter err = new PrintWriter(System.err, true, System.err.charset());

    @Parameters(
            arity = "0..1",
            paramLabel = "APP_DIR",
            description = "The folder with weir.yaml, src/main/java and any pom.xml. Default: ${DEFAULT-VALUE}")
    private Path applicationFolder = Path.of(".");

    @Mixin
    private final StoreOptions storeOptions = new StoreOptions();

    @Mixin
    private final ServerOptions serverOptions = new ServerOptions();

    @Mixin
    private final LimitOptions limitOptions = new LimitOptions();

    @Mixin
    private final AccessOptions accessOptions = new AccessOptions();

    @Mixin
    private final LogOptions logOptions = new LogOptions();

    @Option(
            names = "--dev-token",
            negatable = true,
            description = "Accepts Golem's published development token from this machine. Default: no")
    private boolean developmentToken;

    @Option(names = "--no-reload", description = "Goes on serving the code that it started with.")
    private boolean noReload;

    @Override
    public Integer call() throws IOException, InterruptedException {
        logOptions.apply();
        ServerSettings settings = accessOptions.applyTo(limitOptions
                .applyTo(serverOptions.settings())
                .plainStreams(true)
                .developmentToken(developmentToken));
        SourceWatch sources = new SourceWatch(applicationFolder);
        Build build = build();
        Path tempFolder = build.tempFolder();
        settings.storeKeys(storeOptions.keys(tempFolder));

        try (StopSignal stop = new StopSignal()) {
            try (Telemetry _ = Telemetry.attachTo(settings, System.getenv());
                    Store store = storeOptions.open(tempFolder);
                    LocalToken local = new LocalToken(System.getenv(), err);
                    DevServer dev =
                            new DevServer(settings.consoleCode(local.value()).onFailure(stop::fail), store, build)) {
                // This frame lasts as long as the process, and must not keep the first build's classes loaded.
                build = null;
                local.publish(
                        serverOptions.origin(dev.server().scheme(), dev.server().apiPort()));
                LocalServerFile.write(
                        tempFolder,
                        serverOptions.localOrigin(
                                dev.server().scheme(), dev.server().apiPort()),
                        dev.server().adminToken());
                printBanner(dev.build(), dev.server(), local.value());
                if (noReload) {
                    stop.await();
                }
                while (awaitChange(sources, stop)) {
                    reload(dev);
                }
            }
            out.println("Stopped.");
        }
        return ExitCode.OK;
    }

    /** Returns false once the server is to stop. */
    private static boolean awaitChange(SourceWatch sources, StopSignal stop) throws IOException, InterruptedException {
        while (true) {
            try {
                if (stop.await(SourceWatch.INTERVAL)) {
                    return false;
                }
                if (sources.poll()) {
                    return true;
                }
            } catch (OutOfMemoryError _) {
                // The server may well live through it, and ends the process if it does not.
            } catch (IllegalArgumentException e) {
                // The JVM reuses one such error, and try-with-resources throws this when it meets the same one twice.
                if (!(e.getCause() instanceof OutOfMemoryError)) {
                    throw e;
                }
            }
        }
    }

    private Build build() throws IOException, InterruptedException {
        return Build.of(applicationFolder, err, (manifest, types) -> manifest.configure(types, System.getenv()));
    }

    private void reload(DevServer dev) throws IOException, InterruptedException {
        List<String> routes = routesOf(dev.build());
        try {
            dev.replace(build());
        } catch (IOException | RuntimeException | LinkageError e) {
            if (!Failures.report(e, err)) {
                e.printStackTrace(err);
            }
            dev.resume();
            err.println("Not reloaded. The earlier code is still serving.");
            return;
        }
        if (!routes.equals(routesOf(dev.build()))) {
            printList("Routes:", routesOf(dev.build()));
        }
        out.println("Reloaded.");
    }

    private static List<String> routesOf(Build build) {
        return build.application().routes().stream().map(Route::describe).toList();
    }

    private void printBanner(Build build, Server server, String consoleCode) {
        String origin = serverOptions.origin(server.scheme(), server.port());
        out.println("Application: " + build.manifest().app() + "/"
                + build.manifest().environment());
        out.println("Data: " + storeOptions.folder(build.tempFolder()));
        out.println("Agents: " + origin);
        out.println("API: " + serverOptions.origin(server.scheme(), server.apiPort()));
        out.println("Console: " + serverOptions.localOrigin(server.scheme(), server.apiPort()) + "/console/#token="
                + consoleCode);
        printList("Routes:", routesOf(build));
        printList(
                "Try:",
                build.application().routes().stream()
                        .sorted(STREAMING_FIRST)
                        .map(route -> route.exampleCommands(origin))
                        .filter(commands -> !commands.isEmpty())
                        .findFirst()
                        .orElse(List.of()));
        out.println();
        out.println("Ready. Stop with Ctrl-C.");
    }

    private void printList(String title, List<String> lines) {
        if (!lines.isEmpty()) {
            out.println();
            out.println(title);
            lines.forEach(line -> out.println("  " + line));
        }
    }
}
