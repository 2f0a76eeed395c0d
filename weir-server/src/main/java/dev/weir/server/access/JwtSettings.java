package dev.weir.server.access;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Which JWTs a server trusts: those of each of these issuers. */
public record JwtSettings(List<Issuer> issuers) {
    /**
     * @param name what the {@code iss} claim must be
     * @param audiences the {@code aud} claim must hold one of them. None stands for any, which a user has to ask for
     */
    public record Issuer(String name, Set<String> audiences, JwtKeys keys) {
        public Issuer {
            audiences = Set.copyOf(audiences);
            if (name.isEmpty()) {
                throw new IllegalArgumentException("The issuer is empty. Give the iss claim of the tokens to accept.");
            }
            if (audiences.stream().anyMatch(String::isBlank)) {
                throw new IllegalArgumentException(
                        "An audience of " + name + " is empty. Give the aud claim of the tokens to accept.");
            }
        }
    }

    public JwtSettings {
        issuers = List.copyOf(issuers);
        Set<String> names = new HashSet<>();
        for (Issuer issuer : issuers) {
            if (!names.add(issuer.name())) {
                throw new IllegalArgumentException("The issuer " + issuer.name()
                        + " is given twice. Give it once, with all its audiences and one source of all its keys.");
            }
        }
    }
}
