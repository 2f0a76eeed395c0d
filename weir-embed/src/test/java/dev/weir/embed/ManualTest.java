package dev.weir.embed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.AgentCallException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's program in three releases, one at a time, on one data folder. */
class ManualTest {
    private static final Path PAGE = Path.of("../docs/embedding.md");
    private static final Pattern FILE = Pattern.compile("(?s)\n`shop/(\\w+\\.java)`:\n\n```java\n(.*?)```");
    private static final Pattern GUARD = Pattern.compile("```java\n(if \\(Durable.isPatched.*\n(.*\n)}\n)```");
    private static final String DEBIT = "Durable.run(\"debit\"";

    @TempDir
    private Path folder;

    @Test
    void aTillAtRestTakesANewEffectAndItsRollbackWithoutAGuard() throws Throwable {
        String page = Files.readString(PAGE);
        Path old = compile(page, "old", "");
        Path careless = compile(
                page,
                "careless",
                GUARD.matcher(page).results().findFirst().orElseThrow().group(2));

        assertThat(run(old, "north")).containsExactly("north debits 100", "total 100");
        assertThat(run(careless, "north")).containsExactly("audited", "north debits 100", "total 200");
        assertThat(run(old, "north")).containsExactly("north debits 100", "total 300");
    }

    @Test
    void aMismatchPausesARollbackHealsAndAGuardAvoids() throws Throwable {
        // With a field that cannot be stored, a till replays its finished charges as it would an unfinished one.
        String page = Files.readString(PAGE)
                .replace("int total;", "int total; private java.io.Writer notes = new java.io.StringWriter();");
        MatchResult guard = GUARD.matcher(page).results().findFirst().orElseThrow();
        Path old = compile(page, "old", "");
        Path careless = compile(page, "careless", guard.group(2));
        Path guarded = compile(page, "guarded", guard.group(1));

        assertThat(run(old, "north")).containsExactly("north debits 100", "total 100");

        assertPaused(careless, "north", "debit", "audit");
        assertThat(run(careless, "south")).containsExactly("audited", "south debits 100", "total 100");

        assertThat(run(old, "north")).containsExactly("north debits 100", "total 200");
        assertPaused(old, "south", "audit", "debit");

        assertThat(run(guarded, "north")).containsExactly("audited", "north debits 100", "total 300");
        assertPaused(old, "north", "audit", "debit");
        assertThat(run(guarded, "north")).containsExactly("audited", "north debits 100", "total 400");
    }

    private void assertPaused(Path release, String till, String recorded, String attempted) {
        assertThatThrownBy(() -> run(release, till))
                .isInstanceOf(AgentCallException.class)
                .hasMessageContainingAll("paused", till, recorded, attempted);
    }

    private Path compile(String page, String release, String beforeDebit) throws IOException {
        Path classes = Files.createDirectory(folder.resolve(release));
        List<String> arguments = new ArrayList<>(List.of("-parameters", "-proc:none", "-d", classes.toString()));
        for (MatchResult file : FILE.matcher(page).results().toList()) {
            String source = file.group(2).replace(DEBIT, beforeDebit + DEBIT);
            arguments.add(
                    Files.writeString(classes.resolve(file.group(1)), source).toString());
        }
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .isZero();
        return classes;
    }

    private List<String> run(Path release, String till) throws Throwable {
        PrintStream original = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, UTF_8));
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {release.toUri().toURL()})) {
            String[] arguments = {folder.resolve("data").toString(), till};
            loader.loadClass("shop.Main").getMethod("main", String[].class).invoke(null, (Object) arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        } finally {
            System.setOut(original);
        }
        return printed.toString(UTF_8).lines().toList();
    }
}
