package dev.weir.state.bytecode;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CodeDigestTest {
    private static final String SOURCE = """
            class Till { java.util.List<Item> items; int fee() { return Fees.fee(); } }
            class Fees { static int fee() { return Rates.rate(); } }
            class Rates { static { if (true) throw new Error(); } static int rate() { return 11; } }
            class Item { int size = 22; }
            class Unused { int size = 33; }
            @dev.weir.api.internal.AgentAdapter.For(Till.class) class Adapter { int size = 44; }""";

    @TempDir
    Path folder;

    @Test
    void changesWithTheClassesThatAreReached() throws Exception {
        int digest = digest(SOURCE, "Till");
        assertThat(digest(SOURCE.replace("33", "34").replace("44", "45"), "Adapter"))
                .isEqualTo(digest);
        assertThat(digest(SOURCE.replace("11", "12"), "Till")).isNotEqualTo(digest);
        assertThat(digest(SOURCE.replace("22", "23"), "Till")).isNotEqualTo(digest);
    }

    private int digest(String source, String name) throws Exception {
        Path classes = Files.createTempDirectory(folder, "classes");
        Path file = Files.writeString(classes.resolve("Till.java"), source);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", file.toString()))
                .isZero();
        try (var loader = new URLClassLoader(
                new URL[] {classes.toUri().toURL()}, getClass().getClassLoader())) {
            return CodeDigest.of(loader.loadClass(name));
        }
    }
}
