package dev.weir.state.rest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

/** Compiles agents' code for a test. */
final class Compiled {
    private static final String IMPORTS =
            "import dev.weir.api.*; import java.util.*; import java.util.function.*; import dev.weir.state.rest.*; ";

    private Compiled() {}

    /** Compiles Room.java, whose first line is that of the source. */
    static Class<?> room(Path folder, String source, String debug) throws IOException, ClassNotFoundException {
        Path own = Files.createTempDirectory(folder, "room");
        return files(own, List.of(Files.writeString(own.resolve("Room.java"), IMPORTS + source)), debug)
                .loadClass("Room");
    }

    static ClassLoader files(Path output, List<Path> sources, String debug) throws IOException {
        List<String> arguments = new ArrayList<>(
                List.of(debug, "-proc:none", "-d", output.toString(), "-cp", System.getProperty("java.class.path")));
        sources.forEach(source -> arguments.add(source.toString()));
        StringWriter messages = new StringWriter();
        PrintWriter out = new PrintWriter(messages);
        int status = ToolProvider.findFirst("javac").orElseThrow().run(out, out, arguments.toArray(String[]::new));
        assertThat(status).as(messages.toString()).isZero();
        return new URLClassLoader(new URL[] {output.toUri().toURL()}, Compiled.class.getClassLoader());
    }
}
