package dev.weir.cli;

import dev.weir.cli.compiler.ApplicationClassLoader;
import dev.weir.cli.compiler.ApplicationCompiler;
import dev.weir.cli.manifest.Manifest;
import dev.weir.schema.agent.AgentConfig;
import dev.weir.schema.agent.AgentSchema;
import dev.weir.server.Application;
import java.io.Closeable;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An application's folder, compiled and checked. */
record Build(Manifest manifest, Application application, ApplicationClassLoader loader, Path tempFolder)
        implements Closeable {
    /** Gives the agent types of the manifest's application their configuration. */
    @FunctionalInterface
    interface Configurer {
        Map<String, AgentConfig> configure(Manifest manifest, List<AgentSchema> types);
    }

    /** Progress and warnings go to {@code err}. */
    static Build of(Path folder, PrintWriter err, Configurer configurer) throws IOException, InterruptedException {
        return of(folder, null, err, configurer);
    }

    /** The same for an environment other than the default one. */
    static Build of(Path folder, @Nullable String environment, PrintWriter err, Configurer configurer)
            throws IOException, InterruptedException {
        Path tempFolder = folder.resolve("weir-temp");
        Manifest manifest = Manifest.read(folder, environment, warning -> err.println("warning: " + warning));
        ApplicationClassLoader loader = new ApplicationCompiler(folder, tempFolder, err).load();
        Application application;
        try {
            application = Application.load(
                    manifest.app(),
                    manifest.environment(),
                    loader.classes(),
                    manifest.httpAgentTypes(),
                    types -> configurer.configure(manifest, types));
        } catch (RuntimeException | LinkageError e) {
            loader.close();
            throw e;
        }
        for (String type : application.unservedAgentTypes()) {
            err.println("warning: " + type + " has a mount but is not served. Add '" + type
                    + ": {}' to the agents of httpApi.deployments." + manifest.environment() + " in " + manifest.file()
                    + ".");
        }
        application.warnings().forEach(warning -> err.println("warning: " + warning));
        return new Build(manifest, application, loader, tempFolder);
    }

    /** Lets go of the application's libraries and resources. */
    @Override
    public void close() throws IOException {
        loader.close();
    }
}
