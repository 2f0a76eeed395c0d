package dev.weir.server.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.Claims;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JwtClaimsTest {
    @Test
    void everyValueIsTextUnderAFlatName() {
        Map<String, Object> payload = new HashMap<>(Map.of(
                "scp",
                "read  write",
                "groups",
                List.of("Domain Admins", 7L),
                "email_verified",
                true,
                "realm_access",
                Map.of("roles", List.of("admin")),
                "https://example.com/plan",
                "pro"));
        payload.put("nothing", null);
        assertThat(JwtClaims.of(payload))
                .isEqualTo(Claims.of(
                        "email_verified",
                        "true",
                        "groups",
                        "Domain Admins",
                        "groups",
                        "7",
                        "https://example.com/plan",
                        "pro",
                        "realm_access.roles",
                        "admin",
                        "scp",
                        "read",
                        "scp",
                        "write"));
    }

    @Test
    void aSmallTokenCannotStandForAGreatDealOfText() {
        assertThatThrownBy(() -> JwtClaims.of(Map.of("n".repeat(20_000), Collections.nCopies(10_000, 1))))
                .hasMessageContaining("put in fewer");
    }
}
