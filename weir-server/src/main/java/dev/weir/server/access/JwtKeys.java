package dev.weir.server.access;

import java.net.URI;
import java.nio.file.Path;

/** Where an issuer's public keys are. */
public sealed interface JwtKeys {
    /** A file with a JSON Web Key Set, read once. */
    record JwksFile(Path file) implements JwtKeys {}

    /** A file with PEM public keys or certificates, read once. */
    record PemFile(Path file) implements JwtKeys {}

    /** The URL of a JSON Web Key Set, fetched again as the issuer rotates its keys. */
    record JwksUrl(URI url) implements JwtKeys {}
}
