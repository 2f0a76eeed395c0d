package dev.weir.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.Unit;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.AnnotatedType;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;

/** Compiles declarations as the members of a class, so that tests can state types as source text. */
public final class Snippets {
    private Snippets() {}

    /** Returns the class {@code Snippet}, which holds the members and sees the API and the common JDK packages. */
    public static Class<?> compile(Path folder, String members, String... options) throws Exception {
        Path source = Files.writeString(
                folder.resolve("Snippet.java"),
                "import dev.weir.api.*; import java.net.*; import java.time.*; import java.util.*; interface Snippet {\n"
                        + members + "\n}");
        List<String> arguments = new ArrayList<>(List.of(options));
        String api = Path.of(Unit.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())
                .toString();
        arguments.addAll(
                List.of("-proc:none", "-encoding", "UTF-8", "-cp", api, "-d", folder.toString(), source.toString()));
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        int status =
                ToolProvider.getSystemJavaCompiler().run(null, messages, messages, arguments.toArray(String[]::new));
        assertThat(status).as(messages.toString(StandardCharsets.UTF_8)).isZero();
        return new URLClassLoader(new URL[] {folder.toUri().toURL()}, Snippets.class.getClassLoader())
                .loadClass("Snippet");
    }

    /** Returns each of the types, compiled beside the declarations that they use. */
    static List<AnnotatedType> types(Path folder, String declarations, List<String> types) throws Exception {
        String methods = IntStream.range(0, types.size())
                .mapToObj(i -> types.get(i) + " type" + i + "();\n")
                .collect(Collectors.joining());
        Class<?> snippet = compile(folder, declarations + methods);
        List<AnnotatedType> compiled = new ArrayList<>();
        for (int i = 0; i < types.size(); i++) {
            compiled.add(snippet.getMethod("type" + i).getAnnotatedReturnType());
        }
        return compiled;
    }
}
