package dev.weir.server.openapi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.AgentDefinition;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShowcaseTest {
    @TempDir
    Path classes;

    @Test
    void theShowcaseHasAValidDocumentThatIsAlwaysTheSame() throws Exception {
        List<Path> sources;
        try (Stream<Path> files = Files.list(Path.of("../examples/showcase/src/main/java/showcase"))) {
            sources = files.filter(file -> !file.endsWith("package-info.java"))
                    .sorted()
                    .toList();
        }
        String[] arguments = Stream.concat(
                        Stream.of("-parameters", "-proc:none", "-d", classes.toString()),
                        sources.stream().map(Path::toString))
                .toArray(String[]::new);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments))
                .isZero();

        Document document = load(sources);

        assertThat(document.faults()).isEmpty();
        assertThat(document.paths())
                .contains(
                        "/counters/{name}/increment",
                        "/pipes/{name}/uppercase/invocations/{session}/streams/inbox",
                        "/ledgers/{name}/running-total/forks/{fork}/invocations/{session}/streams/$result");
        assertThat(load(sources).yaml()).isEqualTo(document.yaml());
    }

    private Document load(List<Path> sources) throws Exception {
        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {classes.toUri().toURL()}, getClass().getClassLoader())) {
            List<Class<?>> agents = new ArrayList<>();
            for (Path source : sources) {
                Class<?> type = loader.loadClass(
                        "showcase." + source.getFileName().toString().replace(".java", ""));
                if (type.isAnnotationPresent(AgentDefinition.class)) {
                    agents.add(type);
                }
            }
            return Document.of(agents.toArray(Class<?>[]::new));
        }
    }
}
