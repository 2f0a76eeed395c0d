package dev.weir.server.access;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.AsymmetricJWK;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.KeyType;
import com.nimbusds.jose.jwk.source.ImmutableJWKSet;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.JWSKeySelector;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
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
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.X509EncodedKeySpec;
import java.text.ParseException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the keys that may have signed a token. */
final class KeySelectors {
    /** No HMAC is among them, so a public key can never be taken for a shared secret. */
    private static final Set<JWSAlgorithm> ALGORITHMS = Set.of(
            JWSAlgorithm.RS256,
            JWSAlgorithm.RS384,
            JWSAlgorithm.RS512,
            JWSAlgorithm.PS256,
            JWSAlgorithm.PS384,
            JWSAlgorithm.PS512,
            JWSAlgorithm.ES256,
            JWSAlgorithm.ES384,
            JWSAlgorithm.ES512);

    private static final Pattern PEM_BLOCK =
            Pattern.compile("-----BEGIN (PUBLIC KEY|CERTIFICATE)-----([^-]*)-----END \\1-----");
    private static final Set<String> LOOPBACK_HOSTS = Set.of("localhost", "127.0.0.1", "[::1]");
    private static final int RSA_BITS_MIN = 2048;
    private static final int FETCH_TIMEOUT_MILLIS = 3000;
    private static final int FETCH_BYTES_MAX = 1 << 20;
    private static final Duration OUTAGE_MAX = Duration.ofHours(1);

    private KeySelectors() {}

    static JWSKeySelector<SecurityContext> of(JwtKeys keys) throws IOException {
        return switch (keys) {
            case JwtKeys.JwksFile(Path file) -> ofJwks(file);
            case JwtKeys.PemFile(Path file) -> ofPem(file);
            case JwtKeys.JwksUrl(URI url) -> ofUrl(url);
        };
    }

    private static JWSKeySelector<SecurityContext> ofJwks(Path file) throws IOException {
        JWKSet set;
        List<PublicKey> keys = new ArrayList<>();
        try {
            set = JWKSet.parse(read(file)).toPublicJWKSet();
            for (JWK key : set.getKeys()) {
                if (key.getKeyType().equals(KeyType.RSA) || key.getKeyType().equals(KeyType.EC)) {
                    keys.add(((AsymmetricJWK) key).toPublicKey());
                }
            }
        } catch (ParseException | JOSEException e) {
            throw unusable(file, "is not a JSON Web Key Set. Give one of the form {\"keys\": [...]}");
        }
        requireUsable(file, keys);
        return new JWSVerificationKeySelector<>(ALGORITHMS, new ImmutableJWKSet<>(set));
    }

    /** A PEM key has no id, so every key of the right kind is tried. */
    private static JWSKeySelector<SecurityContext> ofPem(Path file) throws IOException {
        List<PublicKey> keys = new ArrayList<>();
        for (Matcher block = PEM_BLOCK.matcher(read(file)); block.find(); ) {
            try {
                byte[] der = Base64.getMimeDecoder().decode(block.group(2));
                keys.add(block.group(1).equals("CERTIFICATE") ? certifiedKey(der) : publicKey(der));
            } catch (GeneralSecurityException | IllegalArgumentException e) {
                throw unusable(file, "has a " + block.group(1) + " that is damaged, or neither RSA nor EC. Replace it");
            }
        }
        requireUsable(file, keys);
        return (header, _) ->
                keys.stream().filter(key -> fits(key, header.getAlgorithm())).toList();
    }

    private static PublicKey certifiedKey(byte[] der) throws GeneralSecurityException {
        return CertificateFactory.getInstance("X.509")
                .generateCertificate(new ByteArrayInputStream(der))
                .getPublicKey();
    }

    private static PublicKey publicKey(byte[] der) throws GeneralSecurityException {
        try {
            return KeyFactory.getInstance("RSA").generatePublic(new X509EncodedKeySpec(der));
        } catch (InvalidKeySpecException notRsa) {
            return KeyFactory.getInstance("EC").generatePublic(new X509EncodedKeySpec(der));
        }
    }

    private static boolean fits(PublicKey key, JWSAlgorithm algorithm) {
        return ALGORITHMS.contains(algorithm)
                && (JWSAlgorithm.Family.RSA.contains(algorithm)
                        ? key instanceof RSAPublicKey
                        : key instanceof ECPublicKey);
    }

    /** The set is kept for five minutes. An unknown key id fetches it sooner, at most twice in 30 seconds. */
    private static JWSKeySelector<SecurityContext> ofUrl(URI url) throws IOException {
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
        return new JWSVerificationKeySelector<>(ALGORITHMS, (selector, context) -> {
            try {
                List<JWK> found = source.get(selector, context);
                reachable.set(true);
                return found;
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
        });
    }

    private static void requireUsable(Path file, List<PublicKey> keys) throws IOException {
        if (keys.stream().noneMatch(key -> key instanceof RSAPublicKey || key instanceof ECPublicKey)) {
            throw unusable(file, "holds no RSA or EC public key. Put the issuer's public keys in it");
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
