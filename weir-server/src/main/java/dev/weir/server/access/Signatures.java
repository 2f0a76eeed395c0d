package dev.weir.server.access;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.crypto.ECDSAVerifier;
import com.nimbusds.jose.crypto.RSASSAVerifier;
import com.nimbusds.jose.jwk.Curve;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.Signature;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.EdECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.util.List;

/** The algorithms that a JWT may be signed with, and the kind of key that each takes. */
final class Signatures {
    /** No HMAC is among them, so a public key can never be taken for a shared secret. */
    static final List<JWSAlgorithm> ALGORITHMS = List.of(
            JWSAlgorithm.RS256,
            JWSAlgorithm.RS384,
            JWSAlgorithm.RS512,
            JWSAlgorithm.PS256,
            JWSAlgorithm.PS384,
            JWSAlgorithm.PS512,
            JWSAlgorithm.ES256,
            JWSAlgorithm.ES384,
            JWSAlgorithm.ES512,
            JWSAlgorithm.EdDSA,
            JWSAlgorithm.Ed25519,
            JWSAlgorithm.Ed448);

    private Signatures() {}

    static boolean fits(PublicKey key, JWSAlgorithm algorithm) {
        return switch (key) {
            case RSAPublicKey _ -> JWSAlgorithm.Family.RSA.contains(algorithm);
            case ECPublicKey ec -> {
                Curve curve = Curve.forECParameterSpec(ec.getParams());
                yield curve != null
                        && JWSAlgorithm.Family.EC.contains(algorithm)
                        && Curve.forJWSAlgorithm(algorithm).contains(curve);
            }
            case EdECPublicKey edwards ->
                algorithm.equals(JWSAlgorithm.EdDSA)
                        || algorithm.getName().equals(edwards.getParams().getName());
            default -> false;
        };
    }

    /** Takes a key that {@link #fits} the token's algorithm. */
    static boolean isSignedBy(PublicKey key, JWSObject token) {
        try {
            return switch (key) {
                case RSAPublicKey rsa -> token.verify(new RSASSAVerifier(rsa));
                case ECPublicKey ec -> token.verify(new ECDSAVerifier(ec));
                default -> {
                    // Nimbus has no verifier for the JDK's Edwards keys.
                    Signature signature = Signature.getInstance("EdDSA");
                    signature.initVerify(key);
                    signature.update(token.getSigningInput());
                    yield signature.verify(token.getSignature().decode());
                }
            };
        } catch (JOSEException | GeneralSecurityException _) {
            return false;
        }
    }
}
