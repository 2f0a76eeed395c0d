package dev.weir.server.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.JWSSigner;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.PlainObject;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.OctetKeyPair;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jose.jwk.gen.OctetSequenceKeyGenerator;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jose.util.Base64URL;
import com.sun.net.httpserver.HttpServer;
import dev.weir.api.Principal;
import dev.weir.server.routes.RequestException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PublicKey;
import java.security.Signature;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JwtVerifierTest {
    private static final Principal ADA = new Principal("idp", "ada");
    private static RSAKey rsa;
    private static ECKey ec;

    @TempDir
    Path folder;

    private Instant now = Instant.now();
    private final long exp = now.getEpochSecond() + 3600;
    private final String claims = "{\"iss\":\"idp\",\"aud\":[\"x\",\"weir\"],\"sub\":\"ada\",\"exp\":" + exp + "}";

    @BeforeAll
    static void makeKeys() throws JOSEException {
        rsa = new RSAKeyGenerator(2048).keyID("rsa").generate();
        ec = ecKey("ec");
    }

    @Test
    void acceptsRsaAndEcFromEitherKindOfFile() throws Exception {
        for (JwtVerifier verifier : bothKindsOfFile()) {
            for (String token : List.of(
                    sign(ec, claims),
                    sign(new JWSHeader(JWSAlgorithm.RS256), new RSASSASigner(rsa), claims),
                    sign(
                            new JWSHeader.Builder(JWSAlgorithm.PS512)
                                    .keyID("rsa")
                                    .type(new JOSEObjectType("at+jwt"))
                                    .build(),
                            new RSASSASigner(rsa),
                            claims))) {
                assertThat(verifier.verify(token).join().identity().principal()).isEqualTo(ADA);
            }
        }
    }

    @Test
    void refusesWhatTheIssuerDidNotSign() throws Exception {
        ECKey stranger = ecKey("ec");
        JWSHeader hmac = new JWSHeader.Builder(JWSAlgorithm.HS256).keyID("rsa").build();
        String[] parts = sign(ec, claims).split("\\.", -1);
        List<String> forged = List.of(
                new PlainObject(new Payload(claims)).serialize(),
                Base64URL.encode("{\"alg\":\"none\"}") + "." + parts[1] + "." + parts[2],
                sign(hmac, new MACSigner(rsa.toPublicKey().getEncoded()), claims),
                sign(hmac, new MACSigner(pem(rsa.toPublicKey())), claims),
                sign(stranger, claims),
                sign(
                        new JWSHeader.Builder(JWSAlgorithm.ES256)
                                .jwk(stranger.toPublicJWK())
                                .build(),
                        new ECDSASigner(stranger),
                        claims),
                parts[0] + "." + Base64URL.encode(claims.replace("ada", "bob")) + "." + parts[2],
                parts[0] + "." + parts[1] + ".",
                parts[0] + "." + parts[1] + "." + Base64URL.encode(new byte[64]),
                Base64URL.encode("null") + "." + parts[1] + "." + parts[2],
                Base64URL.encode("[".repeat(5000)) + "." + parts[1] + "." + parts[2],
                "a.b.c",
                "");
        for (JwtVerifier verifier : bothKindsOfFile()) {
            forged.forEach(token -> assertRefused(401, verifier, token));
        }
    }

    @Test
    void refusesWrongClaims() throws Exception {
        JwtVerifier verifier = verifier(jwks(ec));
        for (String wrong : List.of(
                claims.replace("idp", "other"),
                claims.replace("\"iss\"", "\"x\""),
                claims.replace("weir", "other"),
                claims.replace("\"aud\"", "\"x\""),
                claims.replace("\"sub\"", "\"x\""),
                claims.replace("\"ada\"", "null"),
                claims.replace("ada", ""),
                claims.replace("ada", "a".repeat(256)),
                claims.replace("ada", "ada\\ud800"),
                claims.replace("\"exp\"", "\"x\""),
                claims.replace("" + exp, "null"),
                claims.replace("" + exp, "" + (now.getEpochSecond() - 1)),
                claims.replace("" + exp, "1"),
                claims.replace("}", ",\"nbf\":" + (exp - 1) + "}"))) {
            assertRefused(401, verifier, sign(ec, wrong));
        }
    }

    @Test
    void aRefusalNamesItsCause() throws Exception {
        JwtVerifier verifier = verifier(jwks(ec));
        String[] parts = sign(ec, claims).split("\\.", -1);
        UnaryOperator<String> withHeader = json -> Base64URL.encode(json) + "." + parts[1] + "." + parts[2];
        Map<String, String> causes = Map.ofEntries(
                entry(sign(ec, claims.replace("idp", "hunter2")), "iss claim"),
                entry(sign(ec, claims.replace("weir", "hunter2")), "aud claim"),
                entry(sign(ec, claims.replace("\"sub\"", "\"x\"")), "sub claim"),
                entry(sign(ec, claims.replace("\"exp\"", "\"x\"")), "exp claim is missing"),
                entry(sign(ec, claims.replace("" + exp, "\"hunter2\"")), "exp claim does not have the type"),
                entry(sign(ec, claims.replace("" + exp, "1")), "has expired"),
                entry(sign(ec, claims.replace("}", ",\"nbf\":" + exp + "}")), "nbf claim"),
                entry(sign(ecKey("hunter2"), claims), "key is unknown"),
                entry(sign(ecKey("ec"), claims), "signature fits no key"),
                entry(withHeader.apply("{\"alg\":\"RS256\"}"), "no key of its issuer for RS256"),
                entry(withHeader.apply("{\"alg\":\"ES384\"}"), "no key of its issuer for ES384"),
                entry(withHeader.apply("{\"alg\":\"HS256\"}"), "alg is HS256"),
                entry(withHeader.apply("{\"alg\":\"hunter2\"}"), "alg is unknown"),
                entry(withHeader.apply("{\"alg\":\"ES256\",\"typ\":\"hunter2\"}"), "typ is"),
                entry(withHeader.apply("{\"alg\":\"ES256\",\"crit\":[\"hunter2\"]}"), "crit header"),
                entry(new PlainObject(new Payload(claims)).serialize(), "alg is none"),
                entry("hunter2", "not a signed JWT"));
        causes.forEach((token, cause) -> assertThatThrownBy(
                        () -> verifier.verify(token).join())
                .cause()
                .hasMessageContaining(cause)
                .hasMessageNotContaining("hunter2"));
    }

    @Test
    void anIssuerHasItsOwnKeysAndAudiences() throws Exception {
        ECKey partner = ecKey("ec");
        JwtVerifier verifier = new JwtVerifier(
                new JwtSettings(List.of(
                        new JwtSettings.Issuer("idp", Set.of("weir", "also"), jwks(ec)),
                        new JwtSettings.Issuer("partner", Set.of("theirs"), jwks(partner)),
                        new JwtSettings.Issuer("lax", Set.of(), jwks(partner)))),
                () -> now);
        String partners = claims.replace("idp", "partner").replace("weir", "theirs");

        assertThat(verifier.verify(sign(ec, claims.replace("weir", "also")))
                        .join()
                        .identity()
                        .principal())
                .isEqualTo(ADA);
        assertThat(verifier.verify(sign(partner, partners)).join().identity().principal())
                .isEqualTo(new Principal("partner", "ada"));
        assertThat(verifier.verify(sign(partner, claims.replace("idp", "lax")))
                        .join()
                        .identity()
                        .principal())
                .isEqualTo(new Principal("lax", "ada"));
        assertRefused(401, verifier, sign(partner, claims));
        assertRefused(401, verifier, sign(ec, partners));
        assertRefused(401, verifier, sign(partner, claims.replace("idp", "partner")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Ed25519", "Ed448"})
    void acceptsEdDsaFromEverySourceOfKeys(String curve) throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(curve);
        KeyPair pair = generator.generateKeyPair();
        byte[] der = pair.getPublic().getEncoded();
        JWK key = new OctetKeyPair.Builder(
                        Curve.parse(curve), Base64URL.encode(Arrays.copyOfRange(der, 12, der.length)))
                .keyID("ed")
                .build();
        HttpServer issuer = publish(new JWKSet(key)::toString);
        try {
            for (JwtKeys keys : List.of(
                    jwks(ec, key),
                    new JwtKeys.PemFile(file(pem(ec.toPublicKey()) + pem(pair.getPublic()))),
                    new JwtKeys.JwksUrl(originOf(issuer).resolve("/keys")))) {
                JwtVerifier verifier = verifier(keys);
                for (String algorithm : List.of("EdDSA", curve)) {
                    assertThat(verifier.verify(signEdwards(algorithm, pair))
                                    .join()
                                    .identity()
                                    .principal())
                            .isEqualTo(ADA);
                    assertRefused(401, verifier, signEdwards(algorithm, generator.generateKeyPair()));
                }
            }
        } finally {
            issuer.stop(0);
        }
    }

    private String signEdwards(String algorithm, KeyPair pair) throws GeneralSecurityException {
        String signed =
                Base64URL.encode("{\"alg\":\"" + algorithm + "\",\"kid\":\"ed\"}") + "." + Base64URL.encode(claims);
        Signature signature = Signature.getInstance("EdDSA");
        signature.initSign(pair.getPrivate());
        signature.update(signed.getBytes(UTF_8));
        return signed + "." + Base64URL.encode(signature.sign());
    }

    private static HttpServer publish(Supplier<String> keys) throws IOException {
        HttpServer issuer = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
        issuer.createContext("/keys", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(keys.get().getBytes(UTF_8));
            exchange.close();
        });
        issuer.start();
        return issuer;
    }

    private static URI originOf(HttpServer issuer) {
        return URI.create("http://127.0.0.1:" + issuer.getAddress().getPort());
    }

    @Test
    void aVerdictLastsAMinuteAndNeverOutlivesItsToken() throws Exception {
        JwtVerifier verifier = verifier(jwks(ec));
        String token = sign(ec, claims);
        assertThat(verifier.recall(token)).isNull();
        Caller caller = verifier.verify(token).join();
        assertThat(verifier.recall(token)).isSameAs(caller);
        now = now.plusSeconds(60);
        assertThat(verifier.recall(token)).isNull();

        now = Instant.ofEpochSecond(exp - 1);
        assertThat(verifier.verify(token).join().identity().principal()).isEqualTo(ADA);
        now = Instant.ofEpochSecond(exp);
        assertThat(verifier.recall(token)).isNull();
        assertRefused(401, verifier, token);
    }

    @Test
    void followsRotationAtAUrlWithoutFetchingForEveryUnknownKey() throws Exception {
        AtomicReference<String> published = new AtomicReference<>(new JWKSet(ec).toString());
        AtomicInteger fetches = new AtomicInteger();
        HttpServer issuer = publish(() -> {
            fetches.incrementAndGet();
            return published.get();
        });
        try {
            URI origin = originOf(issuer);
            JwtVerifier verifier = verifier(new JwtKeys.JwksUrl(origin.resolve("/keys")));
            assertThat(verifier.verify(sign(ec, claims)).join().identity().principal())
                    .isEqualTo(ADA);

            ECKey next = ecKey("next");
            published.set(new JWKSet(next).toString());
            assertThat(verifier.verify(sign(next, claims)).join().identity().principal())
                    .isEqualTo(ADA);
            for (int i = 0; i < 20; i++) {
                assertRefused(401, verifier, sign(ec, claims));
            }
            assertThat(fetches).hasValueLessThan(10);

            JwtVerifier misled = verifier(new JwtKeys.JwksUrl(origin.resolve("/missing")));
            for (int i = 0; i < 4; i++) {
                assertRefused(503, misled, sign(next, claims));
            }
        } finally {
            issuer.stop(0);
        }
    }

    @Test
    void unusableKeysAreRefusedAtOnce() throws Exception {
        assertUnusable(new JwtKeys.JwksFile(folder.resolve("missing")), "missing cannot be read");
        assertUnusable(new JwtKeys.JwksFile(file("hello")), "is not a JSON Web Key Set");
        assertUnusable(jwks(new OctetSequenceKeyGenerator(256).generate()), "no RSA, EC or EdDSA public key");
        assertUnusable(jwks(new RSAKeyGenerator(1024, true).generate()), "fewer than 2048 bits");
        assertUnusable(new JwtKeys.PemFile(file("hello")), "no RSA, EC or EdDSA public key");
        assertUnusable(new JwtKeys.PemFile(file(pem(ec.toPublicKey()).replace("MFkw", "AAAA"))), "damaged");
        assertUnusable(new JwtKeys.JwksUrl(URI.create("http://id.invalid/keys")), "must start with https://");
        assertUnusable(new JwtKeys.JwksUrl(folder.toUri()), "must start with https://");
    }

    private void assertUnusable(JwtKeys keys, String says) {
        assertThatIOException().isThrownBy(() -> verifier(keys)).withMessageContaining(says);
    }

    private static void assertRefused(int status, JwtVerifier verifier, String token) {
        assertThatThrownBy(() -> verifier.verify(token).join(), token)
                .cause()
                .isInstanceOfSatisfying(
                        RequestException.class, e -> assertThat(e.status()).isEqualTo(status));
        assertThat(verifier.recall(token)).isNull();
    }

    private List<JwtVerifier> bothKindsOfFile() throws IOException, JOSEException {
        return List.of(
                verifier(jwks(rsa, ec)),
                verifier(new JwtKeys.PemFile(file(pem(rsa.toPublicKey()) + pem(ec.toPublicKey())))));
    }

    private JwtVerifier verifier(JwtKeys keys) throws IOException {
        return new JwtVerifier(
                new JwtSettings(List.of(new JwtSettings.Issuer("idp", Set.of("weir"), keys))), () -> now);
    }

    private JwtKeys jwks(JWK... keys) throws IOException {
        return new JwtKeys.JwksFile(file(new JWKSet(List.of(keys)).toString(false)));
    }

    private Path file(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "keys", ""), text);
    }

    private static String pem(PublicKey key) {
        return "-----BEGIN PUBLIC KEY-----\n" + Base64.getMimeEncoder().encodeToString(key.getEncoded())
                + "\n-----END PUBLIC KEY-----\n";
    }

    private static ECKey ecKey(String id) throws JOSEException {
        return new ECKeyGenerator(Curve.P_256).keyID(id).generate();
    }

    private static String sign(ECKey key, String claims) throws JOSEException {
        return sign(
                new JWSHeader.Builder(JWSAlgorithm.ES256).keyID(key.getKeyID()).build(), new ECDSASigner(key), claims);
    }

    private static String sign(JWSHeader header, JWSSigner signer, String claims) throws JOSEException {
        JWSObject token = new JWSObject(header, new Payload(claims));
        token.sign(signer);
        return token.serialize();
    }
}
