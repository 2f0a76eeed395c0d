package dev.weir.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.weir.embed.Jwt;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.mock.env.MockEnvironment;

class JwtPropertiesTest {
    private final MockEnvironment environment =
            new MockEnvironment().withProperty("weir.jwt.issuer", "a").withProperty("weir.jwt.pem", "a.pem");

    @Test
    void anIssuerNeedsAnAudience() {
        assertThatIllegalStateException()
                .isThrownBy(new JwtProperties(new Properties(environment))::read)
                .withMessageContainingAll("weir.jwt.audience", "weir.jwt.any-audience");
    }

    @Test
    void eachIssuerHasItsOwnProperties() {
        Properties properties = new Properties(environment
                .withProperty("weir.jwt.any-audience", "true")
                .withProperty("weir.jwt.issuers[0].issuer", "b")
                .withProperty("weir.jwt.issuers[0].audiences", "x,y")
                .withProperty("weir.jwt.issuers[0].jwks", "b.json"));

        assertThat(new JwtProperties(properties).read().orElseThrow())
                .usingRecursiveComparison()
                .isEqualTo(Jwt.pemFile("a", Path.of("a.pem"))
                        .withAnyAudience()
                        .or(Jwt.jwksFile("b", Path.of("b.json")).withAudiences(List.of("x", "y"))));
        properties.requireAllKnown();
    }
}
