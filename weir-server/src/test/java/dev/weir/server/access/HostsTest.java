package dev.weir.server.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.NumericChars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class HostsTest {
    private static final List<String> KNOWN = List.of(
            "localhost",
            "LOCALHOST.",
            "a.b.localhost",
            "127.0.0.1",
            "127.8.9.10",
            "[::1]",
            "[0:0:0:0:0:0:0:1]",
            "Shop.example",
            "proxy.example",
            "a.tunnel.example");

    private final Hosts hosts =
            new Hosts("127.0.0.1", Hosts.checked(List.of("Proxy.example", "*.tunnel.example")), "shop.example"::equals);

    @Test
    void onLoopbackOnlyKnownNamesAreAnswered() {
        assertThat(KNOWN).allMatch(hosts::answersTo);
        assertThat(List.of("", ".", "0.0.0.0", "[::]", "192.0.2.1", "127.0.0.256", "tunnel.example", "a.shop.example"))
                .noneMatch(hosts::answersTo);
    }

    @Property(seed = "1", tries = 200)
    void noNameThatOnlyResemblesAKnownOneIsAnswered(
            @ForAll @AlphaChars @NumericChars @StringLength(min = 1, max = 8) String label) {
        assertThat(KNOWN).noneMatch(known -> hosts.answersTo(known + "." + label + ".test"));
        assertThat(List.of("localhost", "shop.example", "proxy.example", "tunnel.example"))
                .noneMatch(known -> hosts.answersTo(label + known));
    }

    @Test
    void beyondLoopbackOrWithAStarAllAre() {
        assertThat(new Hosts("0.0.0.0", List.of(), _ -> false).answersTo("any.example"))
                .isTrue();
        assertThat(new Hosts("::1", Hosts.checked(List.of("*")), _ -> false).answersTo("any.example"))
                .isTrue();
        assertThatIllegalArgumentException().isThrownBy(() -> Hosts.checked(List.of("*example.com")));
    }
}
