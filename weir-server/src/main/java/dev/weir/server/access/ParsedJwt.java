package dev.weir.server.access;

import com.nimbusds.jose.Algorithm;
import com.nimbusds.jose.Header;
import com.nimbusds.jose.JOSEObject;
import com.nimbusds.jose.JWEHeader;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jwt.JWTClaimsSet;
import dev.weir.server.routes.RequestException;
import java.text.ParseException;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** A token in a form that can be checked. Nothing in it is to be trusted yet. */
record ParsedJwt(JWSObject signed, JWTClaimsSet claims) {
    private static final Set<String> TYPES = Set.of("jwt", "at+jwt", "application/at+jwt");

    /** Refuses with a 401 that names the cause. The library's messages are not passed on, as they quote the token. */
    static ParsedJwt of(String token) {
        try {
            requireSupported(Header.parse(JOSEObject.split(token)[0]));
            JWSObject signed = JWSObject.parse(token);
            return new ParsedJwt(signed, claimsIn(signed.getPayload().toJSONObject()));
        } catch (RequestException e) {
            throw e;
        } catch (ParseException | RuntimeException _) {
            // The parser fails unchecked on some parts, such as the JSON null.
            throw Denials.unauthorized("The token is not a signed JWT: a JSON header, JSON claims and a signature, in"
                    + " base64url and joined by dots. Send it whole.");
        }
    }

    private static void requireSupported(Header header) {
        if (header instanceof JWEHeader) {
            throw Denials.unauthorized("The token is encrypted. Get one that is only signed.");
        }
        Algorithm algorithm = header.getAlgorithm();
        if (!Signatures.ALGORITHMS.contains(algorithm)) {
            boolean registered = algorithm.equals(Algorithm.NONE)
                    || JWSAlgorithm.Family.HMAC_SHA.contains(algorithm)
                    || JWSAlgorithm.Family.SIGNATURE.contains(algorithm);
            throw Denials.unauthorized("The token's alg is " + (registered ? algorithm : "unknown")
                    + ". Have it signed with one of " + Signatures.ALGORITHMS + ".");
        }
        if (header.getType() != null
                && !TYPES.contains(header.getType().getType().toLowerCase(Locale.ROOT))) {
            throw Denials.unauthorized("The token's typ is neither JWT nor at+jwt. Send an access token.");
        }
        if (header.getCriticalParams() != null && !header.getCriticalParams().isEmpty()) {
            throw Denials.unauthorized("The token's crit header asks for an extension. Get one that needs none.");
        }
    }

    private static JWTClaimsSet claimsIn(Map<String, Object> json) throws ParseException {
        try {
            return JWTClaimsSet.parse(json);
        } catch (ParseException e) {
            JWTClaimsSet.getRegisteredNames().forEach(name -> requireWellTyped(name, json));
            throw e;
        }
    }

    private static void requireWellTyped(String name, Map<String, Object> json) {
        try {
            var _ = JWTClaimsSet.parse(Collections.singletonMap(name, json.get(name)));
        } catch (ParseException _) {
            throw Denials.unauthorized("The token's " + name + " claim does not have the type that RFC 7519 gives it.");
        }
    }
}
