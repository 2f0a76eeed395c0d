package dev.weir.cli.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LauncherToolsTest {
    private static final String MICROMAMBA = """
            #!/usr/bin/env bash
            while [ "$1" != --prefix ]; do shift; done
            mkdir -p "$2/lib" "$2/bin"
            [ ! -e "$MACHINE/offline" ] || exit 1
            case $* in
              *openjdk=25*) cp -R "$MACHINE/jdk" "$2/lib/jvm" ;;
              *maven*) cp "$MACHINE/mvn" "$2/bin" ;;
            esac
            """;

    private FakeCheckout checkout;

    @BeforeEach
    void createCheckout(@TempDir Path folder) throws IOException {
        checkout = new FakeCheckout(folder);
    }

    @AfterEach
    void killLaunches() {
        checkout.close();
    }

    @Test
    void triesJavaHomeThenPathThenTheUsualFolders() throws Exception {
        Path onPath = checkout.addJdk("elsewhere", "25");
        Path link = Files.createSymbolicLink(checkout.bin.resolve("javac"), onPath.resolve("bin/javac"));
        Path older = checkout.addJdk("jvm/a", "17.0.25");
        Files.delete(checkout.addJdk("jvm/b-without-compiler", "25.0.1").resolve("bin/javac"));
        Path usual = checkout.addJdk("jvm/c", "25.0.1");
        assertRunsOn(checkout.machine.resolve("jdk"));

        checkout.environment.put("JAVA_HOME", older.toString());
        checkout.environment.put("PATH", older.resolve("bin") + ":" + checkout.bin);
        assertRunsOn(onPath);

        Files.delete(link);
        assertRunsOn(usual);
    }

    @Test
    void saysHowToGetAJdk() throws Exception {
        checkout.environment.remove("JAVA_HOME");

        assertThat(checkout.start().finish(1).err).singleElement().asString().contains("JDK 25", "JAVA_HOME");
    }

    @Test
    void saysHowToGetMavenOnlyWhenItMustBuild() throws Exception {
        checkout.start().finish(0);
        Files.delete(checkout.bin.resolve("mvn"));
        checkout.start().finish(0);

        checkout.write("weir-cli/src/main/Main.java", "two");
        assertThat(checkout.start().finish(1).err).singleElement().asString().contains("install maven");
    }

    @Test
    void installsWhatIsMissingOnceAndRetriesAfterAFailure() throws Exception {
        checkout.environment.remove("JAVA_HOME");
        Files.move(checkout.bin.resolve("mvn"), checkout.machine.resolve("mvn"));
        FakeCheckout.writeProgram(checkout.bin.resolve("micromamba"), MICROMAMBA);
        Path offline = Files.createFile(checkout.machine.resolve("offline"));
        assertThat(checkout.start().finish(1).err).last().asString().contains("Weir needs JDK 25");

        Files.delete(offline);
        assertRunsOn(checkout.root.resolve(".weir/tools/jdk/lib/jvm"));

        checkout.write("weir-cli/src/main/Main.java", "two");
        assertThat(checkout.start().finish(0).err).isNotEmpty().noneMatch(line -> line.contains("Installing"));
    }

    private void assertRunsOn(Path jdk) throws Exception {
        assertThat(checkout.start().finish(0).out).contains("java=" + jdk.resolve("bin/java"));
    }
}
