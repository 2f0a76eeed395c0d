package dev.weir.cli;

import dev.weir.server.access.JwtKeys;
import dev.weir.server.access.JwtSettings;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/** The options that say which JWTs are accepted. With several issuers, each is followed by its own. */
final class JwtOptions {
    @Option(
            names = "--jwt-issuer",
            paramLabel = "ISSUER",
            description = "The iss claim of the JWTs that endpoints with auth accept. Repeat it for more issuers, each"
                    + " followed by its own audiences and keys.")
    private List<String> names = new ArrayList<>();

    @Option(
            names = "--jwt-audience",
            paramLabel = "AUDIENCE",
            description = "What their aud claim must hold. Repeat it to accept any of several.")
    private List<String> audiences = new ArrayList<>();

    @Option(names = "--jwt-any-audience", description = "Accepts the issuer's tokens for other services too.")
    @SuppressWarnings("UnusedVariable") // Only its places among the options count.
    private boolean[] anyAudience = {};

    @Option(names = "--jwt-jwks", paramLabel = "FILE", description = "The issuer's keys, as a JSON Web Key Set.")
    private List<Path> jwksFiles = new ArrayList<>();

    @Option(names = "--jwt-jwks-url", paramLabel = "URL", description = "Where the issuer publishes that set.")
    private List<URI> jwksUrls = new ArrayList<>();

    @Option(
            names = "--jwt-pem",
            paramLabel = "FILE",
            description = "The issuer's keys, as PEM public keys or certificates.")
    private List<Path> pemFiles = new ArrayList<>();

    private static final class Group {
        private final Set<String> audiences = new HashSet<>();
        private final List<JwtKeys> keys = new ArrayList<>();
        private String name = "";
        private boolean anyAudience;

        JwtSettings.Issuer issuer() {
            if (name.isEmpty() || keys.size() != 1) {
                throw new IllegalArgumentException(
                        "JWTs need --jwt-issuer and exactly one of --jwt-jwks, --jwt-jwks-url"
                                + " and --jwt-pem. With several issuers, each is followed by its own.");
            }
            if (audiences.isEmpty() && !anyAudience) {
                throw new IllegalArgumentException("The issuer " + name + " has no audience, so its tokens for other"
                        + " services would be accepted here. Give --jwt-audience with the aud claim of the tokens for"
                        + " this server, or accept them all with --jwt-any-audience.");
            }
            if (!audiences.isEmpty() && anyAudience) {
                throw new IllegalArgumentException(
                        "Give the issuer " + name + " --jwt-audience or --jwt-any-audience, not both.");
            }
            return new JwtSettings.Issuer(name, audiences, keys.getFirst());
        }
    }

    /**
     * @param given all the command's options, in the order in which they were written
     * @throws IllegalArgumentException if they do not go together
     */
    @Nullable
    JwtSettings settings(List<OptionSpec> given) {
        Iterator<String> name = names.iterator();
        Iterator<String> audience = audiences.iterator();
        Iterator<Path> jwksFile = jwksFiles.iterator();
        Iterator<URI> jwksUrl = jwksUrls.iterator();
        Iterator<Path> pemFile = pemFiles.iterator();
        List<Group> groups = new ArrayList<>();
        for (String option : given.stream().map(OptionSpec::longestName).toList()) {
            if (!option.startsWith("--jwt-")) {
                continue;
            }
            if (groups.isEmpty() || (option.equals("--jwt-issuer") && names.size() > 1)) {
                groups.add(new Group());
            }
            Group group = groups.getLast();
            switch (option) {
                case "--jwt-issuer" -> group.name = name.next();
                case "--jwt-audience" -> group.audiences.add(audience.next());
                case "--jwt-any-audience" -> group.anyAudience = true;
                case "--jwt-jwks" -> group.keys.add(new JwtKeys.JwksFile(jwksFile.next()));
                case "--jwt-jwks-url" -> group.keys.add(new JwtKeys.JwksUrl(jwksUrl.next()));
                case "--jwt-pem" -> group.keys.add(new JwtKeys.PemFile(pemFile.next()));
                default -> throw new IllegalStateException(option + " is not one of these");
            }
        }
        return groups.isEmpty()
                ? null
                : new JwtSettings(groups.stream().map(Group::issuer).toList());
    }
}
