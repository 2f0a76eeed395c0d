package dev.weir.checker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CheckerTest {
    private static final String STAMPING = """
            @AgentDefinition interface Api { AgentStream<String> stamp(AgentStream<String> input); }
            class Agent implements Api {
                public AgentStream<String> stamp(AgentStream<String> input) {
                    return input.map(item ->
                            Stamps.stamp(item));
                }
            }
            class Stamps {
                static { if (true) throw new AssertionError("The check must not run this"); }
                static String stamp(String item) {
                    return item + Instant.now();
                }
            }
            """;

    @TempDir
    Path folder;

    @Test
    void aFindingHasFileLineChainAndReplacement() throws Exception {
        assertThat(Checker.check(Sources.agentsOf(folder, STAMPING)))
                .containsExactly(new Finding(
                        "app/App.java",
                        11,
                        "Instant.now reads the clock",
                        "Use Durable.now().",
                        List.of(
                                new StackTraceElement("app.Stamps", "stamp", "App.java", 11),
                                new StackTraceElement("app.Agent", "lambda$stamp$0", "App.java", 5),
                                new StackTraceElement("app.Agent", "stamp", "App.java", 4))));
    }

    @Test
    void requireListsEveryFindingInOrder() throws Exception {
        List<Class<?>> agents = Sources.agentsOf(folder, """
                @AgentDefinition interface Api { long a(); String z(); }
                class Agent implements Api {
                    public String z() { return UUID.randomUUID().toString(); }
                    public long a() { return System.nanoTime(); }
                }
                """);

        assertThatThrownBy(() -> Checker.require(agents))
                .isInstanceOf(ReplayCheckException.class)
                .hasMessage("""
                        Agent code may go differently on replay, in 2 places.

                        app/App.java:3: UUID.randomUUID is random
                            at app.Agent.z(App.java:3)
                          Use Durable.randomUuid().

                        app/App.java:4: System.nanoTime reads the clock
                            at app.Agent.a(App.java:4)
                          Use Durable.now().

                        Where that does no harm, put @ReplaySafe(reason = "...") on the method, field or class.""");
    }

    @Test
    void hiddenDefaultsAreWarnings() throws Exception {
        List<Class<?>> agents = Sources.agentsOf(folder, """
                @AgentDefinition interface Api { List<Object> go(String text, double price); }
                class Agent implements Api {
                    public List<Object> go(String text, double price) {
                        System.out.println(text.toUpperCase() + "%.2f".formatted(price));
                        Durable.run("send", String.class, _ -> text.toLowerCase());
                        return List.of(
                                text.toUpperCase(),
                                "%.2f".formatted(price),
                                String.format("%s: %,d", text, 1000),
                                java.time.format.DateTimeFormatter.ofPattern("d MMM"),
                                java.text.NumberFormat.getInstance(),
                                java.text.DateFormat.getInstance(),
                                new Date(0).toString(),
                                text.toUpperCase(Locale.ROOT) + String.format(Locale.ROOT, "%.2f", price),
                                "%d items, 5%% for %s".formatted(1, text),
                                java.time.format.DateTimeFormatter.ofPattern("yyyy-MM-dd"));
                    }
                }
                """);
        List<Finding> warnings = new ArrayList<>();

        Checker.require(agents, type -> type.getName().startsWith("app."), warnings::add);

        assertThat(warnings).isEqualTo(Checker.warnings(agents));
        assertThat(warnings).extracting(Finding::line).containsExactly(7, 8, 9, 10, 11, 12, 13);
        assertThat(warnings.getFirst().toString())
                .contains("String.toUpperCase uses the machine's locale", "Locale.ROOT");
        assertThat(warnings.getLast().toString()).contains("Date.toString uses the machine's time zone", "ZoneOffset");
    }

    @Test
    void aLibraryIsNotFollowed() throws Exception {
        assertThat(Checker.check(
                        Sources.agentsOf(folder, STAMPING),
                        type -> !type.getName().equals("app.Stamps")))
                .isEmpty();
    }

    @Test
    void classesWithoutDebugInformationAreChecked() throws Exception {
        assertThat(Checker.check(Sources.agentsOf(folder, STAMPING, "-g:none")))
                .singleElement()
                .asString()
                .startsWith("app/Stamps.class: Instant.now reads the clock\n    at app.Stamps.stamp(Unknown Source)");
    }

    @Test
    void anOptionalLibraryMayBeMissing() throws Exception {
        Path file = Files.writeString(folder.resolve("Agent.java"), """
                @dev.weir.api.AgentDefinition interface Api { long go(); }
                class Agent implements Api { public long go() { return Helper.now(); } }
                class Helper {
                    static long now() { return System.nanoTime(); }
                    static void use(Missing missing) {}
                }
                class Missing {}
                """);
        Class<?> compiled = Sources.agentsOf(folder, List.of(file)).getFirst();
        URL classes = compiled.getProtectionDomain().getCodeSource().getLocation();
        Files.delete(Path.of(classes.toURI()).resolve("Missing.class"));

        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {classes}, getClass().getClassLoader())) {
            assertThat(Checker.check(List.of(loader.loadClass("Agent"))))
                    .extracting(Finding::line)
                    .containsExactly(4);
        }
    }

    @Test
    void everyRuleNamesAClassOrPackageOfTheJdk() {
        assertThat(Rules.owners())
                // The tests of weir-scala break each of those.
                .filteredOn(owner -> !owner.startsWith("scala."))
                .allMatch(owner -> ModuleLayer.boot().modules().stream()
                        .anyMatch(module ->
                                module.getPackages().contains(owner) || Class.forName(module, owner) != null));
    }

    static Stream<Path> applications() throws Exception {
        return Stream.concat(
                        Sources.filesIn(Path.of("../examples"), "weir.yaml").stream(),
                        Sources.filesIn(Path.of("../tests/apps"), "weir.yaml").stream())
                // One with libraries of its own cannot be compiled here. Its server checks it on starting.
                .filter(manifest -> !Files.exists(manifest.resolveSibling("pom.xml")))
                .map(manifest -> manifest.resolveSibling("src/main/java"))
                .filter(Files::isDirectory);
    }

    @ParameterizedTest
    @MethodSource("applications")
    void theProjectsApplicationsAreClean(Path sources) throws Exception {
        assertThat(Checker.check(Sources.agentsOf(folder, Sources.filesIn(sources, ".java"))))
                .isEmpty();
    }
}
