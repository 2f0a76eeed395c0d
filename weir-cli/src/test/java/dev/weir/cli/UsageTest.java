package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

class UsageTest {
    private final StringWriter output = new StringWriter();

    @ParameterizedTest
    @CsvSource({"500ms, PT0.5S", "30s, PT30S", "5m, PT5M", "999999h, PT999999H"})
    void readsDurations(String text, Duration duration) {
        assertThat(new DurationConverter().convert(text)).isEqualTo(duration);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            dev --long-poll-timeout 500       | '500' is not a duration
            dev --agent-idle-timeout 0s       | '0s' is not a duration
            dev --input-wait-timeout 1000000h | from 1 to 999999
            dev --port 65536                  | '65536' is not a port
            dev --api-port http               | 'http' is not a port
            devv                              | Did you mean: weir dev or weir deploy?
            dev . --tokn hunter2              | Possible solutions: --token
            dev --tokn=hunter2                | Unknown argument '--tokn'
            dev --data --token=hunter2        | Expected parameter for option '--data'
            dev --tls-cert a.pem              | both --tls-cert and --tls-key
            dev --jwt-issuer a                | exactly one of --jwt-jwks
            dev --jwt-pem a.pem               | need --jwt-issuer
            dev --jwt-pem p --jwt-issuer a    | accept them all with --jwt-any-audience
            dev --jwt-pem p --jwt-issuer a --jwt-audience=                                    | An audience of a is empty
            dev --jwt-pem p --jwt-issuer a --jwt-audience x --jwt-any-audience                | not both
            dev --jwt-issuer a --jwt-pem p --jwt-issuer b --jwt-pem p --jwt-audience x        | issuer a has no audience
            dev --jwt-issuer a --jwt-issuer b --jwt-pem p --jwt-pem q --jwt-audience x        | followed by its own
            dev --allow-host https://a.test   | without a scheme or a port
            dev --stream-cors example.com     | 'example.com' is not one that a browser sends
            dev --token hunter2 --token x     | only once
            """)
    void refusesBadArgumentsWithoutRepeatingAToken(String arguments, String message) {
        assertThat(run(arguments)).isEqualTo(2);
        assertThat(output.toString())
                .startsWith("error: ")
                .contains(message, "--help")
                .doesNotContain("hunter2");
    }

    @Test
    void listsTheCommandsWhenGivenNone() {
        assertThat(Main.commandLine().setErr(new PrintWriter(output)).execute()).isEqualTo(2);
        assertThat(output.toString()).contains("Commands:", "dev");
    }

    @Test
    void printsItsVersion() {
        assertThat(run("--version")).isZero();
        assertThat(output.toString()).matches("weir \\d+\\.\\d+\\.\\d+\\S*\n");
    }

    @Test
    void keepsTheTokenOutOfTheHelp() {
        assertThat(run("dev --token hunter2 --help")).isZero();
        assertThat(output.toString()).contains("--token").doesNotContain("hunter2");
    }

    @Test
    void hasExactlyTheOptionsInTheManual() throws IOException {
        String manual = Files.readString(Path.of("../docs/cli.md"));

        assertThat(Pattern.compile("(?m)^\\| `(--[a-z-]+)")
                        .matcher(manual)
                        .results()
                        .map(row -> row.group(1)))
                .containsExactlyElementsOf(
                        Main.commandLine().getSubcommands().get("dev").getCommandSpec().options().stream()
                                .filter(option -> !option.usageHelp())
                                .map(OptionSpec::longestName)
                                .toList());
    }

    @Test
    void theOptionsOfServingAndDeployingAreInTheManuals() throws IOException {
        String manuals = Files.readString(Path.of("../docs/cli.md"))
                + Files.readString(Path.of("../docs/deploying.md"))
                + Files.readString(Path.of("../docs/cluster.md"));
        for (String command : List.of("serve", "deploy", "rollback")) {
            assertThat(manuals)
                    .contains(Main.commandLine().getSubcommands().get(command).getCommandSpec().options().stream()
                            .filter(option -> !option.usageHelp())
                            .map(option -> "| `" + option.longestName())
                            .toList());
        }
    }

    @Test
    void invokeHasExactlyTheOptionsInItsManual() throws IOException {
        CommandSpec agent = Main.commandLine().getSubcommands().get("agent").getCommandSpec();
        assertThat(Pattern.compile("(?m)^\\| `(--[a-z-]+)")
                        .matcher(Files.readString(Path.of("../docs/invoke.md")))
                        .results()
                        .map(row -> row.group(1)))
                .containsExactlyElementsOf(agent.subcommands().get("invoke").getCommandSpec().options().stream()
                        .filter(option -> !option.usageHelp() && !option.hidden())
                        .map(OptionSpec::longestName)
                        .toList());
    }

    private int run(String arguments) {
        PrintWriter writer = new PrintWriter(output);
        return Main.commandLine().setOut(writer).setErr(writer).execute(arguments.split(" ", -1));
    }
}
