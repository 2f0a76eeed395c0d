package dev.weir.server.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.Claims;
import dev.weir.api.Principal;
import dev.weir.server.access.SessionTokens.Access;
import dev.weir.server.routes.Identity;
import dev.weir.server.routes.RequestException;
import java.time.Instant;
import java.time.InstantSource;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.LongRange;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

class SessionTokensTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    private static final Caller ADA = Caller.user(new Identity(new Principal("issuer", "ada"), Claims.of(), true), NOW);
    private static final String PATH = "/a/invocations/s";

    private final SessionTokens tokens = at(NOW);
    private final String token = tokens.mint(ADA, PATH, Access.READ, NOW.plusSeconds(1));

    @Property(seed = "1", tries = 200)
    void aTokenAllowsExactlyWhatItWasMadeFor(
            @ForAll String subject,
            @ForAll @AlphaChars String path,
            @ForAll Access access,
            @ForAll @LongRange(min = 1, max = 3_600_000) long millis) {
        Caller owner = Caller.user(new Identity(new Principal("issuer", subject), Claims.of(), true), NOW);
        Instant expiry = NOW.plusMillis(millis);
        String minted = tokens.mint(owner, path, access, expiry);

        Caller holder = at(expiry.minusMillis(1)).verify(minted, path, access);
        assertThat(holder.owner()).isEqualTo(owner.owner());
        assertThat(holder.identity()).isNull();
        assertThat(holder.expiresAt()).isEqualTo(expiry);
        assertRefused(401, () -> at(expiry).verify(minted, path, access));
        assertRefused(403, () -> tokens.verify(minted, path + "x", access));
        assertRefused(403, () -> tokens.verify(minted, null, access));
        assertRefused(403, () -> tokens.verify(minted, path, access == Access.READ ? Access.APPEND : Access.READ));
        assertRefused(403, () -> tokens.verify(minted, path, null));
    }

    /** This includes the last character's spare bits, which decode to the same bytes. */
    @Example
    void everyChangeOfOneCharacterIsRefused() {
        for (int i = 0; i < token.length(); i++) {
            for (char c = ' '; c <= '~'; c++) {
                String changed = token.substring(0, i) + c + token.substring(i + 1);
                if (!changed.equals(token)) {
                    assertRefused(401, () -> tokens.verify(changed, PATH, Access.READ));
                }
            }
            String cut = token.substring(0, i);
            assertRefused(401, () -> tokens.verify(cut, PATH, Access.READ));
        }
        assertRefused(401, () -> tokens.verify(token + "==", PATH, Access.READ));
        assertRefused(401, () -> tokens.verify(token + "AA", PATH, Access.READ));
    }

    @Example
    void anotherSecretRefusesIt() {
        byte[] other = new byte[32];
        other[31] = 1;
        assertRefused(401, () -> new SessionTokens(other, InstantSource.fixed(NOW)).verify(token, PATH, Access.READ));
    }

    /** Stored sessions depend on this value: the start of the SHA-256 of "6:issuerada". */
    @Example
    void theOwnersNameIsStableAndKeepsIssuerAndSubjectApart() {
        assertThat(ADA.owner()).isEqualTo("b863cf3ae77b5117325eb7f7f803030a");
        assertThat(Caller.user(new Identity(new Principal("issue", "rada"), Claims.of(), true), NOW)
                        .owner())
                .isNotEqualTo(ADA.owner());
    }

    private static SessionTokens at(Instant now) {
        return new SessionTokens(new byte[32], InstantSource.fixed(now));
    }

    private static void assertRefused(int status, ThrowingCallable use) {
        assertThatThrownBy(use)
                .isInstanceOfSatisfying(
                        RequestException.class, e -> assertThat(e.status()).isEqualTo(status));
    }
}
