package dev.weir.tests;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** An application of one agent in {@code folder/app}, whose source has a number in place of the word VERSION. */
record VersionedApp(Path folder, String name, String agent) {
    void write(String source, int version) throws IOException {
        Path sources = Files.createDirectories(folder.resolve("app/src/main/java"));
        // A second file that changed could make weir dev reload twice.
        if (version == 1) {
            Files.writeString(folder.resolve("app/weir.yaml"), """
                    app: %1$s
                    httpApi: {deployments: {local: [{subdomain: %1$s, agents: {%2$s: {}}}]}}
                    """.formatted(name, agent));
        }
        Files.writeString(sources.resolve(agent + ".java"), source.replace("VERSION", Integer.toString(version)));
    }

    /** Returns what the deploy printed. */
    String deploy(Shell shell, String source, int version) throws IOException {
        write(source, version);
        return shell.run("./weir deploy app --yes").expect(0).out();
    }
}
