package dev.weir.cli.compiler;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ApplicationCompilerTest {
    @TempDir
    Path folder;

    private StringWriter messages = new StringWriter();

    @BeforeEach
    void writeApplication() throws IOException {
        writeGreeting("hej");
        write("src/main/java/shop/Till.java", """
                package shop;
                public interface Till {
                    record Id(String name) {}
                    void ring(dev.weir.api.AgentStream<String> items, @org.jspecify.annotations.Nullable String note);
                }
                """);
    }

    @Test
    void loadsEveryClassWithParameterNamesAndResources() throws Exception {
        write("src/main/resources/prices.txt", "3");
        write("src/main/java/module-info.java", "module shop { requires dev.weir.api; }");

        ApplicationClassLoader loader = load();

        assertThat(loader.classes())
                .extracting(Class::getName)
                .containsExactly("shop.Greeting", "shop.Till", "shop.Till$Id");
        assertThat(loader.loadClass("shop.Till")
                        .getMethods()[0]
                        .getParameters()[0]
                        .getName())
                .isEqualTo("items");
        assertThat(loader.getResourceAsStream("prices.txt")).hasContent("3");
    }

    @Test
    void compilesAgainOnlyWhenTheSourcesChanged() throws Exception {
        load();
        assertThat(messages.toString()).contains("Compiling");
        assertThat(greetingOf(load())).isEqualTo("hej");
        assertThat(messages.toString()).isEmpty();

        Path source = folder.resolve("src/main/java/shop/Greeting.java");
        FileTime time = Files.getLastModifiedTime(source);
        writeGreeting("hoi");
        Files.setLastModifiedTime(source, time);
        assertThat(greetingOf(load())).isEqualTo("hoi");

        Files.delete(source);
        assertThat(load().classes()).extracting(Class::getName).doesNotContain("shop.Greeting");
    }

    @Test
    void leavesARunningApplicationAsItWas() throws Exception {
        ApplicationClassLoader running = load();
        writeGreeting("olá");

        assertThat(greetingOf(load())).isEqualTo("olá");
        assertThat(greetingOf(running)).isEqualTo("hej");
    }

    @Test
    void letsSeveralStartAtOnce() throws Exception {
        Callable<Object> start = () -> greetingOf(load());
        try (ExecutorService threads = Executors.newFixedThreadPool(3)) {
            for (Future<Object> greeting : threads.invokeAll(Collections.nCopies(3, start))) {
                assertThat(greeting.get()).isEqualTo("hej");
            }
        }
        assertThat(folder.resolve("weir-temp").toFile().list()).containsExactly("classes.zip");
    }

    @Test
    void neverTakesPartOfATornCache() throws Exception {
        ClassCache cache = new ClassCache(folder.resolve("weir-temp/classes.zip"));
        Map<String, byte[]> classFiles = Map.of("a.A", new byte[] {1, 2}, "a.B", new byte[] {3});
        cache.write("inputs", classFiles);
        byte[] whole = Files.readAllBytes(cache.file());
        assertThat(cache.read("inputs")).isPresent();

        for (int length = 0; length < whole.length; length++) {
            Files.write(cache.file(), Arrays.copyOf(whole, length));
            cache.read("inputs").ifPresent(read -> assertThat(read).containsExactlyInAnyOrderEntriesOf(classFiles));
        }
    }

    @Test
    void runsWithoutACacheIfItCannotBeWritten() throws Exception {
        write("weir-temp", "a file where the folder would be");

        assertThat(greetingOf(load())).isEqualTo("hej");
        assertThat(messages.toString()).contains("warning: Cannot write");
    }

    @Test
    void showsErrorsAsJavacDoes() throws IOException {
        Path source = write("src/main/java/shop/Bad.java", "package shop;\nclass Bad { int n = \"x\"; }\n");

        assertThatThrownBy(this::load).isInstanceOf(CompilationException.class);
        assertThat(messages.toString()).contains(source + """
                :2: error: incompatible types: String cannot be converted to int
                class Bad { int n = "x"; }
                                    ^
                1 error
                """);
    }

    @Test
    void refusesSourcesThatAreNotUtf8() throws IOException {
        Files.writeString(
                folder.resolve("src/main/java/shop/Bad.java"),
                "package shop; class Bad { String s = \"café\"; }",
                ISO_8859_1);

        assertThatThrownBy(this::load).isInstanceOf(CompilationException.class);
        assertThat(messages.toString()).contains("Bad.java:1: error: unmappable character");
    }

    @ParameterizedTest
    @ValueSource(strings = {"dev.weir.store.Store", "dev.weir.api.internal.Host", "picocli.CommandLine"})
    void hidesAllButTheApi(String type) throws IOException {
        write("src/main/java/shop/Bad.java", "package shop; class Bad { " + type + " field; }");

        assertThatThrownBy(this::load).isInstanceOf(CompilationException.class);
        assertThat(messages.toString()).containsPattern("package \\S+ (does not exist|is not visible)");
    }

    @Test
    void saysWhereSourcesBelong() {
        Path empty = folder.resolve("empty");

        assertThatThrownBy(new ApplicationCompiler(empty, empty, new PrintWriter(messages))::load)
                .hasMessageContaining("no Java sources in " + empty.resolve("src/main/java"));
    }

    private ApplicationClassLoader load() throws IOException {
        messages = new StringWriter();
        return new ApplicationCompiler(folder, folder.resolve("weir-temp"), new PrintWriter(messages)).load();
    }

    private void writeGreeting(String text) throws IOException {
        write(
                "src/main/java/shop/Greeting.java",
                "package shop; public class Greeting { public static String text = \"" + text + "\"; }");
    }

    private static Object greetingOf(ClassLoader loader) throws ReflectiveOperationException {
        return loader.loadClass("shop.Greeting").getField("text").get(null);
    }

    private Path write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }
}
