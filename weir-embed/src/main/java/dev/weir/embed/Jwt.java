package dev.weir.embed;

import static java.util.Objects.requireNonNull;

import dev.weir.server.access.JwtKeys;
import dev.weir.server.access.JwtSettings;
import java.net.URI;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which JWTs the endpoints with {@code auth} accept: those whose {@code iss} claim is the issuer, signed by its keys, for
 * an audience that you name.
 */
public final class Jwt {
    private record Trusted(JwtSettings.Issuer issuer, boolean anyAudience) {}

    private final List<Trusted> issuers;

    private Jwt(List<Trusted> issuers) {
        this.issuers = issuers;
    }

    private static Jwt of(String issuer, JwtKeys keys) {
        return new Jwt(List.of(new Trusted(new JwtSettings.Issuer(issuer, Set.of(), keys), false)));
    }

    /** Fetches the keys from where the issuer publishes its JSON Web Key Set: by https, or by http on localhost. */
    public static Jwt jwksUrl(String issuer, URI url) {
        return of(issuer, new JwtKeys.JwksUrl(requireNonNull(url)));
    }

    /** Reads the keys from a JSON Web Key Set. */
    public static Jwt jwksFile(String issuer, Path file) {
        return of(issuer, new JwtKeys.JwksFile(requireNonNull(file)));
    }

    /** Reads the keys from PEM public keys or certificates. */
    public static Jwt pemFile(String issuer, Path file) {
        return of(issuer, new JwtKeys.PemFile(requireNonNull(file)));
    }

    /** Returns settings in which every issuer's tokens need this in the {@code aud} claim. */
    public Jwt withAudience(String audience) {
        return withAudiences(List.of(audience));
    }

    /** Returns settings in which every issuer's tokens need one of these in the {@code aud} claim. */
    public Jwt withAudiences(Collection<String> audiences) {
        return with(Set.copyOf(audiences), false);
    }

    /** Returns settings that accept the issuers' tokens for other services too. */
    public Jwt withAnyAudience() {
        return with(Set.of(), true);
    }

    private Jwt with(Set<String> audiences, boolean any) {
        return new Jwt(issuers.stream()
                .map(Trusted::issuer)
                .map(issuer -> new Trusted(new JwtSettings.Issuer(issuer.name(), audiences, issuer.keys()), any))
                .toList());
    }

    /** Returns settings that also accept another issuer's tokens, by its own keys and audiences. */
    public Jwt or(Jwt other) {
        return new Jwt(Stream.concat(issuers.stream(), other.issuers.stream()).toList());
    }

    JwtSettings settings() {
        for (Trusted each : issuers) {
            if (each.issuer().audiences().isEmpty() && !each.anyAudience()) {
                throw new IllegalArgumentException("The issuer " + each.issuer().name() + " has no audience, so its"
                        + " tokens for other services would be accepted here. Add withAudience(...) with the aud claim of"
                        + " the tokens for this server, or accept them all with withAnyAudience().");
            }
        }
        return new JwtSettings(issuers.stream().map(Trusted::issuer).toList());
    }
}
