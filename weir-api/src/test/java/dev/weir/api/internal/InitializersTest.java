package dev.weir.api.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InitializersTest {
    @Test
    void everyClassWithAnInitializerIsListed() throws IOException {
        Path root = Path.of("target/classes/dev/weir/api");
        Set<String> found = new TreeSet<>();
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (Files.readString(file, StandardCharsets.ISO_8859_1).contains("<clinit>")) {
                    found.add(root.relativize(file)
                            .toString()
                            .replace(File.separatorChar, '.')
                            .replace(".class", ""));
                }
            }
        }
        // The first looks for a module that may be missing.
        found.removeAll(List.of("internal.ExternalStreams$1Once", "internal.Initializers"));
        assertThat(Initializers.CLASSES).containsExactlyInAnyOrderElementsOf(found);
    }
}
