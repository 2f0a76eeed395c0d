package dev.weir.embed;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class JwtTest {
    private final Jwt first = Jwt.pemFile("first", Path.of("first.pem")).withAudience("shop");

    @Test
    void everyIssuerIsGivenOnceAndWithItsAudience() {
        assertThatIllegalArgumentException()
                .isThrownBy(first.or(Jwt.pemFile("second", Path.of("second.pem")))::settings)
                .withMessageContainingAll("second has no audience", "withAnyAudience()");
        assertThatIllegalArgumentException()
                .isThrownBy(first.or(first.withAnyAudience())::settings)
                .withMessageContaining("first is given twice");
    }
}
