package dev.weir.server.access;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.AsymmetricJWK;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKMatcher;
import com.nimbusds.jose.jwk.JWKSelector;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.OctetKeyPair;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.cert.CertificateFactory;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.X509EncodedKeySpec;
import java.text.ParseException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds those of one issuer's keys that may have signed a token. Thread-safe. */
final class IssuerKeys {
    private static final Pattern PEM_BLOCK =
            Pattern.compile("-----BEGIN (PUBLIC KEY|CERTIFICATE)-----([^-]*)-----END \\1-----");
    private static final Set<String> LOOPBACK_HOSTS = Set.of("localhost", "127.0.0.1", "[::1]");
    private static final int RSA_BITS_MIN = 2048;
    private static final int FETCH_TIMEOUT_MILLIS = 3000;
    private static final int FETCH_BYTES_MAX = 1 << 20;
    private static final Duration OUTAGE_MAX = Duration.ofHours(1);

    /** What precedes the bytes of an Edwards key in its X.509 form (RFC 8410). */
    private static final Map<Curve, String> EDWARDS_PREFIXES =
            Map.of(Curve.Ed25519, "302a300506032b6570032100", Curve.Ed448, "3043300506032b6571033a00");

    @FunctionalInterface
    private interface Source {
        List<PublicKey> namedBy(JWSHeader header) throws KeySourceException;
    }

    private final Source source;

    /** @throws IOException if the keys cannot be used */
    IssuerKeys(JwtKeys keys) throws IOException {
        this.source = switch (keys) {
            case JwtKeys.JwksFile(Path file) -> ofJwks(file);
            case JwtKeys.PemFile(Path file) -> ofPem(file);
            case JwtKeys.JwksUrl(URI url) -> ofUrl(url);
        };
    }

    /** Takes a header with one of {@link Signatures#ALGORITHMS}. It may have to fetch the keys. */
    List<PublicKey> candidatesFor(JWSHeader header) throws KeySourceException {
        return source.namedBy(header).stream()
                .filter(key -> Signatures.fits(key, header.getAlgorithm()))
                .toList();
    }

    private static Source ofJwks(Path file) throws IOException {
        JWKSet set;
        try {
            set = JWKSet.parse(read(file)).toPublicJWKSet();
        } catch (ParseException e) {
            throw unusable(file, "is not a JSON Web Key Set. Give one of the form {\"keys\": [...]}");
        }
        requireUsable(file, publicKeys(set.getKeys()));
        return header -> publicKeys(selectorFor(header).select(set));
    }

    private static JWKSelector selectorFor(JWSHeader header) {
        return new JWKSelector(JWKMatcher.forJWSHeader(header));
    }

    /** A set may also hold keys for other purposes, which are passed over. */
    private static List<PublicKey> publicKeys(List<JWK> set) {
        List<PublicKey> keys = new ArrayList<>();
        for (JWK key : set) {
            try {
                if (key instanceof OctetKeyPair pair && EDWARDS_PREFIXES.containsKey(pair.getCurve())) {
                    HexFormat hex = HexFormat.of();
                    keys.add(publicKey(
                            hex.parseHex(EDWARDS_PREFIXES.get(pair.getCurve()) + hex.formatHex(pair.getDecodedX()))));
                } else if (key instanceof AsymmetricJWK asymmetric) {
                    keys.add(asymmetric.toPublicKey());
                }
            } catch (JOSEException | GeneralSecurityException _) {
                // A token that names it is told that its key is unknown.
            }
        }
        return keys;
    }

    /** A PEM key has no id, so every key of the right kind is tried. */
    private static Source ofPem(Path file) throws IOException {
        List<PublicKey> keys = new ArrayList<>();
        for (Matcher block = PEM_BLOCK.matcher(read(file)); block.find(); ) {
            try {
                byte[] der = Base64.getMimeDecoder().decode(block.group(2));
                keys.add(block.group(1).equals("CERTIFICATE") ? certifiedKey(der) : publicKey(der));
            } catch (GeneralSecurityException | IllegalArgumentException e) {
                throw unusable(
                        file, "has a " + block.group(1) + " that is damaged, or not RSA, EC or EdDSA. Replace it");
            }
        }
        requireUsable(file, keys);
        return _ -> keys;
    }

    private static PublicKey certifiedKey(byte[] der) throws GeneralSecurityException {
        return CertificateFactory.getInstance("X.509")
                .generateCertificate(new ByteArrayInputStream(der))
                .getPublicKey();
    }

    private static PublicKey publicKey(byte[] der) throws GeneralSecurityException {
        for (String kind : List.of("RSA", "EC", "EdDSA")) {
            try {
                return KeyFactory.getInstance(kind).generatePublic(new X509EncodedKeySpec(der));
            } catch (InvalidKeySpecException _) {
                // It may be of the next kind.
            }
        }
        throw new InvalidKeySpecException();
    }

    /** The set is kept for five minutes. An unknown key id fetches it sooner, at most twice in 30 seconds. */
    private static Source ofUrl(URI url) throws IOException {
        if (url.getHost() == null
                || !("https".equals(url.getScheme())
                        || ("http".equals(url.getScheme()) && LOOPBACK_HOSTS.contains(url.getHost())))) {
            throw new IOException("The URL of the JWT keys must start with https://, or with http:// on localhost,"
                    + " as whoever can change the keys can be any user.");
        }
        JWKSource<SecurityContext> source = JWKSourceBuilder.<SecurityContext>create(
                        url.toURL(),
                        new DefaultResourceRetriever(FETCH_TIMEOUT_MILLIS, FETCH_TIMEOUT_MILLIS, FETCH_BYTES_MAX))
                .refreshAheadCache(false)
                .outageTolerant(OUTAGE_MAX.toMillis())
                .build();
        AtomicBoolean reachable = new AtomicBoolean();
        return header -> {
            try {
                List<JWK> found = source.get(selectorFor(header), null);
                reachable.set(true);
                return publicKeys(found);
            } catch (RateLimitReachedException e) {
                if (reachable.get()) {
                    // The set was fetched moments ago and lacks the key, which is the token's fault.
                    return List.of();
                }
                throw e;
            } catch (KeySourceException e) {
                reachable.set(false);
                throw e;
            }
        };
    }

    private static void requireUsable(Path file, List<PublicKey> keys) throws IOException {
        if (keys.stream()
                .noneMatch(key -> Signatures.ALGORITHMS.stream().anyMatch(each -> Signatures.fits(key, each)))) {
            throw unusable(file, "holds no RSA, EC or EdDSA public key. Put the issuer's public keys in it");
        }
        if (keys.stream()
                .anyMatch(key ->
                        key instanceof RSAPublicKey rsa && rsa.getModulus().bitLength() < RSA_BITS_MIN)) {
            throw unusable(file, "holds an RSA key of fewer than " + RSA_BITS_MIN + " bits. Replace it");
        }
    }

    private static String read(Path file) throws IOException {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw unusable(
                    file,
                    "cannot be read as text (" + e.getClass().getSimpleName() + "). Check its path and permissions");
        }
    }

    private static IOException unusable(Path file, String problemAndFix) {
        return new IOException("The JWT key file " + file + " " + problemAndFix + ".");
    }
}
