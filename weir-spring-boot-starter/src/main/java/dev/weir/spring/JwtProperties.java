package dev.weir.spring;

import dev.weir.embed.Jwt;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.Bindable;

/** Reads one issuer under {@code weir.jwt}, and more with the same properties under {@code weir.jwt.issuers}. */
final class JwtProperties {
    private final Properties properties;

    JwtProperties(Properties properties) {
        this.properties = properties;
    }

    Optional<Jwt> read() {
        List<String> prefixes = new ArrayList<>(List.of("weir.jwt"));
        for (int i = 0; properties.hasAnyUnder("weir.jwt.issuers[" + i + "]"); i++) {
            prefixes.add("weir.jwt.issuers[" + i + "]");
        }
        return prefixes.stream().flatMap(prefix -> issuerAt(prefix).stream()).reduce(Jwt::or);
    }

    private Optional<Jwt> issuerAt(String prefix) {
        Optional<String> issuer = text(prefix + ".issuer");
        List<String> audiences = new ArrayList<>(properties
                .get(prefix + ".audiences", Bindable.listOf(String.class))
                .orElse(List.of()));
        text(prefix + ".audience").ifPresent(audiences::add);
        boolean any = properties.get(prefix + ".any-audience", Boolean.class).orElse(false);
        List<Function<String, Jwt>> keys = Stream.<Optional<Function<String, Jwt>>>of(
                        properties.get(prefix + ".jwks-url", URI.class).map(url -> name -> Jwt.jwksUrl(name, url)),
                        text(prefix + ".jwks").map(file -> name -> Jwt.jwksFile(name, Path.of(file))),
                        text(prefix + ".pem").map(file -> name -> Jwt.pemFile(name, Path.of(file))))
                .flatMap(Optional::stream)
                .toList();
        if (issuer.isEmpty() && audiences.isEmpty() && !any && keys.isEmpty()) {
            return Optional.empty();
        }
        if (issuer.isEmpty() || keys.size() != 1) {
            throw new IllegalStateException(
                    "JWTs need %1$s.issuer and exactly one of %1$s.jwks, %1$s.jwks-url and %1$s.pem."
                            .formatted(prefix));
        }
        if (audiences.isEmpty() != any) {
            throw new IllegalStateException(
                    "Set either %1$s.audience to the aud claim of the tokens for this server, or %1$s.any-audience to true, which accepts the issuer's tokens for other services too."
                            .formatted(prefix));
        }
        Jwt jwt = keys.getFirst().apply(issuer.get());
        return Optional.of(any ? jwt.withAnyAudience() : jwt.withAudiences(audiences));
    }

    private Optional<String> text(String name) {
        return properties.resolved(name).filter(value -> !value.isEmpty());
    }
}
