package dev.weir.cluster.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URLEncoder;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreUrlTest {
    @Property(seed = "9", tries = 200)
    void anyPasswordSurvivesItsEscapingAndIsNeverShown(@ForAll String password) {
        StoreUrl url = new StoreUrl(
                "postgres://me:" + URLEncoder.encode(password, UTF_8).replace("+", "%20")
                        + "@db:5432/app?sslmode=require",
                "other");
        assertThat(url.properties())
                .isEqualTo(Map.of(
                        "user", "me", "password", new String(password.getBytes(UTF_8), UTF_8), "sslmode", "require"));
        assertThat(url.jdbcUrl()).isEqualTo("jdbc:postgresql://db:5432/app");
    }

    @Test
    void takesSeveralHostsAnUnescapedAtSignAndAPasswordFromElsewhere() {
        assertThat(new StoreUrl(" postgresql://[::1]:1,b-2.example/x\n", "pw"))
                .hasToString("postgresql://[::1]:1,b-2.example/x");
        assertThat(new StoreUrl("postgresql://h", "pw").properties()).isEqualTo(Map.of("password", "pw"));
        assertThat(new StoreUrl("postgresql://u:a@b+c@h/d", null).properties()).containsEntry("password", "a@b+c");
    }

    @Test
    void libpqsParametersAreTranslatedAndAnUnknownOneIsNamed() {
        String query = "ssl_mode=require&channel_binding=require&application_name=a&target_session_attrs=read-write&";
        assertThat(new StoreUrl("postgresql://h/d?" + query, null).properties())
                .isEqualTo(Map.of("sslmode", "require", "channelBinding", "require", "ApplicationName", "a"));
        assertThatThrownBy(() -> new StoreUrl("postgresql://h/d?requiressl=1", null))
                .hasMessageContaining("does not know: requiressl");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mysql://u:secret@h/d",
                "postgresql://u:sec/ret@h/d",
                "postgresql://u:secret%@h/d",
                "postgresql://u:12/secret@h",
                "postgresql://h/d?password=a&secret",
                "postgresql://h/d?tls=secret",
                "postgresql://h/d?ssl=secret",
                "postgresql://h/d?host=secret",
                "postgresql://h/d?target_session_attrs=secret",
                "postgresql://h/d?sslmode=disable&ssl_mode=secret",
                "secret"
            })
    void aMistakeIsRefusedWithoutRepeatingIt(String url) {
        assertThatThrownBy(() -> new StoreUrl(url, null))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageNotContaining("secret")
                .hasNoCause();
    }
}
