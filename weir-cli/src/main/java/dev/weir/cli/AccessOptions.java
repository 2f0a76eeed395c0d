package dev.weir.cli;

import static java.util.Objects.requireNonNull;

import dev.weir.server.ServerSettings;
import dev.weir.server.access.TlsFiles;
import dev.weir.server.api.ApiAccess;
import dev.weir.server.routes.Origins;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that say who may reach a server, and how. */
final class AccessOptions {
    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec spec;

    @Option(
            names = "--token",
            paramLabel = "TOKEN",
            description = "The API port's admin token. It is never printed. Default: a random one, kept with the data")
    private @Nullable String token;

    private String tokenSource = "--token";

    @Option(
            names = "--client-tokens",
            paramLabel = "FILE",
            description = "Services' tokens for the API port, in lines of NAME TOKEN [AgentType ...].")
    private @Nullable Path clientTokens;

    @Mixin
    private final JwtOptions jwtOptions = new JwtOptions();

    @Option(
            names = "--allow-host",
            paramLabel = "HOST",
            split = ",",
            description = "Names that a server on loopback answers to, beside localhost and its deployments' domains.")
    private List<String> allowedHosts = new ArrayList<>();

    @Option(
            names = "--stream-cors",
            paramLabel = "ORIGIN",
            split = ",",
            description = "Origins whose pages may use plain streams, or *. Default: none")
    private List<String> streamOrigins = new ArrayList<>();

    @Option(
            names = "--tls-cert",
            paramLabel = "FILE",
            description = "Serves both ports over TLS with this PEM certificate chain.")
    private @Nullable Path certificate;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "The certificate's PEM private key.")
    private @Nullable Path key;

    /** @throws ParameterException if the options do not go together */
    ServerSettings applyTo(ServerSettings settings) {
        CommandLine command = requireNonNull(spec).commandLine();
        Origins.check(streamOrigins, problem -> new ParameterException(command, "In --stream-cors, " + problem + "."));
        if ((certificate == null) != (key == null)) {
            throw new ParameterException(command, "TLS needs both --tls-cert and --tls-key.");
        }
        String flaw = token == null ? null : ApiAccess.problemWith(token);
        if (flaw != null) {
            throw new ParameterException(command, "The value of " + tokenSource + " " + flaw + ".");
        }
        try {
            return settings.plainStreamOrigins(streamOrigins)
                    .allowedHosts(allowedHosts)
                    .adminToken(token)
                    .clientTokens(clientTokens)
                    .jwt(jwtOptions.settings(command.getParseResult().matchedOptions()))
                    .tls(certificate == null || key == null ? null : new TlsFiles(certificate, key));
        } catch (IllegalArgumentException e) {
            throw new ParameterException(command, e.getMessage());
        }
    }

    /** Takes the admin token from WEIR_TOKEN, where no list of processes shows it, unless it is given. Returns whether either has one. */
    boolean takeTokenFrom(Map<String, String> variables) {
        if (token == null && !variables.getOrDefault("WEIR_TOKEN", "").isBlank()) {
            token = variables.get("WEIR_TOKEN");
            tokenSource = "WEIR_TOKEN";
        }
        return token != null;
    }
}
