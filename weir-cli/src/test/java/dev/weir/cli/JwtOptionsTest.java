package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.server.access.JwtKeys;
import dev.weir.server.access.JwtSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class JwtOptionsTest {
    private static JwtSettings settings(String arguments) {
        JwtOptions options = new JwtOptions();
        return options.settings(
                new CommandLine(options).parseArgs(arguments.split(" ", -1)).matchedOptions());
    }

    @Test
    void eachIssuerHasTheOptionsThatFollowIt() {
        JwtSettings.Issuer a = new JwtSettings.Issuer("a", Set.of("x", "y,z"), new JwtKeys.PemFile(Path.of("p")));
        JwtSettings.Issuer b = new JwtSettings.Issuer("b", Set.of(), new JwtKeys.PemFile(Path.of("q")));
        JwtSettings.Issuer c = new JwtSettings.Issuer("c", Set.of(), new JwtKeys.JwksFile(Path.of("r")));

        assertThat(settings("--jwt-audience x --jwt-pem p --jwt-issuer a --jwt-audience y,z"))
                .isEqualTo(new JwtSettings(List.of(a)));
        assertThat(settings("--jwt-issuer b --jwt-pem q --jwt-any-audience"
                        + " --jwt-issuer a --jwt-audience x --jwt-pem p --jwt-audience y,z"
                        + " --jwt-issuer c --jwt-any-audience --jwt-jwks r"))
                .isEqualTo(new JwtSettings(List.of(b, a, c)));
    }
}
