package dev.weir.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the docs' {@code console} blocks. In what a command is shown to print, an ellipsis stands for anything. */
class DocsTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern CONSOLE = Pattern.compile("(?s)```console\n(.*?)```");
    private static final Pattern COMMAND = Pattern.compile("(?m)^\\$ ((?:.*\\\\\n)*.*)\n((?:(?!\\$ ).*\n)*)");
    private static final Pattern FILE = Pattern.compile("(?s)\n`([\\w/.]+)`:\n\n```\\w+\n(.*?)```");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");
    private static final Pattern WRITES = Pattern.compile(
            " (-d|-X|--data\\S*|--json|agent (invoke|cancel|delete)|stream append|deploy|backup|restore)  ");

    static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(
                            Stream.of(ROOT.resolve("README.md"), ROOT.resolve("CONTRIBUTING.md")),
                            docs.filter(page -> page.toString().endsWith(".md")).sorted())
                    .toList();
        }
    }

    static Stream<Path> pagesWithCommands() throws IOException {
        return pages().stream().filter(page -> CONSOLE.matcher(read(page)).find());
    }

    @ParameterizedTest
    @MethodSource("pagesWithCommands")
    void commandsPrintWhatIsShown(Path page, @TempDir Path folder) throws IOException {
        String text = read(page);
        StringBuilder variables = new StringBuilder();
        Files.createSymbolicLink(folder.resolve("examples"), Weir.SHOWCASE.getParent());
        try (Weir weir = (text.contains("$ ./weir serve\n")
                        ? Weir.serving(folder)
                        : new Weir(folder, applicationOf(text, folder.resolve("app"))))
                .start()) {
            Shell.install(folder, weir);
            variables.append("cd '%s'\nADMIN_TOKEN=%s\n".formatted(folder, weir.token()));
            for (MatchResult block : CONSOLE.matcher(text).results().toList()) {
                for (MatchResult step :
                        COMMAND.matcher(block.group(1)).results().toList()) {
                    String command = step.group(1)
                            .replace("localhost:9006", weir.origin().getAuthority())
                            .replace(
                                    "127.0.0.1-9881",
                                    "127.0.0.1-" + weir.apiOrigin().getPort())
                            .replace("localhost:9881", weir.apiOrigin().getAuthority());
                    if (command.matches("\\w+=\\S+")) {
                        variables.append(command).append('\n');
                    } else if (command.startsWith("pkill -9")) {
                        weir.kill();
                    } else if (command.startsWith("./weir dev")) {
                        weir.start();
                    } else if (!command.equals("./weir serve")) {
                        run(variables + command, step.group(2));
                    }
                }
            }
        }
    }

    /** A page that shows the files of an application is about that one. */
    private static Path applicationOf(String page, Path folder) throws IOException {
        for (MatchResult file : FILE.matcher(page).results().toList()) {
            Files.createDirectories(folder.resolve(file.group(1)).getParent());
            Files.writeString(folder.resolve(file.group(1)), file.group(2));
        }
        return Files.exists(folder.resolve("weir.yaml")) ? folder : Weir.SHOWCASE;
    }

    /** A person is slower than an agent, and a test is not, so a read may be repeated. */
    private static void run(String script, String shown) throws IOException {
        Pattern expected = Pattern.compile(
                Pattern.compile("…")
                        .splitAsStream(" " + shown.strip() + " ")
                        .map(part -> Pattern.quote(part.strip()))
                        .collect(Collectors.joining(".*")),
                Pattern.DOTALL);
        String printed = printedBy(script, shown.strip().endsWith("…") ? expected : null);
        for (int tries = 200;
                tries > 0
                        && !WRITES.matcher(script).find()
                        && !expected.matcher(printed).matches();
                tries--) {
            printed = printedBy(script, shown.strip().endsWith("…") ? expected : null);
        }
        assertThat(printed).as(script).matches(expected);
    }

    /** Stops a command that would go on for ever once it has printed {@code enough}. */
    private static String printedBy(String script, Pattern enough) throws IOException {
        ProcessBuilder builder =
                new ProcessBuilder("bash", "-c", script).redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().put("no_proxy", "127.0.0.1");
        Process shell = builder.start();
        try (BufferedReader out = shell.inputReader(UTF_8)) {
            StringBuilder printed = new StringBuilder();
            for (String line = out.readLine(); line != null; line = out.readLine()) {
                printed.append(line).append('\n');
                if (enough != null && enough.matcher(printed).find()) {
                    return printed.substring(enough.matcher(printed)
                                    .results()
                                    .findFirst()
                                    .orElseThrow()
                                    .start())
                            .strip();
                }
            }
            assertThat(shell.onExit().join().exitValue()).as(script).isZero();
            return printed.toString().strip();
        } finally {
            shell.descendants().forEach(ProcessHandle::destroy);
            shell.destroy();
        }
    }

    @Test
    void theReplayCheckPrintsWhatIsShown(@TempDir Path folder) throws IOException {
        String page = read(ROOT.resolve("docs/checker.md"));
        try (Weir weir = new Weir(folder, applicationOf(page, folder.resolve("app")))) {
            String printed = weir.failToStart().replaceFirst("^Compiling .*\n", "");
            assertThat(page).contains("```text\n" + printed + "```");
        }
    }

    @Test
    void theReadmesCodeIsTheShowcases() {
        Path sources = Weir.SHOWCASE.resolve("src/main/java/showcase");
        String shown = Pattern.compile("(?s)```java\n(.*?)```")
                .matcher(read(ROOT.resolve("README.md")))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        assertThat(read(sources.resolve("Pipe.java")) + read(sources.resolve("PipeAgent.java")))
                .containsSubsequence(
                        shown.lines().filter(line -> !line.isBlank()).toList());
    }

    @ParameterizedTest
    @MethodSource("pages")
    void linksLeadSomewhere(Path page) {
        for (MatchResult link : LINK.matcher(read(page).replaceAll("(?s)```.*?```|`[^`\n]*`", ""))
                .results()
                .toList()) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).exists();
            if (link.group(2) != null) {
                assertThat(read(target)
                                .lines()
                                .filter(line -> line.startsWith("#"))
                                .map(DocsTest::anchorOf))
                        .as(link.group())
                        .contains(link.group(2));
            }
        }
    }

    private static String anchorOf(String heading) {
        return heading.toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9 -]", "")
                .strip()
                .replace(' ', '-');
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
